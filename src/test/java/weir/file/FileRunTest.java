package weir.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.config.ConfigFile;
import weir.config.Purpose;
import weir.config.ServiceSettings;
import weir.file.print.Notes;
import weir.file.print.PrintFormat;
import weir.file.print.RowWriter;
import weir.plan.Pipeline;
import weir.testing.Configs;
import weir.time.Times;
import weir.value.UserError;

/** Single quotes stand for double ones, in the files and in the results. */
class FileRunTest {
    private static final String SUMS = """
            - name: sums
              input: {key: id, time: ts}
              window: {size: 10s, grace: 0s}
              aggregates: {total: sum(v)}
            """;
    private static final String BRIEFLY = "  output: {fields: [id, window_start, total], time_format: epoch_ms}\n";

    @TempDir
    Path folder;

    private final ByteArrayOutputStream rejects = new ByteArrayOutputStream();
    private final StringWriter said = new StringWriter();
    private PrintFormat format = PrintFormat.JSON;
    private boolean stream;
    private boolean envelopes;
    private String summary;

    @Test
    void printsEachWindowOnceByStartAndThenKey() throws IOException {
        assertThat(run(
                        SUMS + BRIEFLY,
                        "id,ts,v\nB,11,1\nB,1,2\nA,12,4\n",
                        "{'id':'A','ts':2,'v':8}\n{'id':'B','ts':3,'v':16}"))
                .containsExactly(
                        "{'id':'A','window_start':0,'total':8}",
                        "{'id':'B','window_start':0,'total':18}",
                        "{'id':'A','window_start':10000,'total':4}",
                        "{'id':'B','window_start':10000,'total':1}");
        assertThat(summary).isEqualTo("5 messages: 5 counted; 4 rows");
    }

    @Test
    void streamsRowsAndWithdrawalsAndSortsWhatIsLeft() throws IOException {
        stream = true;
        String small =
                "  output: {fields: [id, total], time_format: epoch_ms, filter: {field: total, op: lt, value: 9}}";
        assertThat(run(SUMS + small, "id,ts,v\nA,1,1\nA,11,2\nA,2,100\nB,5,3\n"))
                .containsExactly(
                        "{'id':'A','total':1}",
                        "{'id':'A','window_start':0,'window_end':10000,'withdrawn':true}",
                        "{'id':'B','total':3}",
                        "{'id':'A','total':2}");
    }

    @Test
    void streamsEpisodesUnderOneCsvHeaderAndKeepsATableAligned() throws IOException {
        stream = true;
        String alarms = """
                - name: alarms
                  input: {key: id, time: ts}
                  hold: 1m
                  window: {while: v > 80, grace: 0s}
                  compute: {s: window_seconds}
                  output: {fields: [id, window_start, window_end, open, s]}
                """;
        String readings = "id,ts,v\nA,1,90\nA,2,90\nA,1,0\nA,9,0\n";
        format = PrintFormat.CSV;
        assertThat(run(alarms, readings))
                .containsExactly(
                        "id,window_start,window_end,open,s,withdrawn",
                        "A,1970-01-01T00:00:01Z,,true,,",
                        "A,1970-01-01T00:00:01Z,,,,true",
                        "A,1970-01-01T00:00:02Z,1970-01-01T00:00:09Z,false,7,");
        format = PrintFormat.TABLE;
        assertThat(run(alarms, readings))
                .endsWith(
                        "id  window_start          window_end            open   s  withdrawn",
                        "--  --------------------  --------------------  -----  -  ---------",
                        "A   1970-01-01T00:00:02Z  1970-01-01T00:00:09Z  false  7");
    }

    @Test
    void keepsTheOrderOfArrivalAcrossBatches() throws IOException {
        List<String> lines = IntStream.range(0, 30_000)
                .mapToObj(number -> "{'id':'A','ts':1,'v':" + number + "}")
                .toList();
        String passing = "- {name: p, input: {key: id, time: ts}, output: {fields: v}}";
        assertThat(run(passing, String.join("\n", lines)))
                .isEqualTo(lines.stream()
                        .map(line -> line.replace("'id':'A','ts':1,", ""))
                        .toList());
    }

    @Test
    void itemsThatShareALineAndATimeKeepTheirOrder() throws IOException {
        String items = IntStream.range(0, 3)
                .mapToObj(number -> "{'ts':1,'v':" + number + "}")
                .collect(Collectors.joining(",", "[\n", "\n]"));
        String collecting = "- {name: p, input: {key: [], time: ts}, window: {size: 1m}, "
                + "aggregates: {all: collect(v), end: last(v)}, output: {fields: [all, end]}}";
        assertThat(run(collecting, items)).containsExactly("{'all':[0,1,2],'end':2}");
    }

