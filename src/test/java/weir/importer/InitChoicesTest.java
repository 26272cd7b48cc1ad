package weir.importer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weir.config.ConfigFile;
import weir.config.Purpose;
import weir.config.ServiceSettings;
import weir.importer.init.Init;
import weir.testing.Rows;
import weir.value.Fields;

/** Samples in which the obvious choice of key, time or figure is wrong. Single quotes stand for double ones. */
class InitChoicesTest {
    /** 2026-07-01T08:00:00Z. */
    private static final long EIGHT = 1_782_892_800;

    @TempDir
    Path folder;

    private String yaml;
    private String notes;

    private Ran run(String name, byte[] sample) throws IOException {
        Generated generated = Init.config(name, new ByteArrayInputStream(sample), Ran.NOW);
        yaml = generated.yaml();
        notes = String.join("\n", generated.notes());
        ServiceSettings config = ConfigFile.parse("config.yaml", yaml, Map.of(), Purpose.SERVE);
        return Ran.of(config, config.pipelines().get(0), Files.write(folder.resolve(name), sample));
    }

    private Ran run(String header, int count, IntFunction<String> line) throws IOException {
        String lines = IntStream.range(0, count).mapToObj(line).collect(Collectors.joining("\n", header + "\n", "\n"));
        return run("sample", lines.replace('\'', '"').getBytes(StandardCharsets.UTF_8));
    }

    private List<Fields> rows(String header, int count, IntFunction<String> line) throws IOException {
        Ran ran = run(header, count, line);
        assertThat(ran.said()).as(yaml).isEmpty();
        return ran.rows();
    }

    @ParameterizedTest
    @CsvSource({"serial, 100000", "id, 100000", "sn, 256"})
    void aFrameCounterIsNoKey(String name, int wrap) throws IOException {
        rows(
                "device,ts,level," + name,
                1800,
                at -> "d" + at % 3 + "," + (EIGHT + 20 * at) + ",1.5," + (at / 3 + at % 3 * 7) % wrap);
        assertThat(yaml).contains("key: [device]");
    }

    @ParameterizedTest
    @CsvSource({
        "wind_dir, 350, circular_avg",
        "WindDirection, 350, circular_avg",
        "wd (deg), 350, circular_avg",
        "heading, -170, circular_avg",
        "wind_dir, -999, circular_avg",
        "wind_dir_std, 35, avg",
        "wind_speed, 35, avg",
        "temp_deg, 35, avg",
        "bearing_temp, 35, avg",
        "direction, 1200, avg"
    })
    void aDirectionIsAveragedAroundTheCircle(String name, int odd, String function) throws IOException {
        rows("device,ts," + name, 40, at -> "d," + (EIGHT + 60 * at) + "," + (at % 4 == 0 ? odd : 30 + at % 3));
        assertThat(yaml).containsPattern("_avg: ['\"]?" + function + "\\(");
    }

    @Test
    void aRowNumberIsNeitherAKeyNorACounter() throws IOException {
        rows("Serial No,index,ts,level", 150, at -> (at + 1) + "," + at + "," + (EIGHT + 60 * at) + ",1.5");
        assertThat(yaml).contains("key: []").doesNotContain("increase");
    }

    @Test
    void devicesThatArePolledInTurnAreNoCounter() throws IOException {
        rows(
                "host,id,ts,level",
                600,
                at -> "h" + at % 2 + "," + (at / 2 % (10 + at % 2 * 5) + 1) + "," + (EIGHT + at) + ",1.5");
        assertThat(notes).contains("The sample has 25.");
    }

