package weir.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import com.networknt.schema.ValidationMessage;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.aggregate.Call;
import weir.aggregate.Function;
import weir.config.yaml.Document;
import weir.config.yaml.KnownSettings;
import weir.filter.Condition;
import weir.message.InputSettings;
import weir.row.OutputFormat;
import weir.row.TimeStyle;
import weir.value.ColumnType;
import weir.value.JsonText;
import weir.value.UserError;

/** Keeps config/weir.schema.json true to the loader. */
class JsonSchemaTest {
    private static final JsonSchema SCHEMA = JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V7)
            .getSchema(Document.textOf(Path.of("config/weir.schema.json")));
    private static final JsonNode DEFINITIONS = SCHEMA.getSchemaNode().get("definitions");

    private static Set<ValidationMessage> faults(String yaml) {
        String json = JsonText.of(
                new Document("c.yaml", yaml, Map.of(), List.of()).root().value());
        return SCHEMA.validate(json, InputFormat.JSON);
    }

    private static String config(String settings) {
        return "pipelines: {name: p, " + (settings.contains("input:") ? "" : "input: {key: k, time: t}, ") + settings
                + "}";
    }

    @Test
    void everySectionHasJustTheLoadersNamesEachWithADescription() throws IllegalAccessException {
        for (Field field : Sections.class.getFields()) {
            if (field.get(null) instanceof KnownSettings names) {
                JsonNode section = names == Sections.TOP
                        ? SCHEMA.getSchemaNode()
                        : DEFINITIONS.path(field.getName().toLowerCase(Locale.ROOT));
                assertThat(section.path("properties").fieldNames())
                        .toIterable()
                        .as(names.place())
                        .containsExactlyInAnyOrderElementsOf(names.names());
                assertThat(section.path("properties")).allMatch(setting -> setting.has("description"));
                assertThat(section.has("additionalProperties")).isEqualTo(names != Sections.KAFKA);
            }
        }
    }

    @Test
    void itDescribesEverySettingOfAQuery() {
        assertThat(DEFINITIONS.at("/query/properties").fieldNames())
                .toIterable()
                .containsExactlyInAnyOrderElementsOf(QueryFile.TOP.names());
    }

    @Test
    void itOffersEveryChoiceAndFunction() {
        Map.<String, Enum<?>[]>of(
                        "/condition/properties/op",
                        Condition.Op.values(),
                        "/input/properties/format",
                        weir.message.InputFormat.values(),
                        "/output/properties/format",
                        OutputFormat.values(),
                        "/output/properties/types/additionalProperties",
                        ColumnType.values(),
                        "/input/properties/duplicates",
                        InputSettings.Duplicates.values(),
                        "/output/properties/time_format",
                        TimeStyle.TimeNotation.values())
                .forEach((place, choices) -> assertThat(DEFINITIONS.at(place + "/anyOf/0/enum"))
                        .map(choice -> choice.asText().toUpperCase(Locale.ROOT))
                        .containsExactlyInAnyOrderElementsOf(
                                Arrays.stream(choices).map(Enum::name).toList()));
        assertThat(DEFINITIONS.at("/pipeline/properties/aggregates/additionalProperties/examples"))
                .map(example -> Call.parse(example.asText()).function())
                .containsExactlyInAnyOrder(Function.values());
    }

    @Test
    void itTakesEveryExample() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("config"))) {
            assertThat(files.filter(file -> file.endsWith("config.yaml")))
                    .isNotEmpty()
                    .allSatisfy(
                            file -> assertThat(faults(Document.textOf(file))).isEmpty());
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "input: {key: {id: {path: $key, pattern: 'a(.)'}, n: n}, time: [d, t], null_values: -200}",
                "input: {key: [], time: t, interval: PT15M, time_marks: end, duplicates: drop}",
                "input: {key: k, time: t, invalid_when: q != 1}, hold: {default: 1m, fields: {a.b: 2h}, on_change: s}",
                "input: {key: n, time: t, unpivot: {name: n, value: v}}",
                "input: {key: [device_id, sensor_name], time: t}, sensors: {catalog: {topic: c}}",
                "lookup: [{table: t.csv, match: [], add: a}, {table: {topic: t}, match: {b: a}, add: {c: d}, since: s}]",
                "filter: {field: a, op: in, value: [1, 2]}, merge: {}, archive: , x-anchors: [1]",
                "window: {while: true, until: v < 1, for: 2m, gap: 5m}, hold: 1h",
                "window: {by: state}, hold: 1h",
                "window: {silent: 10m}",
                "window: {size: 5 minutes, grace: null, fill: true}, hold: 1h, cycles: {field: c, periods: {7: 8h}}"
            })
    void bothTake(String settings) {
        assertThat(ConfigFile.parse("c.yaml", config(settings), Map.of(), Purpose.RUN)
                        .pipelines())
                .hasSize(1);
        assertThat(faults(config(settings))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "windw: {size: 1m}",
                "window: {size: 60}",
                "window: {grace: 1s}",
                "window: {size: 1m, fill: sometimes}",
                "window: {size: 1m}, cycles: {field: c, threshold: 1}",
                "input: {key: k}",
                "input: {key: k, time: t, pivot: {name: n}}",
                "input: {key: {id: {pattern: (a)}}, time: t}",
                "filter: [{field: a, op: equals, value: 1}]",
                "lookup: {table: t.csv, add: a}",
                "output: {rename: [a]}"
            })
    void bothRefuse(String settings) {
        assertThatThrownBy(() -> ConfigFile.parse("c.yaml", config(settings), Map.of(), Purpose.RUN))
                .isInstanceOf(UserError.class);
        assertThat(faults(config(settings))).isNotEmpty();
    }

    @Test
    void aVariableMayStandForAnyValue() {
        String unfilled = config("window: {size: '$${SIZE}', fill: '$${FILL:-true}'}") + "\nhttp: {port: '$${PORT}'}";
        assertThat(faults(unfilled)).isEmpty();
    }
}