    @Test
    void aRollUpRunsThePipelinesBelowIt() throws IOException {
        String minutes = """
                - name: minutes
                  input: {pipeline: sums}
                  window: {size: 1m}
                  aggregates: {total: max(total)}
                """;
        for (boolean live : new boolean[] {false, true}) {
            stream = live;
            assertThat(run(SUMS + minutes + BRIEFLY, "id,ts,v\nA,1,1\nA,11,2\nA,2,4\nA,61,8\n"))
                    .containsExactly(
                            "{'id':'A','window_start':0,'total':5}", "{'id':'A','window_start':60000,'total':8}");
        }
    }

    @Test
    void aRevisionIsNoDuplicateToARollUp() throws IOException {
        stream = true;
        String minutes = """
                - name: minutes
                  input: {pipeline: sums, duplicates: drop}
                  window: {size: 1m}
                  aggregates: {total: sum(total)}
                """;
        assertThat(run(SUMS + minutes + BRIEFLY, "id,ts,v\nA,1,1\nA,11,2\nA,2,4\n"))
                .containsExactly("{'id':'A','window_start':0,'total':7}");
    }

    @Test
    void aWindowOverAMergeIsRefusedForAFormThatIsExact() throws IOException {
        String config = """
                - name: latest
                  input: {key: id, time: ts}
                  merge: {within: 1h}
                  derive: {w: v * a}
                - {name: between, input: {pipeline: latest}}
                - name: hours
                  input: {pipeline: %s}
                  window: {size: 1h}
                  aggregates: {peak: max(w), mean: "avg(w, a)"}
                """;
        assertThatThrownBy(() -> config(config.formatted("between")))
                .hasMessageContaining("what the pipelines between them do");
        String message = catchThrowableOfType(UserError.class, () -> config(config.formatted("latest")))
                .getMessage();
        assertThat(message)
                .startsWith("config:8: ")
                .contains("order in which messages arrive")
                .hasLineCount(1);

        String form = "- " + message.substring(message.indexOf("{name: hours"));
        for (String rest : List.of("A,2,,5\nA,3,100,0.1\n", "A,3,100,0.1\nA,2,,5\n")) {
            assertThat(run(form, "id,ts,v,a\nA,1,10,1\n" + rest))
                    .singleElement()
                    .asString()
                    .contains("'peak':50");
        }
    }

    @Test
    void aLateRecordThatChangesNothingIsSuperseded() throws IOException {
        String latest = "- {name: latest, input: {key: id, time: ts}, merge: {}}\n";
        String messages = """
                {'id':'A','ts':20,'t':4}
                {'id':'A','ts':10,'t':1,'h':50}
                {'id':'A','ts':5,'t':0}
                [{'id':'A','ts':6,'t':0},{'id':'A','ts':7,'h':0}]
                [{'id':'A','ts':8,'t':0},{'id':'A','ts':21,'h':0}]
                """;
        run(latest, messages);
        assertThat(summary).isEqualTo("5 messages: 3 counted, 2 superseded; 3 rows");
        assertThat(rejects.size()).isZero();

        run("- {name: all, input: {key: id, time: ts}}\n- {name: latest, input: {pipeline: all}, merge: {}}", messages);
        assertThat(summary).isEqualTo("5 messages: 5 counted; 3 rows. Superseded in roll-ups: 4 rows");
    }

    @Test
    void tellsOfSpansThatAnotherValueReplaced() throws IOException {
        String spans = "- {name: spans, input: {key: id, time: ts, interval: 10s}%s}\n";
        String above = "- {name: above, input: {pipeline: spans}, window: {size: 1h}, aggregates: {v: sum(v)}}";
        String messages = "id,ts,v\nB,20,1\nA,10,2\nA,100,1\nA,10,2.0\nA,200,1\nA,10,3\nB,20,4\nB,20,4\n";
        for (String window : List.of("", ", window: {size: 1m, grace: 0s}, aggregates: {v: sum(v)}")) {
            for (boolean live : new boolean[] {false, true}) {
                stream = live;
                run(spans.formatted(window) + above, messages);
                assertThat(summary)
                        .endsWith(
                                ". 2 spans were replaced by another value, the earliest: [\"A\"] at 1970-01-01T00:00:10Z");
                run(spans.formatted(window).replace("10s", "10s, duplicates: drop"), messages);
                assertThat(summary).doesNotContain("replaced");
            }
        }
    }

    @Test
    void whatTheFilterRulesOutByItsKeyNeedNotBeReadable() throws IOException {
        envelopes = true;
        run(SUMS + "  filter: {field: $key, op: eq, value: data}", """
                {'key':'status','payload':'Online'}
                {'key':'status','payload':'1'}
                {'key':'data','payload':'Online'}
                """);
        assertThat(summary).startsWith("3 messages: 0 counted, 2 filtered, 1 rejected");
    }