    @ParameterizedTest
    @CsvSource({"0071, 71", "7.10, 7.1", "+71, 71", "89490200001234567890, 89490200001234567891"})
    void idsAreComparedAsTheyAreWritten(String one, String other) throws IOException {
        List<Fields> rows =
                rows("meter_id,ts,level", 8, at -> (at % 2 == 0 ? one : other) + "," + (EIGHT + at) + ",1.5");
        assertThat(notes).contains("The sample has 2.");
        assertThat(Rows.table(rows, "meter_id")).containsExactlyInAnyOrder(one, other);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'time':%d,'object':{'timestamp':%d,'v':1}                            | object.timestamp | time
            'received_at':%d,'uplink':{'decoded_payload':{'time':%d,'v':1}}      | uplink.decoded_payload.time | received_at
            'ServerTimestamp':%d,'SourceTimestamp':%d,'v':1                      | SourceTimestamp | ServerTimestamp
            'ingestedAt':%d,'data':{'ts':%d,'v':1}                               | data.ts | ingestedAt
            """)
    void theDevicesTimeWinsAndFallsBackToThatOfReceipt(String shape, String own, String received) throws IOException {
        List<Fields> rows = rows(
                "", 12, at -> "{" + shape.formatted(EIGHT + 3600 + 900 * at, at == 11 ? 12 : EIGHT + 900 * at) + "}");
        assertThat(yaml)
                .contains(" time: " + own + "\n", "fallback_time: " + received + "\n")
                .doesNotContain("not_before");
        assertThat(Rows.table(rows, "records")).containsExactly("4", "4", "3", "1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'data':{'time':%2$d}",
                "'data':{'installed_at':1700000000}",
                "'data':{'next_time':%1$d}",
                "'time':'1970-01-01T00:00:%2$02dZ'"
            })
    void aClockThatIsUnsetOrTellsOfSomethingElseDoesNotWin(String other) throws IOException {
        rows("", 12, at -> ("{'received_at':%1$d,'v':1," + other + "}").formatted(EIGHT + 60 * at, at));
        assertThat(yaml).contains(" time: received_at").doesNotContain("fallback_time", "not_before");
    }

    @Test
    void anOldSampleMovesNotBeforeAndUnsetClocksDoNot() throws IOException {
        Ran old = run(
                "day,rain\n1970-01-01,1", 1200, at -> LocalDate.of(1998, 5, 1).plusDays(at) + ",2");
        assertThat(yaml).contains("not_before: 1998-01-01");
        assertThat(old.said().lines()).singleElement().asString().contains("sample:2: bad_time");

        Ran unset = run("ts,rain", 60, at -> (at < 20 ? 946_684_800 : EIGHT) + 60 * at + ",2");
        assertThat(yaml).doesNotContain("not_before");
        assertThat(notes).contains("20 of the sample will be rejected");
        assertThat(unset.rejected()).isTrue();
    }

    @Test
    void aMeterIsKnownByItsKeyAmongGaugesAndStates() throws IOException {
        List<Fields> rows = rows(
                "entity_id,state,last_changed",
                36,
                at -> switch (at % 3) {
                            case 0 -> "sensor.grid_energy," + (100 + at / 3);
                            case 1 -> "sensor.hall," + (at == 4 ? "unavailable" : 20 + at % 2);
                            default -> "sensor.washer," + (at % 2 == 0 ? "rinse" : "spin");
                        }
                        + "," + (EIGHT + at / 3 * 3600));
        assertThat(yaml).contains("null_values: [unavailable]", "value: [sensor.washer]", "avg(state)");
        assertThat(Rows.table(rows, "entity_id state_increase")).hasSize(2).contains("sensor.grid_energy 11");
    }

    @Test
    void anOpcUaExportKeepsItsStatesOutOfNullValues() throws IOException {
        rows(
                "NodeId,Value,SourceTimestamp",
                40,
                at -> (at % 2 == 0
                                ? "ns=2;s=Speed," + (at == 6 ? "Bad" : at % 7)
                                : "ns=2;s=Mode," + (at % 3 == 0 ? "RUN" : "FAULT"))
                        + "," + (EIGHT + at));
        assertThat(yaml).contains("key: [NodeId]", "null_values: [Bad]", "avg(Value)");
    }

    @Test
    void aStateWithSomeCodesIsNoMeasurement() throws IOException {
        rows(
                "ts,state,rpm",
                20,
                at -> (EIGHT + at) + ","
                        + List.of("1", "2", "3", "RUN", "FAULT").get(at % 5) + "," + at % 7);
        assertThat(yaml).doesNotContain("null_values", "avg(state)");
    }

    @ParameterizedTest
    @CsvSource({"Zähler, A", "device, Küche"})
    void aFileFromWindowsGetsItsEncoding(String column, String name) throws IOException {
        String text = column + ";Zeit;level\nB;13.07.2026 08:00;1\n" + name + ";13.07.2026 08:00;2\n";
        Ran ran = run("sample", text.getBytes(Charset.forName("windows-1252")));
        assertThat(Rows.table(ran.rows(), column)).containsExactlyInAnyOrder("B", name);
    }

    @Test
    void tasmotasWillsAreFilteredAndItsUnsetClockFallsBack() throws IOException {
        Ran ran = run("sample.kcat.jsonl", Files.readAllBytes(Path.of("config/tasmota/input.kcat.jsonl")));
        assertThat(yaml).contains("key: [$key]", " time: Time", "fallback_time: $timestamp", "increase(ENERGY.Total)");
        assertThat(notes)
                .contains("2h ahead of", "ENERGY.Power is a list in some messages")
                .doesNotContain("faults");
        assertThat(ran.said()).doesNotContain("malformed", "bad_time");
    }
}
