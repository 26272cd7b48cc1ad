package weir.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.aggregate.Accumulators;
import weir.aggregate.Aggregates;
import weir.aggregate.SummaryTable;
import weir.config.ConfigFile;
import weir.config.Purpose;
import weir.config.ServiceSettings;
import weir.file.print.JsonWriter;
import weir.file.print.Notes;
import weir.file.print.Printer;
import weir.file.print.RowWriter;
import weir.message.ColumnReader;
import weir.message.Message;
import weir.plan.Pipeline;
import weir.testing.Seeds;
import weir.time.Times;
import weir.value.Num;
import weir.value.TreeBuilder;

/** A run that reads columns and combines them must be no different from one that takes each reading to the engine. */
class ColumnsTest {
    private static final long START = 1_735_689_600_000L;
    private static final long NOW = START * Times.MILLISECOND + Times.DAY;
    private static final String FIGURES =
            "{n: count(), c: count(v), sum: sum(v), avg: avg(v), min: min(v), max: max(v), deep: sum(p.w), top: max(x)}";
    private static final String ODD_VALUES =
            "null 0 0.0 -0.0 -0 1 1.0 -999 -999.0 1e3 1e999 NaN 9007199254740991 9007199254740993 "
                    + "123456789012345678901 0.30000000000000004 true \"7\" \"x\" \"\" [] {} {\"w\":2}";
    private static final String ODD_KEYS =
            "\"\" null 7 \"7\" 7.0 -7 -0 0 true \"\\u0061\" \"Ünit\" \"a-key-that-is-longer-than-two-words\" [] {}";
    private static final String ODD_TIMES =
            "null \"\" 5 \"2025-01-01T00:00:30Z\" \"2025-01-01 00:01:00\" 1735689601.5 \"1735689602\" 4102444800000 true";

    @TempDir
    Path folder;

    @Test
    void givesTheRowsRejectionsAndWarningsOfSingleReadings() {
        Seeds.repeat(12, random -> {
            String input = "key: %s, time: ts%s"
                    .formatted(
                            Seeds.pick(random, "id", "[id, p.site]"),
                            Seeds.pick(random, "", ", null_values: [-999]", ", decimal_mark: comma"));
            String window =
                    Seeds.pick(random, "size: 1m", "size: 10s", "size: 3m, every: 1m", "size: 1d, zone: Asia/Kolkata");
            String rest = "}, window: {%s}, aggregates: %s}".formatted(window, FIGURES);
            String end = Seeds.pick(random, "\n", "\r\n", "\r");
            int odd = Seeds.pick(random, 10, 200);
            String text = "{}" + end
                    + IntStream.range(0, 4000)
                            .mapToObj(n -> message(random, odd))
                            .collect(Collectors.joining(end));
            String inColumns = "{name: p, input: {" + input + rest;
            String singly = "{name: p, input: {invalid_when: v == 0.123, " + input + rest;
            assertThat(readerOf(inColumns)).isNotNull();
            assertThat(readerOf(singly)).isNull();
            assertThat(run(inColumns, text)).isEqualTo(run(singly, text));
        });
    }

    /** @param odd one part in so many is unusual */
    private static String message(Random random, int odd) {
        List<String> members = new ArrayList<>();
        members.add("\"id\":"
                + or(
                        random,
                        odd,
                        ODD_KEYS,
                        Seeds.pick(random, "\"d%d\"", "%d", "\"device-%d\"").formatted(random.nextInt(30))));
        members.add("\"ts\":" + or(random, odd, ODD_TIMES, Long.toString(START + random.nextInt(400_000))));
        String number = random.nextBoolean()
                ? Integer.toString(random.nextInt(99) - 9)
                : Double.toString(random.nextInt(9999) / 100.0);
        members.add(
                Seeds.pick(random, "\"v\":", "\"v\":", "\"x\": ", "\"other\":") + or(random, odd, ODD_VALUES, number));
        String inner = "{\"site\":" + or(random, odd, ODD_KEYS, "\"s\"") + ",\"w\":"
                + or(random, odd, ODD_VALUES, number) + "}";
        members.add("\"p\":" + or(random, odd, ODD_VALUES, inner));
        if (random.nextInt(odd) == 0) {
            members.add(Seeds.pick(random, "\"v\":5", "\"p\":{}", "\"id\":\"d1\""));
            Collections.shuffle(members, random);
            members.remove(random.nextInt(members.size()));
        }
        String json = "{" + String.join(",", members) + "}";
        return random.nextInt(odd) > 0
                ? json
                : Seeds.pick(random, "", " ", json + "}", "[" + json + "]", " " + json, json.substring(3));
    }

    private static String or(Random random, int odd, String unusual, String usual) {
        return random.nextInt(odd) == 0 ? Seeds.pick(random, unusual.split(" (?!00)")) : usual;
    }