    @Test
    void rowsWithoutAWindowRollUpAsPlainReadings() throws IOException {
        String config = """
                - name: latest
                  input: {key: id, time: ts}
                  output: {filter: {field: v, op: gt, value: 100}}
                - name: sums
                  input: {pipeline: latest}
                  filter: {field: v, op: lt, value: 8}
                  window: {size: 10s}
                  aggregates: {"*": collect(*)}
                  output: {time_format: epoch_ms}
                """;
        assertThat(run(config, "id,ts,v\nA,1,1\nA,1,1\nA,2,\nA,3,4\nA,4,8\n"))
                .singleElement()
                .asString()
                .contains("'window_end':10000", "'v':[1,1,4]")
                .doesNotContain("covered");
    }

    @Test
    void accountsForEveryMessage() throws IOException {
        String file = """
                {'id':'A','ts':1,'v':1}
                {'id':'A','ts':2,'v':'high'}

                {'id':'test','ts':3}
                [{'ts':4},{'ts':5},{'id':'A'}]
                {'id':
                """;
        run(SUMS + "  filter: {field: id, op: ne, value: test}", file);
        assertThat(summary)
                .isEqualTo("5 messages: 1 counted, 1 counted in part, 1 filtered, 2 rejected; 1 row. "
                        + "Rejections: 1 malformed, 1 no_key, 1 no_time, 1 bad_value");
        assertThat(lines(rejects))
                .map(line -> line.replaceAll("'detail':.*,'file'", "'file'"))
                .containsExactly(
                        "{'reason':'bad_value','file':'f0','line':2}",
                        "{'reason':'no_key','file':'f0','line':5}",
                        "{'reason':'no_time','file':'f0','line':5}",
                        "{'reason':'malformed','file':'f0','line':6}");
    }

    @Test
    void showsOnlyTheFirstRejectionsOfAReasonAndNamesUnseenFields() throws IOException {
        run(SUMS, "id,ts,vv\n" + ",1,1\n".repeat(10));
        assertThat(lines(rejects)).hasSize(10);
        assertThat(said.toString().lines())
                .hasSize(5)
                .startsWith("f0:2: no_key: the record has no id")
                .endsWith("no record has the field v; did you mean vv?");
    }

    @Test
    void aDoubtfulNumberIsRejectedOnlyWhereItIsRead() throws IOException {
        assertThat(run(SUMS + BRIEFLY, "id;ts;v;other\nA;1;2,5;1.200\nA;2;1.200;\n"))
                .containsExactly("{'id':'A','window_start':0,'total':2.5}");
        assertThat(said.toString().lines())
                .singleElement()
                .asString()
                .startsWith("f0:3: bad_value: v: \"1.200\" could be 1.200 or 1200");
    }

    @Test
    void aDoubtfulNumberEndsTheHoldAndSoDoesTheEmptyCellOfAnInvalidRow() throws IOException {
        String config = "- {name: p, input: {key: id, time: ts, invalid_when: q == 0}, hold: 1m, window: {size: 1h},"
                + " aggregates: {area: 'integral(v, 1s)'}, output: {fields: [area]}}";
        assertThat(run(config, "id;ts;v;q\nA;1;2,5;1\nA;2;1.200;1\nA;10;1;1\nA;11;;1\nA;12;;0\n"))
                .containsExactly("{'area':4.5}");
    }

    @Test
    void namesAStateThatRecordsHaveOnlyInAnotherCaseAndAMisspeltHeldField() throws IOException {
        run(
                "- {name: p, input: {key: id, time: ts}, hold: {default: 1m, on_change: [stat]}, window: {size: 1h}, aggregates:"
                        + " {a: 'duration(state, \"on\")', b: 'duration(state, \"off\")', c: 'duration(state, \"fault\")'}}",
                "id,ts,state\nA,1,ON\nA,2,OFF\nA,3,off\n");
        assertThat(said.toString().lines())
                .containsExactly(
                        "no record has the field stat; did you mean state?",
                        "no record has the state that duration(state, \"on\") times; did you mean \"ON\"?");
    }

    @Test
    void anEmptyCellOfAWideTableIsNoRecord() throws IOException {
        String wide = "- {name: p, input: {key: tag, time: ts, unpivot: {name: tag, value: v}}, "
                + "output: {fields: [tag, v]}}";
        assertThat(run(wide, "ts;a;b\n1;1,5;\n2;;2\n")).containsExactly("{'tag':'a','v':1.5}", "{'tag':'b','v':2}");
    }

