package weir.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import weir.testing.Binary;
import weir.testing.Configs;
import weir.testing.LocalRegistry;
import weir.testing.Messages;
import weir.time.Times;
import weir.value.Fields;
import weir.value.UserError;
import weir.value.Value;

class TrialTest {
    private static final String SUMS = "window: {size: 1m, grace: 0s}, aggregates: {v: sum(v)}";

    private static String config(String settings) {
        return "pipelines:\n  - {name: p, input: {key: k, time: t}, " + settings + "}\n";
    }

    private static String message(String key, int second, Object value) {
        return "{\"k\":\"" + key + "\",\"t\":" + second + ",\"v\":" + value + "}\n";
    }

    private static Fields run(String config, String messages, boolean stream) {
        return new Trial(new TrialLimits(Duration.ofDays(1)), stream, 60 * 365 * Times.DAY)
                .run(Configs.withEarlyTimes(config), messages);
    }

    private static List<Value> items(Fields answer, String name) {
        return ((Value.Items) answer.get(name)).items();
    }

    private static List<String> column(Fields answer, String list, String name) {
        return items(answer, list).stream()
                .map(item -> ((Fields) item).get(name).text())
                .toList();
    }

    private static void refused(String config, String messages, String cause) {
        assertThatThrownBy(() -> run(config, messages, false))
                .isInstanceOf(UserError.class)
                .hasMessageContaining(cause);
    }

    @Test
    void givesTheRowsThatRunGives() throws IOException {
        Path example = Path.of("config/climate");
        Fields answer = run(
                Files.readString(example.resolve("config.yaml")),
                Files.readString(example.resolve("input.jsonl")),
                false);
        assertThat(items(answer, "rows"))
                .containsExactlyElementsOf(Files.readAllLines(example.resolve("expected.jsonl")).stream()
                        .map(Described::json)
                        .toList());
    }

    @Test
    void showsRevisionsOnlyWhenAsked() {
        String messages = message("b", 1, 1) + message("b", 61, 2) + message("b", 2, 4) + message("a", 62, 8);
        assertThat(column(run(config(SUMS), messages, false), "rows", "v")).containsExactly("5", "8", "2");
        assertThat(column(run(config(SUMS), messages, true), "rows", "v")).containsExactly("1", "5", "8", "2");
    }

    @Test
    void tellsOfValuesThatAreInNoRow() {
        String messages = message("a", 20, 1) + message("a", 10, 2) + message("a", 10, 3);
        assertThat(run(config("merge: {}"), messages, false).get("messages").text())
                .isEqualTo("{\"counted\":1,\"superseded\":2}");
        String spans = "pipelines: [{name: p, input: {key: k, time: t, interval: 1s}}]";
        assertThat(run(spans, messages, false).get("warnings").text()).contains("1 span was replaced");
    }

    @Test
    void rollsUp() {
        String hours = "  - {name: h, input: {pipeline: p}, window: {size: 1h}, aggregates: {v: max(v)}}";
        Fields answer = run(config(SUMS) + hours, message("a", 1, 2) + message("a", 2, 3) + message("a", 61, 4), false);
        assertThat(column(answer, "rows", "v")).containsExactly("5");
    }

    @Test
    void accountsForEveryMessageAndNamesLines() {
        Fields answer = run(config(SUMS), message("a", 1, 1) + "\n{\"k\":\n" + message("a", 2, "\"x\""), false);
        assertThat(column(answer, "rejections", "reason")).containsExactly("malformed", "bad_value");
        assertThat(column(answer, "rejections", "line")).containsExactly("3", "4");
        assertThat(answer.get("messages").text()).isEqualTo("{\"counted\":1,\"partial\":1,\"rejected\":1}");
        refused(config("windw: {size: 1m}"), "", "config:2: ");
        refused(config(SUMS), "k,t,v\na,1,2\n", "must be JSON");
    }

    @Test
    void seesNoVariableAndNoFile() {
        assertThat(System.getenv()).containsKey("PATH");
        refused(config("derive: {p: \"'${PATH}'\"}"), message("a", 1, 1), "\"PATH\" is not set");
        for (String catalog : List.of("config/navixy/sensors.yaml", "no-such-file", "{topic: t}")) {
            refused(
                    "pipelines: {name: p, input: {key: [device_id, sensor_name], time: t}, sensors: {catalog: "
                            + catalog + "}}",
                    "",
                    "Try reads no file or topic");
            refused(config("lookup: {match: [], add: a, table: " + catalog + "}"), "", "Try reads no file or topic");
        }
    }

    @Test
    void asksNoRegistryAndOpensNoSchema() {
        try (LocalRegistry registry = new LocalRegistry()) {
            String top = "registry: {url: '" + registry.url() + "', ca: no-such-file, keystore: no-such-file}\n";
            for (String format : List.of("format: avro", "format: protobuf, schema: no-such-file")) {
                String config = top + config(SUMS).replace("key: k", format + ", key: k");
                Fields answer = run(config, message("a", 0, 2) + "\0\0\0\0\1\2a\n", false);
                assertThat(column(answer, "rows", "v")).containsExactly("2");
                assertThat(column(answer, "rejections", "reason")).containsExactly("malformed");
            }
            String line = new String(
                    Binary.kcatLine(Binary.hex("0000000001 0241"), null, Messages.utf8("2.5")), StandardCharsets.UTF_8);
            String text = top + "pipelines: {name: p, input: {format: text, key: $key, time: $timestamp}}";
            assertThat(column(run(text, line, false), "rows", "value")).containsExactly("2.5");
            assertThat(registry.requests()).isEmpty();
        }
    }

    @Test
    void stopsAtEachLimit() {
        String filled = "hold: 1d, window: {size: 1s, fill: true}, aggregates: {mean: time_avg(v)}";
        String one = message("a", 1, 1);
        refused(config(filled), one, "over 2000 rows");
        refused(config(filled + ", output: {filter: {field: mean, op: lt, value: 0}}"), one, "over 10000 windows");
        refused(config(filled + ", merge: {fields: [v, w], complete: true}"), one, "over 8 MiB");
        refused(config(SUMS), one.repeat(20_000), "over 256 KiB");
        refused(config(SUMS), "{}\n".repeat(2001), "over 2000 rejections");
        refused(config(SUMS), one + message("a".repeat(20_000), 1, 1), "messages:2: it is over 16 KiB");
        refused(config(SUMS) + "#".repeat(20_000), one, "config is over 16 KiB");
        String many = IntStream.range(0, 300).mapToObj(at -> "d" + at + ": v").collect(Collectors.joining(", "));
        refused(config("derive: {" + many + "}"), one, "over 250 values");
        refused(config("filter: {field: k, op: matches, value: '((a{50}){50}){50}'}"), one, "repeats too much");
        assertThatThrownBy(() -> new Trial(new TrialLimits(Duration.ZERO), false, 0).run(config(SUMS), one))
                .hasMessageContaining("needs over 5 s");
    }

    @Test
    void aWrongRequestOrConfigLeavesThePlaceFree() {
        Trials trials = new Trials();
        for (String body : List.of(
                "{",
                "[]",
                "{\"config\":\"\"}",
                "{\"config\":\"\",\"messages\":\"\",\"steam\":true}",
                "{\"config\":\"a: 1\",\"messages\":\"\"}",
                "{\"config\":\"\",\"messages\":\"\"}")) {
            assertThatThrownBy(() -> trials.answer(body.getBytes(StandardCharsets.UTF_8)))
                    .isInstanceOf(UserError.class);
        }
    }
}
