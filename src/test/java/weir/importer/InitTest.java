package weir.importer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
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
import weir.testing.Seeds;
import weir.value.Fields;
import weir.value.JsonText;
import weir.value.Num;
import weir.value.UserError;
import weir.value.Value;

class InitTest {
    /** 2026-07-01T08:00:00Z. */
    private static final long EIGHT = 1_782_892_800;

    @TempDir
    Path folder;

    private String yaml;
    private String notes;

    private Ran initAndRun(String name, String sample) {
        try {
            Path file = Files.writeString(folder.resolve(name), sample);
            Generated generated = init(name, sample);
            yaml = generated.yaml();
            notes = String.join("\n", generated.notes());
            ServiceSettings config = ConfigFile.parse("config.yaml", yaml, Map.of(), Purpose.SERVE);
            return Ran.of(config, config.pipelines().get(0), file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Generated init(String name, String sample) {
        return Init.config(name, new ByteArrayInputStream(sample.getBytes(StandardCharsets.UTF_8)), Ran.NOW);
    }

    private List<Fields> rowsOf(String sample) {
        return clean(initAndRun("sample", sample));
    }

    private List<Fields> clean(Ran ran) {
        assertThat(ran.said()).as(yaml).isEmpty();
        assertThat(ran.rejected()).as(yaml).isFalse();
        return ran.rows();
    }

    private void assertRows(String sample, String expected) {
        Rows.assertMatch(rowsOf(sample), Ran.rows(expected));
    }

    private static String lines(int count, IntFunction<String> line) {
        return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining("\n", "", "\n"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            climate/input.jsonl            | key: [device_id]                | time: ts          | pressure_avg
            the-things-network/input.jsonl | key: [end_device_ids.device_id] | time: received_at | moisture_avg
            chirpstack/input.jsonl         | key: [deviceInfo.devEui]        | time: time        | litres_increase
            telegraf/input.jsonl           | key: [tags.host, tags.cpu]      | time: timestamp   | usage_user_avg
            totalizer/input.csv            | time: time                      | pivot:            | FQ_101_
            """)
    void gatewaysAreKnownByTheirShape(String file, String one, String other, String figure) throws IOException {
        Path path = Path.of("config", file);
        assertThat(clean(initAndRun(path.getFileName().toString(), Files.readString(path))))
                .isNotEmpty();
        assertThat(yaml).contains(one, other, figure);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1784109600                    | epoch_s
            1784109600000                 | epoch_ms
            1784109600000000              | epoch_us
            1784109600000000000           | epoch_ns
            2026-07-15T12:00:00+02:00     | time: when
            15.07.2026 10:00              | time: when
            7/15/2026 10:00:00 AM         | M/d/yyyy h:mm:ss a
            2026/07/15 10:00:00.250       | time: when
            15-Jul-26 10:00               | d-MMM-yy H:mm
            July 15, 2026 10:00           | time: when
            Wed, 15 Jul 2026 10:00:00 GMT | time: when
            15/07/2026 12:00 +0200        | d/M/yyyy H:mm X
            20260715100000                | yyyyMMddHHmmss
            """)
    void timesAreReadInTheirFormat(String time, String format) {
        assertRows("when;level\n" + time + ";1\n", "{\"window_start\":\"2026-07-15T10:00:00Z\",\"level_avg\":1}");
        assertThat(yaml).contains(format);
        assertThat(notes).doesNotContain("alternative");
    }

    @Test
    void aLongSampleAndAWrongClockDoNotHideTheTime() {
        Ran ran = initAndRun("sample", "seen,NO2\n0,1\n" + lines(6000, at -> (EIGHT + at) + "," + at % 7));
        assertThat(ran.said().lines()).singleElement().asString().contains("sample:2: bad_time");
        assertThat(yaml).contains("time: seen", "avg(NO2)");
    }

    @Test
    void oneLateDateSettlesTheOrder() {
        rowsOf("date,level\n" + lines(300, at -> "03/04/2026 10:00," + at % 7) + "03/13/2026 10:00,1\n");
        assertThat(yaml).contains("time_format: 'M/d/yyyy H:mm'");
        assertThat(notes).doesNotContain("alternative");
    }

    @Test
    void datesThatReadTwoWaysAreNeverGuessedSilently() {
        rowsOf("date,level\n03/04/2026 10:00,1\n03/05/2026 10:00,2\n");
        assertThat(yaml).contains("time_format: 'M/d/yyyy H:mm'", "# The sample does not settle");
        assertThat(notes).contains("2026-03-04T10:00", "time_format: 'd/M/yyyy H:mm', which gives 2026-04-03T10:00");
    }

    @Test
    void aTimeMaySpreadOverColumnsAndLoseItsZeros() {
        String row = "{\"window_start\":\"2026-07-15T00:00:00Z\",\"records\":3,\"level_avg\":2}";
        assertRows("Date;Time;level\n15.07.2026;0:00;1,5\n15.07.2026;1:00;2,5\n15.07.2026;2:00:30;2\n", row);
        assertRows("year,month,day,hour,level\n2026,7,15,0,1\n2026,7,15,1,2\n2026,7,15,2,3\n", row);
        assertRows("stamp,level\n15/07/2026,1\n15/07/2026 01:00,2\n15/07/2026 02:00:30,3\n", row);
    }

    @Test
    void aKeyMayNeedTwoFieldsOfOneName() {
        assertRows(
                lines(
                        8,
                        at -> "{\"site\":{\"id\":%d},\"device\":{\"id\":%d},\"ts\":%d,\"level\":%d.5}"
                                .formatted(at % 2, at / 2 % 2, EIGHT + at / 4, at)),
                """
                {"id":0,"id_key":0,"level_avg":2.5}
                {"id":0,"id_key":1,"level_avg":3.5}
                {"id":1,"id_key":0,"level_avg":4.5}
                {"id":1,"id_key":1,"level_avg":5.5}
                """);
    }

    @Test
    void aNamelessKeyIsKnownByTheJumpsThatItExplains() {
        List<Fields> rows = rowsOf(lines(
                90,
                at -> (EIGHT * 1000 + at * 100) + " " + (at % 3 + 7) + " " + (at % 3 * 10 + at % 2) + ",5 " + at / 30));
        assertThat(yaml).contains("columns: [column1, column2, column3, column4]", "key: [column2]");
        assertThat(Rows.table(rows, "column2 column3_avg")).containsExactly("7 1.0", "8 11.0", "9 21.0");
    }

    @Test
    void aNoisyWholeNumberThatExplainsAnotherIsNoKey() {
        int[] amps = new Random(1).ints(300, 0, 6).toArray();
        rowsOf("ts,amps,watts\n" + lines(amps.length, at -> (EIGHT + at) + "," + amps[at] + "," + amps[at] * 229.5));
        assertThat(yaml).contains("key: []", "avg(amps)");
    }

    @Test
    void anIdThatNeverRepeatsIsAKeyOnlyInASnapshot() {
        assertThat(rowsOf("id,ts,level\n" + lines(50, at -> "tank-" + at + "," + EIGHT + "," + at)))
                .hasSize(50);
        rowsOf("id,sensor,ts,level\n" + lines(4, at -> "m" + at + ",s" + at % 2 + "," + (EIGHT + at) + ",1.5"));
        assertThat(yaml).contains("key: [sensor]");
    }

    @Test
    void rowNumbersAndStatesAreNoKey() {
        rowsOf("id,ts,state,level\n"
                + lines(60, at -> at + "," + (EIGHT + 60 * at) + "," + (at < 30 ? "idle," : "busy,") + at % 5));
        assertThat(yaml).contains("key: []", "size: 5m").doesNotContain("id_avg");
    }

    @Test
    void readingsInAnArrayCountAndStatusMessagesAreFiltered() {
        assertRows("""
                {"device":"G","readings":[{"ts":1782892800,"level":1},{"ts":1782892801,"level":3}]}
                {"device":"G","status":"online"}
                """, "{\"device\":\"G\",\"records\":2,\"level_avg\":2}");
        assertThat(yaml).contains("each: readings", "op: exists");
    }

    @Test
    void aReadingWithoutItsTimeStaysARejection() {
        Ran ran = initAndRun("sample", "ts,level\n1782892800,1\n1782892860,2\n,3\n");
        assertThat(ran.rejected()).isTrue();
        assertThat(notes).contains("1 of the sample will be rejected. The first has no time.");
    }

    @Test
    void tagsBecomeFields() {
        assertRows("""
                {"id":"A","ts":1782892800,"tag":"flow.rate","value":20}
                {"id":"A","ts":1782892800,"tag":"level","value":50}
                {"id":"A","ts":1782892801,"tag":"flow.rate","value":10}
                """, "{\"id\":\"A\",\"flow_rate_avg\":15,\"level_avg\":50}");
    }

    @Test
    void sentinelsAreNoReadings() {
        assertRows(
                "ts,level\n1782892800,4\n1782892801,-999\n1782892802,N/A\n1782892803,6\n",
                "{\"records\":4,\"level_avg\":5,\"level_min\":4}");
        assertRows(
                "{\"ts\":1782892800,\"level\":4}\n{\"ts\":1782892801,\"level\":NaN}\n{\"ts\":1782892802,\"level\":\"\"}",
                "{\"records\":3,\"level_avg\":4}");
    }

    @Test
    void aUsualSentinelThatFitsInIsAReading() {
        assertRows("ts,rssi\n1782892800,-90\n1782892801,-99\n1782892802,-93\n", "{\"rssi_avg\":-94,\"rssi_min\":-99}");
    }

    @Test
    void aCounterGetsItsIncreaseAndAnIntervalsEnergyItsSum() {
        assertRows(
                "ts,total_kwh,kwh\n1782892800,100,3\n1782892801,101,1\n1782892802,105,4\n1782892803,107,2\n",
                "{\"total_kwh_increase\":7,\"kwh_sum\":10}");
    }

    @Test
    void aDailyTotalizerGetsCyclesAroundItsResets() {
        List<Fields> rows = rowsOf("ts,yield\n" + lines(72, at -> (EIGHT + 3600 * at) + "," + at % 24 * 10));
        assertThat(yaml).contains("cycles: {field: yield", "offset: 8h");
        assertThat(Rows.table(rows, "yield_increase")).containsExactly("230", "230", "230");
    }

    @ParameterizedTest
    @ValueSource(strings = {"21.5 °C", "\u20133.25", "(3.25)", "3.25-"})
    void aNumberThatCannotBeReadIsNotLeftOutSilently(String cell) {
        rowsOf("ts,level\n1782892800," + cell + "\n");
        assertThat(notes).contains("level is left out", cell);
    }

    @Test
    void repeatedTransmissionsCountOnce() {
        assertRows("ts,level\n1782892801,1\n1782892801,1\n1782892801,1\n1782892802,3\n", "{\"level_avg\":2}");
    }

    @Test
    void anyNamesStayText() {
        String[] parts = {
            "${HOME}",
            "${",
            "}",
            "#",
            " #",
            ".",
            "\"",
            "'",
            "\n",
            "\\",
            ": ",
            "*",
            ",",
            "(",
            "[0]",
            "$key",
            "\u201C",
            "\u0085",
            "\u2028",
            "\u00A0",
            " ",
            "é",
            "null",
            "- ",
            "\uD83D\uDE00",
            "\u001B",
            "$",
            "&",
            "%",
            "<<",
            "1"
        };
        Seeds.repeat(40, random -> {
            IntFunction<String> name = unused -> IntStream.range(0, 1 + random.nextInt(3))
                    .mapToObj(at -> Seeds.pick(random, parts))
                    .collect(Collectors.joining());
            String device = name.apply(0) + " device";
            Fields reading = Fields.EMPTY.with(name.apply(0) + " level", Num.of(2.5));
            Fields message = Fields.EMPTY
                    .with(device, new Value.Text("A"))
                    .with("time " + name.apply(0), Num.of(EIGHT))
                    .with(name.apply(0), reading);

            Fields row = rowsOf(JsonText.of(message)).get(0);

            assertThat(row.get(device).text()).as(yaml).isEqualTo("A");
            assertThat(row.value(row.size() - 1)).as(yaml).isEqualTo(Num.of(2.5));
        });
    }

    @Test
    void anEndlessStreamIsSampled() {
        byte[] line = "{\"ts\":1782892800,\"level\":1}\n".getBytes(StandardCharsets.UTF_8);
        InputStream endless = new InputStream() {
            private long position;

            @Override
            public int read() {
                return line[(int) (position++ % line.length)];
            }
        };
        assertThat(Init.config("<stdin>", endless, Ran.NOW).yaml()).contains("the first 50000 messages");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "|no messages",
                "time,level\n46216.3333,1|day numbers",
                "id,level\nA,1|no field holds a date",
                "time,level\nnoon,1|\"noon\""
            })
    void aSampleWithoutTimesIsRefusedWithItsCause(String sampleAndCause) {
        String[] parts = sampleAndCause.split("\\|");
        assertThatThrownBy(() -> init("in.csv", parts[0]))
                .isInstanceOf(UserError.class)
                .hasMessageContainingAll("in.csv", parts[1]);
    }
}
