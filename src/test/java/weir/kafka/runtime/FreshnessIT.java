package weir.kafka.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static weir.testing.Rig.eventually;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import weir.kafka.task.HeapCluster;
import weir.store.Store;
import weir.testing.Endpoint;
import weir.testing.LocalService;
import weir.testing.Messages;
import weir.testing.Rig;
import weir.testing.SharedBroker;
import weir.testing.Topic;
import weir.testing.TopicView;
import weir.testing.WeirProcess;
import weir.value.Fields;
import weir.value.SeriesKey;
import weir.value.Value;

/** What an answer says about its own age is true, and no key or clock holds the others up. */
class FreshnessIT {
    private static final String HOURS = """
            pipelines:
              - name: hours
                input: {topic: @in, key: id, time: ts}
                window: {size: 1h}
                aggregates: {total: sum(v)}
                archive: {retention: 36500d}
              - name: days
                input: {pipeline: hours}
                window: {size: 1d}
                aggregates: {total: sum(total)}
                archive: {retention: 36500d}
            """;
    private static final String TOTAL = "{aggregates: {total: sum(total)}%s}";
    private static final String GUARDED =
            ", from: '2026-07-01T00:00:00Z', to: '2026-07-01T01:00:00Z', require_gap_free: true";

    @RegisterExtension
    final Rig rig = new Rig();

    private static String reading(String id, int value) {
        return "{\"id\":\"%s\",\"ts\":\"2026-07-01T00:10:00Z\",\"v\":%d}".formatted(id, value);
    }

    private static Instant asOf(Fields answer) {
        return answer.get("as_of").isNull()
                ? Instant.MIN
                : Instant.parse(answer.get("as_of").text());
    }

    /** Asks, as the manual says, until the answer is of a later time than now. */
    private static String totalFromNow(Endpoint service, String pipeline, String more) {
        Instant now = Instant.now();
        AtomicReference<Fields> answer = new AtomicReference<>();
        eventually(() -> {
            answer.set(service.query(pipeline, TOTAL.formatted(more)));
            assertThat(asOf(answer.get())).isAfter(now);
        });
        return weir.value.Path.parse("rows[0].total").in(answer.get()).text();
    }

    @Test
    void anAnswerHoldsEveryLateReadingFromBeforeItsTime() {
        Topic in = rig.topic("in", 2);
        LocalService service = rig.start(HOURS);
        for (int sent = 1; sent <= 2; sent++) {
            in.send(reading("A", 1));
            assertThat(totalFromNow(service, sent == 1 ? "days" : "hours", "")).isEqualTo(Integer.toString(sent));
        }
    }

    @Test
    void aDeviceThatNeverPausesHoldsBackOnlyTheAnswersAboutItself() {
        Topic in = rig.topic("in", 1).send(reading("calm", 5));
        LocalService service = rig.start(HOURS);
        Instant began = Instant.now();
        eventually(() -> {
            in.send(reading("stuck", 1));
            Fields calm = service.query("hours", TOTAL.formatted(", filter: {field: id, op: eq, value: calm}"));
            assertThat(asOf(calm)).isAfter(began.plusSeconds(6));
            assertThat(asOf(service.query("hours", TOTAL.formatted(""))))
                    .isBefore(asOf(calm).minusSeconds(2));
        });
    }

    @Test
    void anOpenTransactionShowsAsLagAndStopsTheGuard() {
        Topic in = rig.topic("in", 1).send(reading("A", 1));
        LocalService service = rig.start(HOURS);
        assertThat(totalFromNow(service, "hours", GUARDED)).isEqualTo("1");
        try (Producer<String, String> producer = SharedBroker.producer(Map.of("transactional.id", rig.id()))) {
            producer.initTransactions();
            producer.beginTransaction();
            SharedBroker.await(producer.send(in.record(0, null, reading("A", 10))));
            in.send(reading("A", 100));
            Instant sent = Instant.now();
            eventually(() ->
                    assertThat(service.metric("weir_lag_seconds", "\"hours\"")).isGreaterThan(6));
            assertThat(service.metric("weir_lag_messages", "\"hours\"")).isEqualTo(2);
            assertThat(asOf(service.query("hours", TOTAL.formatted("")))).isBefore(sent);
            assertThat(service.post("/api/pipelines/hours/query", TOTAL.formatted(GUARDED))
                            .statusCode())
                    .isEqualTo(503);
            producer.abortTransaction();
        }
        assertThat(totalFromNow(service, "hours", GUARDED)).isEqualTo("101");
    }