    @Test
    void keepsIntegersExactPastWhatALongHolds() {
        Aggregates sum = pipelineOf(
                        "{name: p, input: {key: id, time: ts}, window: {size: 1m}, aggregates: {sum: sum(v)}}")
                .plan()
                .aggregates();
        SummaryTable table = new SummaryTable(sum);
        table.resize(1);
        IntStream.range(0, 3_000_000).forEach(n -> table.add(0, 0, Num.of(4_000_000_000_001L)));
        Accumulators window = new Accumulators(sum);
        table.move(0, 3_000_000, window);
        TreeBuilder row = new TreeBuilder();
        window.putResults(row, call -> true, withheld -> {});
        assertThat(row.build()).hasToString("{\"sum\":12000000000003000000}");
    }

    @Test
    void leavesMessagesAloneUntilEachFieldHasBeenSeen() {
        Pipeline pipeline =
                pipelineOf("{name: p, input: {key: id, time: ts}, window: {size: 1m}, aggregates: {sum: sum(v)}}");
        byte[] json = ("{\"id\":7,\"ts\":" + START + ",\"v\":1}").getBytes(StandardCharsets.UTF_8);
        ColumnReader reader = pipeline.intake().columnReader();
        assertThat(reader.newBatch(1, NOW).tryAdd(json, 0, json.length)).isFalse();
        pipeline.intake().read(Message.ofLine(0, 0, json), NOW);
        assertThat(reader.newBatch(1, NOW).tryAdd(json, 0, json.length)).isTrue();
    }

    @Test
    void seesAFieldThatOnlyHoldNamesHoweverLateItComes() {
        String line = "{\"id\":7,\"ts\":" + START + ",\"v\":1%s}\n";
        String said = run(
                "{name: p, input: {key: id, time: ts}, hold: {fields: {x: 5m}}, window: {size: 1m}, aggregates: {a: sum(v)}}",
                line.formatted("").repeat(30_000) + line.formatted(",\"x\":1").repeat(2));
        assertThat(said).contains("30002 counted").doesNotContain("no record has");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "input: {key: id, time: ts}, filter: {field: v, op: gt, value: 1}, window: {size: 1m}, aggregates: {a: sum(v)}",
                "input: {key: id, time: ts}, derive: {v: w * 2}, window: {size: 1m}, aggregates: {a: sum(v)}",
                "input: {key: id, time: ts}, hold: 5m, window: {size: 1m, fill: true}, aggregates: {a: sum(v)}",
                "input: {key: id, time: ts}, window: {size: 1m}, aggregates: {a: last(v)}",
                "input: {key: id, time: ts}, window: {size: 1m}, aggregates: {a: max(ts)}",
                "input: {key: id, time: ts}, window: {size: 1m}, aggregates: {a: 'sum(v[0])'}",
                "input: {key: id, time: ts, duplicates: drop}, window: {size: 1m}, aggregates: {a: sum(v)}",
                "input: {key: id, time: ts, zone: Europe/Berlin}, window: {size: 1m}, aggregates: {a: sum(v)}",
                "input: {key: id, time: ts, each: all}, window: {size: 1m}, aggregates: {a: sum(v)}",
                "input: {key: $key, time: ts}, window: {size: 1m}, aggregates: {a: sum(v)}"
            })
    void isNotForAPipelineThatDoesMore(String settings) {
        assertThat(readerOf("{name: p, " + settings + "}")).isNull();
    }

    private static ColumnReader readerOf(String pipeline) {
        return pipelineOf(pipeline).intake().columnReader();
    }

    private static Pipeline pipelineOf(String pipeline) {
        ServiceSettings config = config(pipeline);
        return new Pipeline(config.pipeline("p"), config.pipelines());
    }

    private static ServiceSettings config(String pipeline) {
        return ConfigFile.parse("config", "pipelines: [" + pipeline + "]", Map.of(), Purpose.RUN);
    }

    /** All that a user gets to see. */
    private String run(String pipeline, String text) {
        ServiceSettings config = config(pipeline);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream rejects = new ByteArrayOutputStream();
        StringWriter said = new StringWriter();
        Notes notes = new Notes(new PrintWriter(said), false);
        RunSummary summary = new RunSummary(notes, rejects);
        try (RowWriter rows = new JsonWriter(new Printer(out, "the rows"))) {
            List<InputFile> files = List.of(new InputFile("in", Files.writeString(folder.resolve("in"), text)));
            new FileRun(new FileRun.Job(config, config.pipeline("p"), files, false, false, null), rows, summary, notes)
                    .run(() -> NOW);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toString(StandardCharsets.UTF_8)
                + rejects.toString(StandardCharsets.UTF_8)
                + said
                + summary.summary();
    }
}
