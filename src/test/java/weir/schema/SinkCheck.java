package weir.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Rig.eventually;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import weir.testing.Rig;
import weir.testing.SharedBroker;
import weir.testing.Topic;
import weir.testing.WeirProcess;

/**
 * With nothing but what {@code weir schema} prints, a real Connect worker fills real PostgreSQL tables, from JSON and from Avro.
 * Only {@code bin/sink-test} runs it.
 */
class SinkCheck {
    private static final Path JARS = Path.of("target", "sink").toAbsolutePath();
    private static final List<String> FORMATS = List.of("json", "avro");
    private static final List<String> PIPELINES = List.of("hours", "plain", "alarms");

    private static final String EACH_FORMAT = """
              - name: hours-%1$s
                input: {topic: @in, key: [id, phase], time: ts}
                window: {size: 1h}
                aggregates:
                  '"Verbrauch (kWh)"': sum(v)
                  order: count()
                  op: avg(t)
                  xmax: max(t)
                  t.at: time_of_max(t)
                  '"t.at"': last(state)
                  '"Zähler \\"a\\", b: ?"': collect(t)
                  ORDER: last(ok)
                  a_name_that_is_longer_than_the_sixty_three_bytes_that_postgres_takes: sum(t)
                output:
                  topic: @hours-%1$s
                  format: %1$s
                  zone: Asia/Kolkata
                  filter: {field: order, op: lt, value: 3}
                  rename: {id: meter, op: id, revision: op}
                  types: {'"t.at"': text, '"Zähler \\"a\\", b: ?"': json, ORDER: boolean}
              - name: plain-%1$s
                input: {topic: @in, key: id, time: ts}
                derive: {twice: t * 2}
                output: {topic: @plain-%1$s, format: %1$s, time_format: epoch_ms, fields: [time, twice]}
              - name: alarms-%1$s
                input: {topic: @alarms, key: id, time: ts}
                hold: 1h
                window: {while: t > 80, grace: 1s}
                aggregates: {peak: max(t), code: max(code)}
                output: {topic: @alarms-%1$s, format: %1$s}
            """;

    @RegisterExtension
    final Rig rig = new Rig();

    private Postgres database;

    @Test
    void theTablesFollowTheTopics() throws IOException {
        database = rig.closing(new Postgres());
        String yaml = "registry: {url: '" + startRegistry() + "'}\npipelines:\n"
                + FORMATS.stream().map(EACH_FORMAT::formatted).collect(Collectors.joining());
        Topic in = rig.topic("in", 1);
        Topic alarms = rig.topic("alarms", 1);
        rig.start(yaml).awaitReady();
        startWorker(rig.config(yaml));

        // The worker's clocks skip 02:00 on the first of these days, and repeat 00:00 and 01:00 UTC as 02:00 on the
        // second.
        in.send("""
                {"id":7,"ts":"2026-03-29T02:30:00.000001Z","v":9007199254740993,"t":0,"state":5,"ok":1}
                {"id":7,"phase":"","ts":"2025-10-26T00:30:00Z","v":0.5,"t":1.5,"state":"a\\u0000","ok":"maybe"}
                {"id":7,"phase":"","ts":"2025-10-26T01:30:00Z","v":1,"t":2}
                """);
        String hours =
                "SELECT meter, phase, window_start::timestamptz, \"order\", op, id FROM hours_%s ORDER BY window_start";
        awaitRows(
                hours,
                "7||2025-10-26 00:00:00+00|1|0|1.5",
                "7||2025-10-26 01:00:00+00|1|0|2",
                "7|(none)|2026-03-29 02:00:00+00|1|0|0");
        assertThat(database.execute("SELECT * FROM hours_json ORDER BY window_start"))
                .containsExactly(
                        "7||2025-10-26 00:00:00+00|2025-10-26 01:00:00+00|0||0.5|1|1.5|1.5|2025-10-26 00:30:00+00||[1.5]||1.5|{\"t.at\":\"a\\u0000\",\"ORDER\":\"maybe\"}",
                        "7||2025-10-26 01:00:00+00|2025-10-26 02:00:00+00|0||1|1|2|2|2025-10-26 01:30:00+00||[2]||2|",
                        "7|(none)|2026-03-29 02:00:00+00|2026-03-29 03:00:00+00|0||9007199254740993|1|0|0|2026-03-29 02:30:00.000001+00|5|[0]|t|0|");
        assertThat(database.execute("SELECT * FROM hours_avro WHERE phase = '(none)'"))
                .containsExactly(
                        "7|(none)|2026-03-29 02:00:00|2026-03-29 03:00:00|0||9.007199254740992e+15|1|0|0|2026-03-29 02:30:00.000001|5|[0]|t|0|{\"Verbrauch (kWh)\":9007199254740993}");

        // A revision, and two withdrawals.
        in.send("""
                {"id":7,"phase":"","ts":"2025-10-26T00:30:00Z","t":2.5}
                {"id":7,"phase":"","ts":"2025-10-26T01:31:00Z"}
                {"id":7,"phase":"","ts":"2025-10-26T01:32:00Z"}
                {"id":7,"ts":"2026-03-29T02:31:00Z"}
                {"id":7,"ts":"2026-03-29T02:32:00Z"}
                """);
        awaitRows(hours, "7||2025-10-26 00:00:00+00|2|1|2");
        awaitRows("SELECT id, twice::real FROM plain_%s WHERE twice > 1 ORDER BY _offset", "7|3", "7|4", "7|5");
        assertThat(database.execute("SELECT DISTINCT time FROM plain_json WHERE twice IN (3, 5)"))
                .containsExactly("1761438600000");
        assertThat(database.execute("SELECT DISTINCT time FROM plain_avro WHERE twice IN (0, 3, 5) ORDER BY 1"))
                .containsExactly("2025-10-26 00:30:00", "2026-03-29 02:30:00");

        followAnEpisode(alarms);
    }

