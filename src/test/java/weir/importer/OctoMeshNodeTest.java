package weir.importer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.config.ConfigFile;
import weir.config.Purpose;
import weir.config.QueryFile;
import weir.config.ServiceSettings;
import weir.importer.octomesh.OctoMeshNode;
import weir.importer.octomesh.Payload;
import weir.plan.PipelineSettings;
import weir.query.Query;
import weir.value.UserError;

class OctoMeshNodeTest {
    private static final String NODE = """
            type: AggregateStreamData@1
            aggregations: [{attributePath: Energy, function: Sum}]
            """;
    private static final Payload PAYLOAD = Payload.parse("payload.json", """
            {"from": "2026-07-01T02:00:00+02:00", "soon": "tomorrow", "count": 20260701, "nothing": null,
             "one": "007", "several": ["a, b", "${HOME}"], "least": 90,
             "meters": [{"name": "A", "active": true}, {"name": "B", "active": false}]}
            """);

    private static Generated convert(String settings) {
        return OctoMeshNode.convert("node.yaml", NODE + settings.replace("; ", "\n"), PAYLOAD);
    }

    private static List<String> settings(String yaml) {
        return yaml.lines()
                .filter(line -> !line.startsWith("#"))
                .map(String::strip)
                .toList();
    }

    @Test
    void theExamplesNodeGivesItsQueryAndAnswer() throws IOException {
        Path example = Path.of("config/octomesh");
        Generated query = OctoMeshNode.convert(
                "node.yaml",
                Files.readString(example.resolve("node.yaml")),
                Payload.parse("payload.json", Files.readString(example.resolve("payload.json"))));
        assertThat(query.yaml()).isEqualTo(Files.readString(example.resolve("query.yaml")));
        assertThat(query.notes()).isEmpty();

        ServiceSettings config = ConfigFile.load(example.resolve("config.yaml"), Map.of(), Purpose.RUN);
        PipelineSettings meters = config.pipeline("meters");
        Query parsed = QueryFile.parse("query.yaml", query.yaml(), QueryFile.schemaOf(meters));
        assertThat(Ran.of(config, meters, example.resolve("input.csv"), parsed).rows())
                .isEqualTo(Ran.rows(Files.readString(example.resolve("answer.jsonl"))));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            groupBy: [rtid, Timestamp, WindowStart, Amount.Value] | group_by: [rtId, window_end, window_start, Amount.Value]
            from: 2026-06-01T00:00:00; fromPath: $.soon           | from: '2026-06-01T00:00:00Z'
            fromPath: $.from                                      | from: '2026-07-01T00:00:00Z'
            rtIds: [68e1, 0012]; rtIdsPath: $.one                 | - {field: rtId, op: in, value: ['68e1', '0012'], required: true}
            rtIds: []; rtIdsPath: $.one                           | - {field: rtId, op: in, value: ['007'], required: true}
            wellKnownNamesPath: $..name                           | - {field: WellKnownName, op: in, value: [A, B], required: true}
            wellKnownNamesPath: $.meters[?(@.active == true)].name| - {field: WellKnownName, op: in, value: [A], required: true}
            rtIdsPath: $.several                                  | - {field: rtId, op: in, value: ['a, b', "$$\\u007BHOME}"], required: true}
            """)
    void aSettingBecomesItsCounterpart(String node, String query) {
        assertThat(settings(convert(node).yaml())).endsWith(query);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Q         | Equals            | comparisonValue: '90'        | {field: Q, op: eq, value: '90'}
            Q         | NotEquals         | comparisonValue: 0           | {field: Q, op: ne, value: 0}- {field: Q, op: exists}
            Q         | LessThan          | comparisonValuePath: $.least | {field: Q, op: lt, value: 90}
            Q         | LessEqualThan     | comparisonValue: 1.5         | {field: Q, op: le, value: 1.5}
            Timestamp | GreaterThan       | comparisonValue: 2026-07-01  | {field: window_end, op: gt, value: '2026-07-01T00:00:00Z'}
            Q         | GreaterEqualThan  | comparisonValue: 1, comparisonValuePath: $.least | {field: Q, op: ge, value: 1}
            Q         | GreaterEqualsThan | comparisonValue: 1           | {field: Q, op: ge, value: 1}
            Q         | In                | comparisonValuePath: $..name | {field: Q, op: in, value: [A, B]}
            Q         | NotIn             | comparisonValue: [1, 2]      | {field: Q, op: not_in, value: [1, 2]}- {field: Q, op: exists}
            Q         | Like              | comparisonValue: M-%         | {field: Q, op: like, value: 'M-%'}
            Q         | MatchRegEx        | comparisonValue: ^M\\d+$     | {field: Q, op: matches, value: '^M\\d+$'}
            """)
    void operators(String column, String operator, String value, String conditions) {
        Generated query =
                convert("fieldFilters: [{attributePath: %s, operator: %s, %s}]".formatted(column, operator, value));
        assertThat(String.join("", settings(query.yaml()))).endsWith("filter:- " + conditions);
    }

