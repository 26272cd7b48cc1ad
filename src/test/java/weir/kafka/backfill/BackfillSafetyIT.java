package weir.kafka.backfill;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import weir.backfill.Recomputation;
import weir.config.ConfigFile;
import weir.config.Purpose;
import weir.config.ServiceSettings;
import weir.plan.Pipeline;
import weir.testing.LocalService;
import weir.testing.MemoryStore;
import weir.testing.Messages;
import weir.testing.Rig;
import weir.testing.Rows;
import weir.testing.Topic;
import weir.testing.TopicView;
import weir.time.Interval;
import weir.time.Times;
import weir.value.UserError;

/** A backfill leaves no mixture and no stale row. These take the command's steps one by one, to act in between. */
class BackfillSafetyIT {
    @RegisterExtension
    final Rig rig = new Rig();

    private final class Command implements AutoCloseable {
        private final Backfill backfill;
        private final Pipeline pipeline;
        private final Recomputation results;

        Command(String yaml, long fromSecond, long toSecond) {
            ServiceSettings service = ConfigFile.load(rig.config(yaml), rig.environment("command"), Purpose.SERVE);
            Interval range = new Interval(fromSecond * Times.SECOND, toSecond * Times.SECOND);
            backfill = new Backfill(service, service.pipelines().get(0), range, (doing, done, total) -> {});
            pipeline = backfill.pipeline();
            results = new Recomputation(pipeline, range, new MemoryStore(), (row, shaped) -> {});
            backfill.begin(pipeline);
        }

        void installTopic() {
            backfill.readTopic(pipeline, results, new MemoryStore());
            results.finish("the topic");
            backfill.install(results);
        }

        void installFile(String lines) {
            lines.lines().forEach(line -> results.accept(pipeline.intake().read(Messages.of(0, line), Times.NEVER), 0));
            results.finish("the files");
            backfill.install(results);
        }

        @Override
        public void close() {
            backfill.close();
        }
    }

    private static String lines(int from, int to, IntFunction<String> line) {
        return IntStream.range(from, to).mapToObj(line).collect(Collectors.joining("\n"));
    }

    private static String reading(Object id, int second, int value) {
        return "{\"id\":\"%s\",\"ts\":%d,\"v\":%d}".formatted(id, second, value);
    }

    @Test
    void oneThatIsRefusedLeavesOneThatIsInstallingAlone() {
        String yaml = """
                pipelines:
                  - name: sums
                    input: {topic: @in, key: id, time: ts}
                    window: {size: 1m, grace: 0s}
                    aggregates: {total: sum(v)}
                    archive: {retention: 36500d}
                """;
        int series = 10_000;
        rig.topic("in", 2).send(lines(0, series, id -> reading(id, 1, 1)));
        LocalService service = rig.start(yaml);
        Rig.eventually(() -> assertThat(guardedTotal(service).body()).contains(":10000}"));

        Command first = rig.closing(new Command(yaml, 0, 60));
        CompletableFuture<Void> installing =
                CompletableFuture.runAsync(() -> first.installFile(lines(0, series, id -> reading(id, 1, 2))));
        Rig.eventually(() -> assertThat(service.metric("weir_rows_total")).isGreaterThan(series));
        CompletableFuture<Void> refused = CompletableFuture.runAsync(() -> {
            try (Command second = new Command(yaml, 600, 660)) {
                assertThatThrownBy(second::installTopic).isInstanceOf(UserError.class);
            }
        });

        Rig.eventually(() -> {
            HttpResponse<String> answer = guardedTotal(service);
            if (answer.statusCode() == 200 && !answer.body().contains(":20000}")) {
                throw new IllegalStateException("the guard passed " + answer.body());
            }
            assertThat(answer.statusCode()).isEqualTo(200);
        });
        installing.join();
        refused.join();
    }

    private static HttpResponse<String> guardedTotal(LocalService service) {
        return service.post(
                "/api/pipelines/sums/query",
                "{aggregates: sum(total), from: 1970-01-01T00:00:00Z, to: 1970-01-01T00:01:00Z, require_gap_free: true}");
    }

    @Test
    void forgottenRowsAreRevisedOrWithdrawnAndALateReadingIsNoDeadLetter() {
        String yaml = """
                pipelines:
                  - name: meters
                    input: {topic: @in, key: id, time: ts}
                    window: {size: 1s, grace: 0s, corrections: 1s}
                    forget: 4s
                    aggregates: {n: count(), used: increase(v)}
                    output: {topic: @out, time_format: epoch_ms}
                """;
        // So sparse that what is forgotten covers 100,000 windows that never had a row.
        String sparse = lines(0, 80, n -> reading("sparse", 10_000 + 5000 * n, n));
        Topic in = rig.topic("in", 1)
                .send(sparse)
                .send(String.join("\n", reading("A", 1, 10), reading("A", 5, 50), reading("A", 6, 60)));
        TopicView out = rig.view("out");
        LocalService service = rig.start(yaml);
        out.awaitMessages(83);
        Rig.eventually(() -> assertThat(service.metric("weir_active_series")).isZero());

        in.send(reading("A", 3, 30));
        TopicView letters = rig.deadLetters();
        letters.awaitMessages(1);
        try (Command hole = new Command(yaml, 2, 4)) {
            in.send(reading("A", 2, 20));
            hole.installTopic();
        }
        try (Command files = new Command(yaml, 10_000, 1_000_000)) {
            files.installFile(reading("sparse", 10_000, 0));
        }

        assertThat(Rows.table(out.lastRows(), "id n used"))
                .containsExactlyInAnyOrder("A 1 10", "A 1 10", "A 1 10", "A 0 10", "A 1 10", "A 1 0", "sparse 1 0");
        assertThat(letters.messages()).hasSize(1);
    }
}