    private void followAnEpisode(Topic alarms) throws IOException {
        long start = Instant.now().getEpochSecond() - 60;
        String reading = "{\"id\":\"%s\",\"ts\":%d,\"t\":%d,\"code\":%s}";
        String episodes =
                "SELECT extract(epoch FROM window_end - window_start)::int, open, peak::int FROM alarms_%s WHERE id = 'oven'";
        // As Base64, FAIL would be a number.
        alarms.send(reading.formatted("broken", start, 90, "\"FAIL\"")).send(reading.formatted("oven", start, 90, 1));
        awaitRows(episodes, "|t|90");
        alarms.send(reading.formatted("oven", start + 10, 95, 1)).send(reading.formatted("oven", start + 30, 20, 1));
        awaitRows(episodes, "30|f|95");
        assertThat(rig.view("alarms-json-sink-dead-letters")
                        .awaitMessages(1)
                        .get(0)
                        .value())
                .contains("FAIL");
        assertThat(database.execute("SELECT id FROM alarms_json")).containsExactly("oven");
        awaitRows("SELECT code, _rescued FROM alarms_avro WHERE id = 'broken'", "|{\"code\":\"FAIL\"}");
    }

    private void awaitRows(String query, String... rows) {
        for (String format : FORMATS) {
            eventually(() -> assertThat(database.execute(query.formatted(format)))
                    .as(format)
                    .containsExactly(rows));
        }
    }

    private String schema(Path config, String pipeline, String format) {
        WeirProcess command = rig.run("schema", config, "--pipeline", pipeline, "--format", format);
        assertThat(command.status()).as(command.log()).isZero();
        return command.output();
    }

    private void startWorker(Path config) throws IOException {
        // Of two lines for one property, the later counts.
        Path properties = rig.file(
                "worker.properties",
                Files.readString(Path.of("docker/database/worker.properties"))
                        + """
                bootstrap.servers=%s
                listeners=http://127.0.0.1:0
                plugin.path=%s
                plugin.discovery=only_scan
                offset.storage.file.filename=%s
                """.formatted(
                                SharedBroker.address(), JARS.resolve("plugins"), config.resolveSibling("offsets")));
        List<String> arguments = new ArrayList<>(List.of(
                "-Duser.timezone=Europe/Berlin",
                "-cp",
                JARS + "/worker/*",
                "org.apache.kafka.connect.cli.ConnectStandalone",
                properties.toString()));
        for (String format : FORMATS) {
            for (String kind : PIPELINES) {
                String pipeline = kind + "-" + format;
                database.execute(schema(config, pipeline, "sql"));
                arguments.add(rig.file(pipeline + ".json", schema(config, pipeline, "connect"))
                        .toString());
            }
        }
        java(
                "worker",
                arguments,
                Map.of("DATABASE_URL", database.url(), "DATABASE_USER", Postgres.USER, "DATABASE_PASSWORD", "unused"));
    }

    private String startRegistry() throws IOException {
        int port = Postgres.freePort();
        java(
                "registry",
                List.of(
                        "-Dquarkus.http.host=127.0.0.1",
                        "-Dquarkus.http.port=" + port,
                        "-Dquarkus.oidc.tenant-enabled=false",
                        "-jar",
                        System.getProperty("weir.peers") + "/registry/target/registry-0-runner.jar"),
                Map.of());
        return "http://127.0.0.1:" + port + "/apis/ccompat/v6";
    }

    /** Its log is in target/sink. */
    private void java(String name, List<String> arguments, Map<String, String> variables) throws IOException {
        List<String> command = new ArrayList<>(
                List.of(System.getProperty("java.home") + "/bin/java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(JARS.resolve(name + ".log").toFile());
        builder.environment().putAll(variables);
        Process process = builder.start();
        rig.closing(() -> process.destroyForcibly().waitFor());
    }
}