    @Test
    void theGuardKeepsItsSettings() {
        Generated query = convert(
                "from: 2026-07-01; to: 2026-08-01; requireGapFree: true; expectedInterval: 00:15:00; maxGapScanRows: 9");
        assertThat(settings(query.yaml()))
                .endsWith("require_gap_free: true", "expected_interval: 15m", "max_gap_scan_rows: 9");
    }

    @Test
    void aPathToNothingRestrictsNothingAndWarns() {
        Generated query = convert("fromPath: $.absent.from; toPath: $.nothing; rtIdsPath: $.absent[*]");
        assertThat(settings(query.yaml())).containsExactly("aggregates: [sum(Energy)]");
        assertThat(query.notes()).hasSize(3).allMatch(note -> note.contains("finds nothing"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            fromPath: $.soon                             | node.yaml:3: fromPath: "tomorrow" is not a date
            toPath: $.count                              | 20260701 is not a date
            to: 01.08.2026                               | node.yaml:3: to: "01.08.2026" is not a date
            from: 2026-08-01; to: 2026-07-01             | is not after
            fromPath: $.a[1                               | is not a JSONPath
            rtIdsPath: $.meters                          | not an object
            from: 2026-07-01; requireGapFree: true       | to is not set
            maxGapScanRows: 0                            | from 1 to
            groupby: [rtId]                              | did you mean "groupBy"
            fieldFilters: {attributePath: Q, operator: Eqals, comparisonValue: 1}          | did you mean "Equals"
            fieldFilters: {attributePath: Q, operator: Equals}                             | comparisonValue is missing
            fieldFilters: {attributePath: Q, operator: Equals, comparisonValuePath: $.no}  | nothing to compare with
            fieldFilters: {attributePath: Q, operator: MatchRegEx, comparisonValue: (}     | not a regular expression
            fieldFilters: {attributePath: Q, operator: In, comparisonValue: "a,b"}         | one value or several
            """)
    void mistakesNameTheirPlace(String node, String message) {
        assertThatThrownBy(() -> convert(node)).isInstanceOf(UserError.class).hasMessageContaining(message);
    }

    @Test
    void aBrokenPayloadIsRefusedWithItsLine() {
        assertThatThrownBy(() -> Payload.parse("payload.json", "{\n\"from\": soon}"))
                .hasMessageStartingWith("payload.json:2: ");
    }

    @Test
    void itTakesOneNodeAndTheDataThatItReads() {
        String item = "- " + NODE.replace("\na", "\n  a");
        assertThatThrownBy(() -> OctoMeshNode.convert("n", item + item, PAYLOAD))
                .hasMessageContaining("line 1 has another");
        assertThatThrownBy(() -> OctoMeshNode.convert("n", "type: Other@1", PAYLOAD))
                .hasMessageContaining("no node");
        assertThatThrownBy(() -> OctoMeshNode.convert("n", NODE + "toPath: $.to", Payload.NONE))
                .hasMessageContaining("--payload");
        assertThatThrownBy(() -> OctoMeshNode.convert("n", NODE.replace("Sum", "TimeWeightedAverage"), PAYLOAD))
                .hasMessageContaining("time_avg(column)");
    }
}