    @Test
    void aKeyWithMillionsOfRowsToSendLetsTheOthersGoOn() {
        Topic in = rig.topic("in", 1)
                .send(IntStream.range(0, 365)
                        .mapToObj(day ->
                                "{\"id\":\"busy\",\"ts\":%d,\"v\":1}\n".formatted(1_700_000_000L + day * 86_400L))
                        .collect(Collectors.joining()));
        LocalService service =
                rig.variable("KAFKA_TRANSACTION_TIMEOUT_MS", "10000").start("""
                pipelines:
                  - name: seconds
                    input: {topic: @in, key: id, time: ts}
                    hold: 1d
                    window: {size: 1s}
                    aggregates: {mean: time_avg(v)}
                    output: {topic: @out, filter: {field: id, op: eq, value: other}}
                """);
        in.send("{\"id\":\"other\",\"ts\":%d,\"v\":7}".formatted(System.currentTimeMillis()));
        assertThat(rig.view("out").awaitMessages(3).get(2).row().get("mean").text())
                .isEqualTo("7.0");
        service.awaitReady();
        assertThat(service.metric("weir_lag_seconds"))
                .as("the rows that are still to come")
                .isGreaterThan(2);
    }

    @Test
    void aLargeValueIsReadFromOneCommit() {
        Topic in = rig.topic("in", 1, Map.of("max.message.bytes", "9000000"));
        rig.topic("out", 1, Map.of("max.message.bytes", "9000000"));
        LocalService service = rig.start("""
                pipelines:
                  - name: latest
                    input: {topic: @in, key: id, time: ts}
                    merge: {fields: [v]}
                    output: {topic: @out}
                """);
        TopicView out = rig.view("out");
        Consumer<Integer> write = round -> {
            in.send("{\"id\":1,\"ts\":%d,\"v\":\"%s\"}"
                    .formatted(1_700_000_000 + round, round.toString().repeat(1_200_000)));
            out.awaitMessages(round);
            awaitCommit(service);
        };
        write.accept(1);
        // Between any two reads of the store, for the first few, the value is replaced and committed.
        AtomicInteger steps = new AtomicInteger();
        Partitions.Pacer interrupted = new Partitions.Pacer() {
            @Override
            public void step() {
                int step = steps.incrementAndGet();
                if (step >= 4 && step <= 8) {
                    write.accept(step - 2);
                }
            }

            @Override
            public void rest() {}
        };
        Store store = service.service().partitions("latest").stateStore(0, interrupted);
        byte[] head = store.first(new byte[] {'H'}, new byte[] {'I'}, 1).get(0).value();
        String digits = new String(head, StandardCharsets.ISO_8859_1).substring(1000, head.length - 1000);
        assertThat(steps.get()).isGreaterThan(5);
        assertThat(digits.chars().distinct().count()).isOne();
    }

    /** Waits until the store shows all that has been sent. */
    private static void awaitCommit(Endpoint service) {
        Instant now = Instant.now();
        eventually(() -> assertThat(asOf((Fields) Messages.json(
                        service.get("/api/pipelines/latest/latest?id=none").body())))
                .isAfter(now));
    }

    @Test
    void anInstanceWhoseClockIsBehindStopsNoExpiryOnTheOthers() throws IOException {
        Optional<Path> library;
        try (Stream<Path> found =
                Files.find(Path.of("/usr/lib"), 3, (file, about) -> file.endsWith("libfaketimeMT.so.1"))) {
            library = found.findAny();
        }
        assumeTrue(library.isPresent(), "this needs libfaketime");
        String config = """
                pipelines:
                  - name: sums
                    input: {topic: @in, key: id, time: ts}
                    window: {size: 1m, grace: 0s, corrections: 2s}
                    aggregates: {total: sum(v)}
                    output: {topic: @out}
                """;
        Topic in = rig.topic("in", 2);
        rig.variable("KAFKA_ACCEPTABLE_RECOVERY_LAG", "1000000000").variable("KAFKA_NUM_STREAM_THREADS", "1");
        LocalService right = rig.start(config, "right");
        WeirProcess slow = rig.variable("LD_PRELOAD", library.get().toString())
                .variable("FAKETIME", "-1800")
                .variable("FAKETIME_DONT_FAKE_MONOTONIC", "1")
                .variable("FAKETIME_FORCE_MONOTONIC_FIX", "0")
                .serve(config, "slow");
        eventually(() -> assertThat(slow.get("/health/ready").statusCode() == 200
                        && right.service().partitions("sums").isHere(0)
                                != right.service().partitions("sums").isHere(1))
                .isTrue());

        String id = Stream.of("A", "B", "C", "D", "E", "F")
                .filter(one -> right.service()
                        .partitions("sums")
                        .isHere(HeapCluster.partitionOf(SeriesKey.of(new Value.Text(one)))))
                .findFirst()
                .orElseThrow();
        // Each probe goes to a window of its own, since one that is accepted keeps its window for longer.
        IntFunction<String> inMinute =
                minute -> "{\"id\":\"%s\",\"ts\":%d}\n".formatted(id, 1_700_000_000 + 60 * minute);
        in.send(id, IntStream.range(0, 1000).mapToObj(inMinute).collect(Collectors.joining()));
        AtomicInteger probes = new AtomicInteger();
        TopicView letters = rig.deadLetters();
        eventually(() -> {
            in.send(id, inMinute.apply(probes.getAndIncrement()));
            assertThat(letters.messages())
                    .extracting(letter -> letter.header("reason"))
                    .contains("too_late");
        });
    }
}
