package weir.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.lang.management.ManagementFactory;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import org.apache.commons.io.FileUtils;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import weir.testing.Endpoint;
import weir.testing.Rig;
import weir.testing.Rows;
import weir.testing.SharedBroker;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

/**
 * Times queries over a month of quarter hours, through HTTP, against {@code bin/weir serve} with a small heap. It checks
 * every answer. It is no part of the test suite: docs/queries.md has its command.
 */
final class QueryBenchmark {
    private static final int METERS = Integer.getInteger("meters", 1000);
    private static final int QUARTERS = 31 * 96;
    private static final long JULY = Times.of(Instant.parse("2020-07-01T00:00:00Z"));
    private static final String MONTH =
            "aggregates: [sum(kwh), max(quality), count()]\ngroup_by: meter\nfrom: 2020-07-01\nto: 2020-08-01\nrequire_gap_free: true\n";
    private static final String CONFIG = """
            kafka: {bootstrap.servers: "%s", state.dir: "%s"}
            http: {port: 0}
            pipelines:
              - name: meters
                input: {topic: readings, key: [meter], time: start, interval: 15m}
                archive: {retention: 36500d}
            """;

    private QueryBenchmark() {}

    public static void main(String[] arguments) throws Exception {
        SharedBroker.await(SharedBroker.admin()
                .createTopics(List.of(new NewTopic("readings", 4, (short) 1)))
                .all());
        double[] totals = produce();
        Path folder = Files.createTempDirectory("weir-query-benchmark");
        Path config = Files.writeString(
                folder.resolve("config.yaml"), CONFIG.formatted(SharedBroker.address(), folder.resolve("state")));
        ProcessBuilder serve = new ProcessBuilder("bin/weir", "serve", config.toString())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile());
        serve.environment().keySet().removeIf(name -> name.startsWith("KAFKA_") || name.equals("JAVA_TOOL_OPTIONS"));
        serve.environment().put("WEIR_JAVA_OPTS", "-Xmx256m");
        long began = System.nanoTime();
        Process process = serve.start();
        try {
            Rig.eventually(
                    () -> assertThat(Files.readString(folder.resolve("log"))).contains("listening on"));
            String url = Files.readString(folder.resolve("log")).replaceFirst("(?s).*listening on (\\S+).*", "$1");
            Endpoint service = () -> url;
            await().atMost(Duration.ofHours(1))
                    .pollInterval(Duration.ofSeconds(2))
                    .until(() -> {
                        if (!process.isAlive()) {
                            throw new IllegalStateException(Files.readString(folder.resolve("log")));
                        }
                        return service.metric("weir_rows_total") >= (double) METERS * QUARTERS
                                && service.post("/api/pipelines/meters/query", MONTH)
                                                .statusCode()
                                        == 200;
                    });
            System.out.printf("%,d rows archived in %.0f s%n", METERS * QUARTERS, (System.nanoTime() - began) / 1e9);
            time("all meters", service, 9, round -> -1, totals);
            time("one meter", service, 201, round -> round * 37 % METERS, totals);
        } finally {
            process.destroy();
            process.waitFor();
            FileUtils.deleteDirectory(folder.toFile());
        }
        System.exit(0);
    }

    /** In order of time, as meters report. Returns each meter's sum. */
    private static double[] produce() {
        double[] totals = new double[METERS];
        Random random = new Random(1);
        try (Producer<String, String> producer =
                SharedBroker.producer(Map.of("linger.ms", 50, "batch.size", 256 << 10))) {
            for (int quarter = 0; quarter < QUARTERS; quarter++) {
                String start = Times.iso(JULY + quarter * 15 * Times.MINUTE);
                for (int meter = 0; meter < METERS; meter++) {
                    double kwh = random.nextInt(10_000) / 1000.0;
                    totals[meter] += kwh;
                    String value = "{\"meter\":\"m" + meter + "\",\"start\":\"" + start + "\",\"kwh\":" + kwh
                            + ",\"quality\":" + (90 + random.nextInt(11)) + "}";
                    producer.send(new ProducerRecord<>("readings", "m" + meter, value));
                }
            }
        }
        return totals;
    }

    /** As many rounds again come first, to warm the service. A meter of -1 is all of them. */
    private static void time(String name, Endpoint service, int rounds, IntFunction<Integer> meters, double[] totals) {
        double[] millis = new double[rounds];
        for (int round = 0; round < 2 * rounds; round++) {
            int meter = meters.apply(round);
            String query = meter < 0 ? MONTH : MONTH + "filter: {field: meter, op: eq, value: m" + meter + "}";
            long before = System.nanoTime();
            HttpResponse<String> answer = service.post("/api/pipelines/meters/query", query);
            millis[round % rounds] = (System.nanoTime() - before) / 1e6;
            assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
            List<Value> rows = ((Value.Items) ((Fields) Described.json(answer.body())).get("rows")).items();
            assertThat(rows).hasSize(meter < 0 ? METERS : 1);
            for (Value row : rows) {
                Fields figures = (Fields) row;
                assertThat(figures.get("count")).isEqualTo(Num.of(QUARTERS));
                assertThat(Rows.alike(
                                figures.get("kwh"),
                                Num.of(totals[
                                        Integer.parseInt(
                                                figures.get("meter").text().substring(1))])))
                        .isTrue();
            }
        }
        Arrays.sort(millis);
        System.out.printf(
                "%s: median %.0f ms, slowest %.0f ms, of %d queries; load average %.1f%n",
                name,
                millis[rounds / 2],
                millis[rounds - 1],
                rounds,
                ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage());
    }
}
