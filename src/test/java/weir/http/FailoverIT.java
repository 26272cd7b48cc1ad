package weir.http;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.http.Meters.GUARDED;
import static weir.http.Meters.ask;
import static weir.testing.Rig.eventually;

import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import weir.testing.Endpoint;
import weir.testing.LocalService;
import weir.testing.Rig;
import weir.testing.Topic;
import weir.testing.WeirProcess;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

/** Whatever befalls an instance, an answer is right or it is a 503. */
class FailoverIT {
    private static final String UNGUARDED = GUARDED.replace("true", "false");

    @RegisterExtension
    final Rig rig = new Rig().variable("KAFKA_NUM_STREAM_THREADS", "1").variable("KAFKA_SESSION_TIMEOUT_MS", "6000");

    /** Returns whether there were figures. */
    private static boolean rightOrUnavailable(Endpoint instance, String query, Value expected) {
        HttpResponse<String> answer = ask(instance, "quarters", query);
        if (answer.statusCode() != 503
                && !((Fields) Described.json(answer.body())).get("rows").equals(expected)) {
            throw new IllegalStateException("a wrong answer: " + answer.statusCode() + " " + answer.body());
        }
        return answer.statusCode() == 200;
    }

    @Test
    void anInstanceIsPausedAndLaterKilledDuringAStreamOfQueries() {
        Topic in = rig.topic("in", 4);
        WeirProcess doomed = rig.serve(Meters.QUARTER_HOURS, "doomed");
        LocalService survivor = rig.start(Meters.QUARTER_HOURS, "survivor");
        eventually(() -> assertThat(survivor.service().addresses()).hasSize(2));
        in.send(Meters.lines());
        Meters.awaitShare(doomed);
        eventually(() -> assertThat(ask(doomed, "quarters", GUARDED).body())
                .contains(Meters.figures().text()));

        // While it is paused its partitions move on, and every meter gets a correction that it knows nothing of.
        doomed.signal("STOP");
        eventually(() -> assertThat(survivor.service().addresses()).hasSize(1));
        in.send(IntStream.range(0, Meters.COUNT)
                .mapToObj(meter -> Meters.line(meter, 0, meter + 1000.25))
                .collect(Collectors.joining()));
        Value corrected = new Value.Items(((Value.Items) Meters.figures())
                .items().stream()
                        .map(Fields.class::cast)
                        .<Value>map(row ->
                                row.with("kwh", Num.of(row.get("kwh").number().toDouble() + 1000)))
                        .toList());
        eventually(() -> assertThat(ask(survivor, "quarters", GUARDED).body()).contains(corrected.text()));

        AtomicBoolean over = new AtomicBoolean();
        AtomicInteger figures = new AtomicInteger();
        CompletableFuture<Void> stream = CompletableFuture.runAsync(
                () -> {
                    for (int turn = 0; !over.get(); turn++) {
                        figures.addAndGet(
                                rightOrUnavailable(survivor, turn % 2 == 0 ? GUARDED : UNGUARDED, corrected) ? 1 : 0);
                        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
                    }
                },
                work -> new Thread(work).start());
        try {
            doomed.signal("CONT");
            eventually(() ->
                    assertThat(rightOrUnavailable(doomed, UNGUARDED, corrected)).isTrue());
            eventually(() -> assertThat(
                            survivor.service().partitions("quarters").owners().values())
                    .contains(doomed.url().substring("http://".length())));

            doomed.kill();
            assertThat(rightOrUnavailable(survivor, UNGUARDED, corrected)).isFalse();
            int before = figures.get();
            eventually(() ->
                    assertThat(stream.isDone() || figures.get() > before + 5).isTrue());
        } finally {
            over.set(true);
        }
        stream.join();
    }
}
