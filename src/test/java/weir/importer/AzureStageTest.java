package weir.importer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.config.ConfigFile;
import weir.config.Purpose;
import weir.config.ServiceSettings;
import weir.importer.azure.AzureStage;
import weir.testing.Rows;
import weir.value.Fields;
import weir.value.JsonText;
import weir.value.Path;
import weir.value.UserError;
import weir.value.Value;

class AzureStageTest {
    private static final java.nio.file.Path EXAMPLE = java.nio.file.Path.of("config/azure");
    private static final Path TIME = Path.parse(".systemProperties.timestamp");

    private static String property(String function, String input, String output) {
        return "\n{\"function\":\"" + function + "\",\"inputPath\":" + JsonText.of(new Value.Text(input))
                + ",\"outputPath\":" + JsonText.of(new Value.Text(output)) + "}";
    }

    private static String stage(String size, String... properties) {
        return "{\"window\":{\"type\":\"tumbling\",\"size\":\"" + size + "\"},\"properties\":["
                + String.join(",", properties) + "]}";
    }

    private static Generated convert(String stage) {
        return AzureStage.convert("stage.json", stage, TIME, List.of());
    }

    private static List<Fields> run(Generated generated) {
        ServiceSettings config = ConfigFile.parse("config.yaml", generated.yaml(), Map.of(), Purpose.SERVE);
        return Ran.of(config, config.pipelines().get(0), EXAMPLE.resolve("input.jsonl"))
                .rows();
    }

    @Test
    void theExamplesStageGivesItsRows() throws IOException {
        Generated generated = AzureStage.convert(
                "stage.json",
                Files.readString(EXAMPLE.resolve("stage.json")),
                TIME,
                List.of(Path.parse(".systemProperties.partitionKey")));
        Rows.assertMatch(run(generated), Ran.rows(Files.readString(EXAMPLE.resolve("expected.jsonl"))));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Sum     | .payload.temperature      | .a             | {"a":775}
            average | .["payload"].temperature  | .a.b           | {"a":{"b":193.75}}
            count   | .payload."fan-speed"      | ."${HOME} #1"  | {"${HOME} #1":4}
            count   | .                         | .["a.b"]       | {"a.b":4}
            min     | .topic                    | ."$key"        | {"$key":"bakery/oven-1"}
            max     | .payload["fan-speed"]     | ."*"           | {"*":1200}
            first   | .payload                  | .a             | {"a":{"temperature":180,"fan-speed":900}}
            last    | .payload                  | .              | {"temperature":190,"fan-speed":800}
            collect | .payload.temperature      | .a             | {"a":[180,220,185,190]}
            count   | .payload.list[-1]         | .a             | {"a":0}
            """)
    void functionsAndPaths(String function, String input, String output, String row) {
        Rows.assertMatch(run(convert(stage("1m", property(function, input, output)))), Ran.rows(row));
    }

    @ParameterizedTest
    @CsvSource({"1h10m30s, 1h10m30s", "1.5h, 1h30m", "2000000ns, 2ms", "1s5000µs, 1s5ms", "24h, 1d"})
    void durations(String written, String size) {
        assertThat(convert(stage(written, property("sum", ".a", ".b"))).yaml()).contains("size: " + size + "\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            10         | sum    | .a   | .b        | stage.json:1: window.size: "10" is not a duration
            1d         | sum    | .a   | .b        | in the units h, m, s
            0s         | sum    | .a   | .b        | longer than zero
            3m9ms400ns | sum    | .a   | .b        | the nearest to "3m9ms400ns" is 3m9ms
            1s         | averag | .a   | .b        | did you mean "average"
            1s         | sum    | a    | .b        | stage.json:2: inputPath: "a" is not a path
            1s         | sum    | .a-b | .b        | from character 3 on
            1s         | sum    | .a[] | .b        | from character 3 on
            1s         | sum    | .a   | .b[0]     | into an array
            1s         | sum    | .    | .b        | the whole message
            1s         | sum    | .a   | .revision | their own revision
            """)
    void mistakesNameTheirPlace(String size, String function, String input, String output, String message) {
        assertThatThrownBy(() -> convert(stage(size, property(function, input, output))))
                .isInstanceOf(UserError.class)
                .hasMessageContaining(message);
    }

    @Test
    void aResultThatOverwritesAnotherIsTold() {
        Generated same = convert(stage(
                "1m", property("min", ".payload.temperature", ".a"), property("max", ".payload.temperature", ".a")));
        Rows.assertMatch(run(same), Ran.rows("{\"a\":220}"));
        assertThat(same.notes()).anyMatch(note -> note.contains("of line 2 is left out"));
        assertThatThrownBy(() -> convert(stage("1m", property("last", ".a", ".a"), property("sum", ".b", ".a.b"))))
                .hasMessageContainingAll("stage.json:3", "within the result of line 2");
    }

    @Test
    void aKeyGivesWayToAResultOfItsName() {
        Generated generated = AzureStage.convert(
                "stage.json", stage("1m", property("count", ".", ".topic")), TIME, List.of(Path.of("topic")));
        assertThat(Rows.table(run(generated), "topic_key topic")).containsExactly("bakery/oven-1 3", "bakery/oven-2 1");
    }

    @Test
    void whatTheStageLacksIsSaid() {
        Generated generated =
                AzureStage.convert("stage.json", stage("1s", property("sum", ".a", ".b")), null, List.of());
        assertThat(generated.yaml()).contains("time: $timestamp", "key: []");
        assertThat(String.join("\n", generated.notes())).contains("--time", "--key", "input.topic");
    }
}
