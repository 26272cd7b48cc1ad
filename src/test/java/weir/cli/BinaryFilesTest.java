package weir.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Binary.AVRO_READING;
import static weir.testing.Binary.PROTO_READING;
import static weir.testing.Binary.avro;
import static weir.testing.Binary.avroReading;
import static weir.testing.Binary.hex;
import static weir.testing.Binary.joined;
import static weir.testing.Binary.kcatLine;
import static weir.testing.Binary.prefix;
import static weir.testing.Binary.protoReading;
import static weir.testing.Binary.quoted;
import static weir.testing.Messages.utf8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.config.ConfigFile;
import weir.config.Purpose;
import weir.config.ServiceSettings;
import weir.file.FileRun;
import weir.file.InputFile;
import weir.file.RunSummary;
import weir.file.print.Notes;
import weir.file.print.PrintFormat;
import weir.file.print.RowWriter;
import weir.registry.RegistryClient;
import weir.registry.SchemaCheck;
import weir.testing.Binary;
import weir.testing.Configs;
import weir.testing.Harness;
import weir.testing.LocalRegistry;
import weir.testing.Messages;
import weir.testing.Rows;
import weir.time.Times;
import weir.value.Fields;

/** Each format through the commands that read files. */
class BinaryFilesTest {
    private static final String SUMS = "    window: {size: 1m}\n    aggregates: {total: sum(v), n: count(v)}\n";

    private record Result(List<Fields> rows, String said) {
        List<String> table() {
            return Rows.table(rows, "id total n");
        }
    }

    private final LocalRegistry registry = new LocalRegistry();

    @TempDir
    Path folder;

    @AfterEach
    void stop() {
        registry.close();
    }

