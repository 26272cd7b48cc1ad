package weir.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import weir.config.ServiceSettings;
import weir.testing.Configs;
import weir.testing.Harness;
import weir.testing.Messages;
import weir.testing.Rows;
import weir.testing.Typed;
import weir.time.Times;
import weir.value.Fields;

/**
 * Runs the examples in src/test/resources/behaviour, once straight through and once with a restart after each line.
 *
 * <p>An example has a {@code config} (by default keyed by id and timed by ts), {@code input} lines, of which those that
 * start with "tombstone" give its Kafka key, and the {@code rejected} reasons. It expects {@code rows} as whole JSON
 * lines, or a {@code table} under a line of column names. With {@code stream: true} those are all rows as they are sent,
 * and else each window's last. Times in tables are seconds since 1970 or, where the input has dates, ISO text.
 */
class BehaviourTest {
    @TestFactory
    List<DynamicTest> examples() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        try (Stream<Path> files = Files.list(Path.of("src/test/resources/behaviour"))) {
            for (Path file : files.sorted().toList()) {
                for (Object item :
                        (List<?>) new Load(LoadSettings.builder().build()).loadFromString(Files.readString(file))) {
                    Map<?, ?> example = (Map<?, ?>) item;
                    tests.add(dynamicTest(file.getFileName() + ": " + example.get("name"), () -> {
                        check(example, false);
                        check(example, true);
                    }));
                }
            }
        }
        return tests;
    }

    private static void check(Map<?, ?> example, boolean restarts) {
        boolean stream = example.containsKey("stream");
        Harness harness =
                new Harness(Live.config(text(example, "config")), stream ? EmitStrategy.AS_DUE : EmitStrategy.AT_END);
        long offset = 0;
        for (String line : text(example, "input").lines().toList()) {
            harness.send(
                    line.startsWith("tombstone ")
                            ? Messages.tombstone(offset++, line.substring(10))
                            : Messages.of(offset++, line));
            if (restarts) {
                harness.restart();
            }
        }
        harness.finish();
        List<Fields> rows =
                stream ? harness.sent().stream().map(Harness.Sent::shaped).toList() : harness.lastRows();
        String name = text(example, "name");
        if (!restarts) {
            ServiceSettings config = Configs.parse(Live.config(text(example, "config")));
            Typed.assertRowsFit(config, config.pipelineOrLast(null), rows);
            Typed.assertKeysFit(
                    config,
                    config.pipelineOrLast(null),
                    harness.sent().stream().map(Harness.Sent::row).toList());
        }
        assertThat(String.join(" ", harness.reasons())).as(name).isEqualTo(text(example, "rejected"));
        if (example.containsKey("rows")) {
            assertThat(rows.stream().map(Fields::text))
                    .as(name)
                    .containsExactlyElementsOf(text(example, "rows").lines().toList());
        } else {
            List<String> table =
                    text(example, "table").replaceAll(" +", " ").lines().toList();
            assertThat(Rows.table(rows, table.get(0), BehaviourTest::shown))
                    .as(name)
                    .isEqualTo(table.subList(1, table.size()));
        }
    }

    private static String shown(long time) {
        return time < Times.DAY ? Times.seconds(time).text() : Times.iso(time);
    }

    private static String text(Map<?, ?> example, String part) {
        return example.containsKey(part) ? example.get(part).toString() : "";
    }
}
