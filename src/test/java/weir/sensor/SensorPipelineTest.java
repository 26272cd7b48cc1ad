package weir.sensor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import weir.config.ConfigFile;
import weir.config.Purpose;
import weir.engine.EmitStrategy;
import weir.row.TimeStyle;
import weir.testing.Configs;
import weir.testing.Harness;
import weir.testing.Rows;

class SensorPipelineTest {
    private static final String PLAIN = "input: {key: [device_id, sensor_name], time: ts}, sensors: {catalog: c.yaml}";
    private static final String HOURLY = PLAIN + ", window: {size: 1h}";

    @TempDir
    Path folder;

    @BeforeEach
    void writeCatalog() {
        Site.write(folder.resolve("c.yaml"), """
                - {sensor_id: 10, device_id: "*", input_label: status, sensor_label: Door,
                   parameters: {calc_method: bit_index, bit_index: 1, value_titles: {0: Shut, 1: Open}}}
                - {sensor_id: 9, device_id: "*", input_label: status, sensor_label: Engine,
                   parameters: {calc_method: bit_index, bit_index: 0}}
                - {sensor_id: 3, device_id: 1, input_label: fuel, sensor_label: Tank, divider: 10,
                   calibration_data: [{in: 0, out: 0}, {in: 0.2, out: 40}, {in: 1, out: 120}]}
                """);
    }

    private Path config(String pipelines) {
        return Site.write(
                folder.resolve("weir.yaml"), Configs.withEarlyTimes("pipelines: [{name: a, " + pipelines + "}]"));
    }

    /** Each reading is "name second value". */
    private Harness run(String pipelines, EmitStrategy pace, String... readings) {
        Harness harness = new Harness(ConfigFile.load(config(pipelines), Map.of(), Purpose.RUN), pace, 1 << 28);
        for (String reading : readings) {
            String[] parts = reading.split(" ");
            harness.send("{\"device_id\":1,\"sensor_name\":\"%s\",\"ts\":%s,\"value\":%s}"
                    .formatted(parts[0], parts[1], parts[2]));
            harness.restart();
        }
        return harness.finish();
    }

    private List<String> table(String pipelines, String columns, String... readings) {
        return Rows.table(run(pipelines, EmitStrategy.AT_END, readings).lastRows(), columns);
    }

    @ParameterizedTest
    @EnumSource(EmitStrategy.class)
    void bitsAreSeriesInOrderOfTheirIds(EmitStrategy pace) {
        Harness harness = run(HOURLY, pace, "status 1 3", "status 2 1", "other 1 5", "state 1 \"parked\"");
        assertThat(Rows.table(harness.lastRows(), "sensor_id sensor_label value_avg value_title"))
                .containsExactly("null null 5.0 null", "9 Engine 1.0 null", "10 Door 0.5 Open");
        assertThat(harness.sent())
                .map(sent -> sent.row().identity(TimeStyle.ISO).get("sensor_id").text())
                .containsOnly("null", "9", "10");
    }

    @Test
    void calibratesAfterAggregating() {
        Harness harness = run(
                HOURLY + ", aggregates: {mean: avg(value), n: count(value)}",
                EmitStrategy.AT_END,
                "fuel 1 1",
                "fuel 2 2",
                "fuel 3 3",
                "fuel 4 65535");
        String columns = "value_avg val_low_avg val_high_avg calibrated_volume_avg calibrated_volume_max n";
        assertThat(Rows.table(harness.lastRows(), columns)).containsExactly("0.2 0.2 0.2 40 50 3");
        assertThat(harness.reasons()).containsExactly("bad_value");
    }

    @Test
    void theConfigMayReplaceAFigure() {
        assertThat(table(
                        HOURLY + ", aggregates: {value_avg: last(value), '*_sum': sum(*), '*_max': max(*)}",
                        "value_avg calibrated_volume_avg value_sum value_max",
                        "fuel 1 10",
                        "fuel 2 5"))
                .containsExactly("0.5 70 1.5 1");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"hold: 1h", "merge: {}", "merge: {fields: [value]}"})
    void withoutAWindowEachRecordIsLabelledAndCalibrated(String more) {
        assertThat(table(
                        PLAIN + ", " + more,
                        "sensor_label value calibrated_volume value_title",
                        "fuel 1 6",
                        "status 2 2"))
                .containsExactly("Tank 0.6 80 null", "Engine 0 0 null", "Door 1 1 Open");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"hold: 1h | calibrated_volume", "window: {size: 1h} | calibrated_volume_max"})
    void aResentSpanReplacesItsRecordEvenWithNoReading(String more, String volume) {
        String pipeline = PLAIN.replace("time: ts", "time: ts, interval: 15m") + ", " + more;
        assertThat(table(
                        pipeline, volume, "fuel 0 10", "fuel 0 6", "fuel 900 10", "fuel 900 null", "fuel 7200 \"off\""))
                .containsExactly("80");
    }

    @Test
    void aRollUpKeepsTheBitsApart() {
        String daily =
                HOURLY + "}, {name: b, input: {pipeline: a}, window: {size: 1d}, aggregates: {hours: sum(value_max)}";
        assertThat(table(daily, "sensor_id hours", "status 1 3", "status 3600 1", "other 1 5"))
                .containsExactlyInAnyOrder("null 5", "9 2", "10 1");
    }

    @Test
    void findsTheDeviceAndTheInputByNameOrPath() {
        String pipeline = "input: {key: {input_label: sensor_name, truck: device_id}, time: ts},"
                + " sensors: {catalog: c.yaml, device: device_id, name: input_label}";
        assertThat(table(pipeline, "truck input_label sensor_label", "fuel 1 6"))
                .containsExactly("1 fuel Tank");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "[id, sensor_name]                   | {catalog: c.yaml}                  | the default, must be a field of input.key",
                "[device_id, sensor_id]              | {catalog: c.yaml, name: sensor_id} | is taken by the row's own sensor_id",
                "[device_id]                         | {catalog: c.yaml, name: device_id} | must be two fields",
                "[device_id, sensor_name]            | {catalog: c.yaml, value: ts}       | neither its key nor its time",
                "[device_id, sensor_name]            | {}                                 | sensors.catalog is missing",
                "[device_id, sensor_name]            | {catalog: {topik: c}}              | did you mean \"topic\"",
                "[device_id, sensor_name]            | {catalog: c.yaml, objects: o.csv}  | o.csv: there is no such file"
            })
    void checkNamesTheProblem(String key, String sensors, String expected) {
        Path config = config("input: {key: " + key + ", time: ts}, sensors: " + sensors);
        assertThatThrownBy(() -> ConfigFile.check(config, Map.of()))
                .hasMessageContaining(expected)
                .hasMessageNotContaining("\n");
    }

    @Test
    void aRunOverFilesCannotReadATopic() {
        assertThatThrownBy(() -> run(PLAIN.replace("c.yaml", "{topic: sensors}"), EmitStrategy.AT_END))
                .hasMessageContaining("needs the catalog as a file");
    }
}