    private Path file(String name, byte[]... parts) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.write(folder.resolve(name), joined(parts));
    }

    private Path config(String input, String rest) throws IOException {
        return file(
                "c.yaml",
                utf8("registry: {url: '" + registry.url() + "'}\npipelines:\n  - name: p\n    input: {" + input + "}\n"
                        + rest));
    }

    private Result run(Path config, Path input, boolean envelopes) {
        ServiceSettings settings = ConfigFile.load(config, Map.of(), Purpose.RUN);
        StringWriter said = new StringWriter();
        Notes notes = new Notes(new PrintWriter(said), false);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        FileRun.Job job = new FileRun.Job(
                settings, settings.pipelineOrLast(null), InputFile.all(List.of(input)), false, envelopes, null);
        try (RowWriter rows = PrintFormat.JSON.writer(out, false)) {
            new FileRun(job, rows, new RunSummary(notes, OutputStream.nullOutputStream()), notes)
                    .run(() -> Harness.START + Times.DAY);
        }
        return new Result(Messages.jsonLines(out.toString(StandardCharsets.UTF_8)), said.toString());
    }

    private Result runKcat(String input, byte[]... lines) throws IOException {
        return run(config(input, SUMS), file("in.jsonl", lines), true);
    }

    /** Standard output, and then standard error. */
    private static String command(Object... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Main.commandLine()
                .setOut(new PrintWriter(out, true))
                .setErr(new PrintWriter(err, true))
                .execute(Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
        return status == 0 ? out.toString() : "status " + status + ": " + err;
    }

    private static byte[] line(byte[]... payload) {
        return kcatLine(null, null, joined(payload));
    }

    @Test
    void olderAndNewerAvroWritersShareATopicInEveryFraming() throws IOException {
        String older = quoted("""
                {'type':'record','name':'Reading','fields':[{'name':'v','type':'int'},{'name':'id','type':'string'},{'name':'ts','type':'long'}]}""");
        int first = registry.nextId(200).register("meters-value", "AVRO", older);
        int second = registry.register("meters-value", "AVRO", AVRO_READING);
        registry.register(
                "Value", "AVRO", quoted("{'type':'record','name':'Value','fields':[{'name':'x','type':'long'}]}"));
        int third = registry.register(
                "meters-value",
                "AVRO",
                AVRO_READING.replace("]}", quoted(",{'name':'more','type':'Value'}]}")),
                "Value");
        UUID guid = LocalRegistry.guidOf(second);
        byte[] byGuid = ByteBuffer.allocate(17)
                .put((byte) 1)
                .putLong(guid.getMostSignificantBits())
                .putLong(guid.getLeastSignificantBits())
                .array();
        Result result = runKcat(
                "format: avro, key: id, time: ts, time_format: epoch_s",
                line(prefix(first), avro(older, "{'v':1,'id':'Küche','ts':1782864001}")),
                line(prefix(second), avroReading("Küche", 2, 20)),
                line(prefix(third), avroReading("Küche", 3, 300), hex("02")),
                line(byGuid, avroReading("Küche", 4, 4000)),
                kcatLine(null, byGuid, avroReading("Küche", 5, 50_000)),
                line(prefix(999), avroReading("Küche", 6, 1)),
                line(prefix(second), hex("7e")),
                line(utf8("{}")));
        assertThat(result.table()).containsExactly("Küche 54321 5");
        assertThat(result.said())
                .contains(
                        ":6: malformed: the registry does not know the schema 999",
                        ":7: malformed: the bytes do not fit",
                        ":8: malformed: neither a prefix");
    }

    @Test
    void protobufCountsAZeroThatIsNotOnTheWire() throws IOException {
        int id = registry.register(
                "meters-value", "PROTOBUF", PROTO_READING.replace("message R", "message Other {}\nmessage R"));
        int avro = registry.register("other", "AVRO", AVRO_READING);
        Result result = runKcat(
                "format: protobuf, key: id, time: ts",
                line(prefix(id), hex("0202"), protoReading("A", 1, 0)),
                kcatLine(null, joined(prefix(id), hex("0202")), protoReading("A", 2, 200)),
                line(prefix(id), hex("feffffff0f")),
                line(prefix(avro), avroReading("A", 3, 1)));
        assertThat(result.table()).containsExactly("A 200 2");
        assertThat(result.said()).contains("no valid message indexes", "is for Avro, and input.format is protobuf");
    }

    @Test
    void jsonBehindAPrefixNeedsNoRegistry() throws IOException {
        byte[] json = utf8(Messages.reading("Küche", 0, 1));
        Result result = runKcat(
                "key: id, time: ts",
                line(prefix(200), json),
                kcatLine(null, prefix(200), json),
                line(json),
                line(prefix(1), avroReading("A", 0, 1)));
        assertThat(result.table()).containsExactly("Küche 3 3");
        assertThat(result.said()).contains("if it is Avro or Protobuf, set input.format");
        assertThat(registry.requests()).isEmpty();
    }

    @Test
    void keysMayBeFramedInAnyFormatOrPlain() throws IOException {
        String record = quoted("{'type':'record','name':'K','fields':[{'name':'meter','type':'string'}]}");
        byte[] text = joined(prefix(registry.register("k", "AVRO", "\"string\"")), avro("\"string\"", "'A'"));
        byte[] avroKey = joined(prefix(registry.register("l", "AVRO", record)), avro(record, "{'meter':'A'}"));
        byte[] protoKey = joined(
                prefix(registry.register("m", "PROTOBUF", "message K { optional string meter = 1; }")),
                hex("00 0a0141"));
        byte[] value = utf8(Messages.reading("x", 0, 1));
        assertThat(runKcat("key: {id: $key}, time: ts", kcatLine(text, null, value), kcatLine(utf8("A"), null, value))
                        .table())
                .containsExactly("A 2 2");
        Result fields = runKcat(
                "key: {id: $key.meter}, time: ts",
                Stream.of(avroKey, protoKey, utf8("{\"meter\":\"A\"}"), joined(prefix(77), hex("0241")))
                        .map(key -> kcatLine(key, null, value))
                        .toArray(byte[][]::new));
        assertThat(fields.table()).containsExactly("A 3 3");
        assertThat(fields.said()).contains("malformed: the key: the registry does not know the schema 77");
    }

    @Test
    void aFaultInAnUnreadFieldDoesNotDependOnWhetherTheMessageIsSampled() throws IOException {
        file("r.avsc", utf8(AVRO_READING.replace("]}", quoted(",{'name':'note','type':'string'}]}"))));
        assertThat(runKcat(
                                "format: avro, schema: r.avsc, key: id, time: ts",
                                line(avroReading("A", 0, 1), hex("04c328")))
                        .table())
                .containsExactly("A 1 1");
    }

    @Test
    void bareMessagesAreReadByTheirFileAsEditorsSaveIt() throws IOException {
        file("plant/time.proto", utf8("syntax = 'proto3'; import public 'google/protobuf/timestamp.proto';"));
        String text = PROTO_READING.replace("google/protobuf/timestamp", "plant/time") + "message Other {}";
        file("plant/r.proto", hex("efbbbf"), utf8(text.replace("\n", "\r\n")));
        String input = "format: protobuf, schema: plant/r.proto, key: id, time: ts";
        Result result = runKcat(
                input + ", message: Reading",
                line(protoReading("A", 0, 300)),
                line(prefix(1), hex("00"), protoReading("A", 0, 1)));
        assertThat(result.table()).containsExactly("A 300 1");
        assertThat(result.said()).contains("leave out input.schema");
        assertThat(command("check", config(input, SUMS)))
                .contains("c.yaml:4: input.schema", "the choices are plant.Reading, plant.Other");
        assertThat(command("check", config(input.replace("ts", "tz") + ", message: plant.Reading", SUMS)))
                .contains("r.proto has no field tz; did you mean \"ts\"?");
    }

    @Test
    void aFilesContentTellsItsFormat() throws IOException {
        byte[] container = Binary.container(
                AVRO_READING, "deflate", List.of(List.of(avroReading("A", 0, 1), avroReading("A", 1, 2))));
        for (String format : List.of("json", "avro", "protobuf")) {
            Path config = config("format: " + format + ", key: id, time: ts", SUMS);
            assertThat(run(config, file("f", container), false).table()).containsExactly("A 3 2");
            assertThat(run(config, file("f", utf8(Messages.reading("A", 0, 3))), false)
                            .table())
                    .containsExactly("A 3 1");
            assertThat(run(config, file("f", utf8("Obj,id,ts,v\n,A,2026-07-01,3\n")), false)
                            .table())
                    .containsExactly("A 3 1");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            21.5      |       | 21.5
            ` -3 `    |       | -3
            21,5      | comma | 21.5
            1.234     | comma | 1234
            0042      |       | '0042'
            ON        |       | 'ON'
            true      |       | true
            "a b"     |       | 'a b'
            21.5 °C   |       | '21.5 °C'
            {"t":1}   |       | {'t':1}
            [unclosed |       | '[unclosed'
            """)
    void aTextIsOneValue(String payload, String mark, String expected) throws IOException {
        Path config = config("format: text, key: [], time: $timestamp, decimal_mark: " + mark, "");
        assertThat(run(config, file("f", line(utf8(payload + "\r\n"))), true)
                        .rows()
                        .get(0)
                        .get("value"))
                .isEqualTo(Messages.json(quoted(expected)));
    }

    @Test
    void aRunWaitsForARegistryThatIsDownAndSaysSo() throws IOException {
        int id = registry.register("meters-value", "AVRO", AVRO_READING);
        registry.intercept(call -> registry.requests().size() == 1 && LocalRegistry.reply(call, 503, "{}"));
        Result result = runKcat("format: avro, key: id, time: ts", line(prefix(id), avroReading("A", 0, 1)));
        assertThat(result.table()).containsExactly("A 1 1");
        assertThat(result.said()).contains("waiting up to 2 minutes for a schema: the registry at " + registry.url());
        registry.requireLogin("Bearer t");
        assertThat(command("run", folder.resolve("c.yaml"), folder.resolve("in.jsonl"), "--envelope"))
                .startsWith("status 1")
                .contains("asks for a login");
    }

    private byte[][] sample(LongFunction<byte[]> line) {
        return LongStream.range(0, 8).mapToObj(line).toArray(byte[][]::new);
    }

    private void assertInitWorks(String expected, boolean envelopes, Object... arguments) throws IOException {
        String yaml =
                command(Stream.concat(Stream.of("init"), Stream.of(arguments)).toArray());
        assertThat(yaml).contains(expected);
        Path config = file("made.yaml", utf8(yaml));
        assertThat(command("check", config)).isEmpty();
        Result result = run(config, (Path) arguments[0], envelopes);
        assertThat(result.rows()).isNotEmpty();
        assertThat(result.said()).isEmpty();
    }

    @Test
    void aMembersNameNeedsNoEnvelope() throws IOException {
        Path config =
                file("members.yaml", utf8("pipelines: [{name: p, input: {each: '*', key: {id: $member}, time: ts}}]"));
        Result result = run(config, file("members.jsonl", utf8("{\"A\":{\"ts\":1782892800,\"v\":1}}")), false);
        assertThat(result.rows()).hasSize(1);
        assertThat(result.said()).isEmpty();
    }

    @Test
    void initWritesAWorkingConfigForEachFormat() throws IOException {
        List<byte[]> records = List.of(sample(n -> avroReading("A", 10 * n, n % 3)));
        assertInitWorks(
                "format: avro", false, file("m.avro", Binary.container(AVRO_READING, "snappy", List.of(records))));

        int id = registry.register("meters-value", "PROTOBUF", PROTO_READING);
        Path framed = file("framed", sample(n -> line(prefix(id), hex("00"), protoReading("A", 10 * n, n % 3))));
        assertThat(command("init", framed)).contains("it names the schema 1; say where that is with --registry URL");
        assertInitWorks("format: protobuf", true, framed, "--registry", registry.url());

        Path bare = file("bare", sample(n -> line(avroReading("A", 10 * n, n % 3))));
        assertThat(command("init", bare)).contains("--schema");
        assertInitWorks("format: avro", true, bare, "--schema", file("r.avsc", utf8(AVRO_READING)));

        assertInitWorks(
                "avg(value)",
                true,
                file("text", sample(n -> kcatLine(utf8("home/" + n), null, utf8("2" + n % 3 + ".5")))));
    }

    @Test
    void theCheckHoldsPathsAgainstTheLatestSchema() throws IOException {
        registry.register("a-value", "AVRO", AVRO_READING.replace("]}", quoted(",{'name':'old','type':'int'}]}")));
        registry.register("a-value", "AVRO", AVRO_READING);
        registry.register(
                "b-value",
                "PROTOBUF",
                "message M { repeated I items = 1; map<string, I> by = 2; } message I { optional int32 power = 1; }");
        registry.register("b-key", "JSON", quoted("{'properties':{'meter':{}}}"));
        ServiceSettings settings = Configs.parse("""
                registry: {url: '%s'}
                pipelines:
                  - {name: a, input: {topic: a, format: avro, key: {d: id}, time: ts}, filter: {field: d, op: exists}, derive: {p: v * old + vv}}
                  - {name: b, input: {topic: b, format: protobuf, each: items, key: $key.metre, time: $timestamp}, derive: {p: power + by.x.powr}}
                  - {name: c, input: {topic: a, key: id, time: ts}}
                  - {name: e, input: {topic: b, format: protobuf, each: by.*, key: $member, time: $timestamp}, derive: {p: power + powers}}
                  - {name: f, input: {topic: a, format: avro, key: site, time: ts}, lookup: {table: t.csv, match: [id, meter], add: [site, price]}, derive: {p: v * price}}
                  - {name: d, input: {topic: new, format: avro, key: id, time: ts}}
                """.formatted(registry.url()));
        List<String> problems = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        new SchemaCheck(settings.pipelines(), problems::add, notes::add)
                .checkRegistry(new RegistryClient(settings.registry()));
        assertThat(problems)
                .containsExactly(
                        "a: the latest schema of a-value has no field vv; did you mean \"v\"?",
                        "b: the latest schema of b-value has no field by.x.powr; did you mean \"power\"?",
                        "b: the latest schema of b-key has no field $key.metre; did you mean \"meter\"?",
                        "c: the latest schema of a-value is for Avro; set input.format: avro",
                        "e: the latest schema of b-value has no field powers; did you mean \"power\"?",
                        "f: the latest schema of a-value has no field meter");
        assertThat(notes)
                .containsExactly(
                        "a: the latest schema of a-value has no field old, which only older writers send",
                        "d: the registry has no subject new-value, so the paths were not checked");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            format: avro, topic: t               | input.format: the messages need their schemas: add registry
            format: proto                        | is not one of json, text, avro, protobuf
            schema: r.avsc                       | input.schema: it describes bare binary messages
            format: protobuf, message: M         | input.message: it picks a message of the .proto file
            format: avro, schema: gone.avsc      | gone.avsc: there is no such file
            format: avro, schema: c.yaml         | c.yaml: it is no Avro schema
            """)
    void aWrongSettingIsNamed(String input, String expected) throws IOException {
        Path config = file("c.yaml", utf8("pipelines:\n  - name: p\n    input: {key: id, time: ts, " + input + "}\n"));
        assertThat(command("check", config)).startsWith("status 2").contains("c.yaml:3: ", expected);
    }
}
