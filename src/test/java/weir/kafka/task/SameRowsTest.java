package weir.kafka.task;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.config.ServiceSettings;
import weir.file.FileRun;
import weir.file.InputFile;
import weir.file.RunSummary;
import weir.file.print.Notes;
import weir.file.print.PrintFormat;
import weir.file.print.RowWriter;
import weir.plan.PipelineSettings;
import weir.testing.Configs;
import weir.testing.Fleet;
import weir.testing.Harness;
import weir.testing.Messages;
import weir.testing.Rows;
import weir.testing.Scenario;
import weir.testing.Seeds;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Value;

/** One engine: the same readings give the same rows from a file and from a topic. */
class SameRowsTest {
    @TempDir
    private Path folder;

    @Test
    void shuffledInputGivesTheSameLastRowsFromAFileAndFromTheTopology() {
        Seeds.repeat(8, random -> {
            Scenario scenario = Scenario.random(random);
            ServiceSettings config = Configs.parse(scenario.yaml());
            List<Fleet.Event> events =
                    Fleet.disordered(random, Fleet.events(random, scenario, Fleet.Spacing.USUAL, 4, 50));

            List<Fields> expected = Rows.inOrder(fromFile(config, events));
            assertThat(expected).isNotEmpty();
            Rows.assertMatch(Rows.inOrder(fromTopology(config, events, random)), expected);
        });
    }

    @Test
    void rowsWithoutAWindowReachARollUpOneByOne() {
        ServiceSettings config = Configs.parse("""
                pipelines:
                  - name: doubled
                    input: {topic: in, key: id, time: ts}
                    derive: {w: v * 2}
                  - name: sums
                    input: {pipeline: doubled}
                    window: {size: 10s}
                    aggregates: {total: sum(w)}
                    output: {topic: out}
                """);
        try (Driven first = new Driven(config, config.pipelines().get(0), 1);
                Driven second = new Driven(config, config.pipelines().get(1), 1)) {
            for (int repeat = 0; repeat < 3; repeat++) {
                first.send("k", "{\"id\":\"A\",\"ts\":1,\"v\":2}");
            }
            assertThat(second.readRowsOf(first).lastRows())
                    .map(row -> row.get("total").text())
                    .containsExactly("12");
        }
    }

    private static List<Fields> fromTopology(ServiceSettings config, List<Fleet.Event> events, Random random) {
        try (Driven first = new Driven(config, config.pipelines().get(0), 1 + random.nextInt(3))) {
            for (Fleet.Event event : events) {
                first.send(event.json(), event.values() == null ? null : event.json());
                if (random.nextInt(20) == 0) {
                    first.idle(5).hearOthers();
                }
            }
            // Each time that a window was sent by the wall clock, it waits twice as long.
            first.settle().idle(86_400).hearOthers().settle();
            assertThat(first.deadLetters()).isEmpty();
            if (config.pipelines().size() == 1) {
                return first.lastRows();
            }
            try (Driven second = new Driven(config, config.pipelines().get(1), 1)) {
                return second.readRowsOf(first).lastRows();
            }
        }
    }

    /** As kcat prints them, since a plain file cannot hold a tombstone. */
    private List<Fields> fromFile(ServiceSettings config, List<Fleet.Event> events) {
        List<String> lines = events.stream()
                .map(event -> Fields.EMPTY
                        .with("key", new Value.Text(event.json()))
                        .with("payload", event.values() == null ? Value.NULL : new Value.Text(event.json()))
                        .text())
                .toList();
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        Notes notes = new Notes(new PrintWriter(new StringWriter()), false);
        try (RowWriter rows = PrintFormat.JSON.writer(printed, false)) {
            List<InputFile> files = InputFile.all(List.of(Files.write(folder.resolve("events.jsonl"), lines)));
            PipelineSettings last = config.pipelines().get(config.pipelines().size() - 1);
            new FileRun(
                            new FileRun.Job(config, last, files, false, true, null),
                            rows,
                            new RunSummary(notes, OutputStream.nullOutputStream()),
                            notes)
                    .run(() -> Harness.START + 30 * Times.DAY);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Messages.jsonLines(printed.toString(StandardCharsets.UTF_8));
    }
}