    @Test
    void readsTheEnvelopesOfKcat() throws IOException {
        envelopes = true;
        String config = "- {name: p, input: {key: {k: $key, site: $header.site}, time: $timestamp}}";
        String file = """
                {'ts':1000,'key':'A','headers':['site','north'],'payload':'{\\'v\\':1}'}
                {'ts':2000,'key':'B','headers':{'site':'south'},'payload':{'v':2}}
                {'ts':3000,'key':'B','payload':null}
                {'ts':4000,'key':'B'}
                """;
        assertThat(run(config, file))
                .containsExactly(
                        "{'k':'A','site':'north','time':'1970-01-01T00:00:01Z','v':1}",
                        "{'k':'B','site':'south','time':'1970-01-01T00:00:02Z','v':2}");
        assertThat(summary).startsWith("4 messages: 2 counted, 1 rejected, 1 tombstone;");
    }

    @Test
    void aFileThatCannotBeReadEndsTheRunWithItsEarlierRejectsWritten() {
        assertThatThrownBy(() -> run(SUMS, "{'ts':1}", "id,when\nA,1\n"))
                .isInstanceOf(UserError.class)
                .hasMessageStartingWith("f1: ");
        assertThat(lines(rejects)).hasSize(1);
    }

    @Test
    void namesEveryMissingFileAndSparesWhatItReads() throws IOException {
        assertThatThrownBy(() -> InputFile.all(List.of(folder.resolve("gone"), folder)))
                .hasMessageContainingAll("gone: there is no such file", "this is a folder");
        Path input = Files.writeString(folder.resolve("input"), "kept");
        Path link = Files.createSymbolicLink(folder.resolve("link"), input);
        assertThatThrownBy(() -> RejectsFile.open(link, List.of(input))).hasMessageContaining("would overwrite");
        assertThat(input).hasContent("kept");
    }

    @Test
    void givesOthersTheMessagesAsJson() throws IOException {
        ServiceSettings config = config(SUMS);
        Pipeline pipeline = new Pipeline(config.pipeline("sums"), config.pipelines());
        List<String> messages = new ArrayList<>();
        new FileMessages(files("ID;TS;V\n007;1;2,5\n", "{'id':1}"), pipeline, false)
                .forEach(message -> messages.add(new String(message.bytes(), StandardCharsets.UTF_8)), messages::add);
        assertThat(messages).containsExactly("{\"id\":\"007\",\"ts\":\"1\",\"v\":2.5}", "{\"id\":1}");
    }

    @Test
    void drawsProgressOnlyOnATerminalAndOnceARunIsLong() {
        for (boolean terminal : new boolean[] {false, true}) {
            Notes notes = new Notes(new PrintWriter(said), terminal);
            notes.progress(1, 4, 10, Times.DAY);
            assertThat(said.toString()).isEmpty();
            notes.progress(2, 4, 2000, Times.DAY + 2 * Times.SECOND);
            notes.endProgress();
        }
        assertThat(said.toString()).contains(" 50%  2,000 messages").endsWith("\r\u001B[K");
    }

    @Test
    void theSummaryCountsFallbackTimes() throws IOException {
        run("  - {name: p, input: {key: id, time: ts, fallback_time: got}}", "id,ts,got\nA,1,2\nA,,3\nA,never,4\n");
        assertThat(summary).isEqualTo("3 messages: 3 counted; 2 records dated by fallback_time; 3 rows");
    }

    @Test
    void readsFilesInTheConfigsEncoding() throws IOException {
        String json = "{\"id\":\"\u00F6\",\"ts\":1}";
        assertThat(run("  - {name: p, input: {key: id, time: ts, encoding: latin1}}", json))
                .singleElement()
                .asString()
                .contains("\u00C3\u00B6");
    }

    private List<String> run(String pipelines, String... contents) throws IOException {
        ServiceSettings config = config(pipelines);
        FileRun.Job job = new FileRun.Job(
                config,
                config.pipelines().get(config.pipelines().size() - 1),
                files(contents),
                stream,
                envelopes,
                null);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Notes notes = new Notes(new PrintWriter(said), false);
        RunSummary summary = new RunSummary(notes, rejects);
        try (RowWriter rows = format.writer(out, stream)) {
            new FileRun(job, rows, summary, notes).run(() -> Times.DAY);
        }
        this.summary = summary.summary();
        return lines(out);
    }

    private static ServiceSettings config(String pipelines) {
        return ConfigFile.parse("config", Configs.withEarlyTimes("pipelines:\n" + pipelines), Map.of(), Purpose.RUN);
    }

    private List<InputFile> files(String... contents) throws IOException {
        List<InputFile> files = new ArrayList<>();
        for (String content : contents) {
            String name = "f" + files.size();
            files.add(new InputFile(name, Files.writeString(folder.resolve(name), content.replace('\'', '"'))));
        }
        return files;
    }

    private static List<String> lines(ByteArrayOutputStream out) {
        return out.toString(StandardCharsets.UTF_8).replace('"', '\'').lines().toList();
    }
}
