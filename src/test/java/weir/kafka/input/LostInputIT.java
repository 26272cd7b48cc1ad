package weir.kafka.input;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Rig.eventually;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import weir.demo.EmbeddedBroker;
import weir.testing.Endpoint;
import weir.testing.LocalService;
import weir.testing.Rig;
import weir.testing.SharedBroker;
import weir.testing.Topic;
import weir.testing.TopicView;
import weir.testing.WeirProcess;
import weir.value.Fields;

/** Input that leaves its topic before it is read is reported, and what takes its offsets counts. */
class LostInputIT {
    private static final String CONFIG = """
            pipelines:
              - name: hours
                input: {topic: @in, key: id, time: ts}
                window: {size: 1h}
                aggregates: {n: count()}
                archive: {retention: 36500d}
                output: {topic: @out}
            """;
    private static final String DAYS = """
              - name: days
                input: {pipeline: hours}
                window: {size: 1d}
                aggregates: {n: sum(n)}
                archive: {retention: 36500d}
            """;
    private static final String ONLY_A = ", filter: {field: id, op: eq, value: A}";
    private static final Instant START = Instant.parse("2026-07-01T00:00:00Z");

    @RegisterExtension
    final Rig rig = new Rig();

    private static String minutes(String id, int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(minute -> "{\"id\":\"%s\",\"ts\":\"%s\"}\n".formatted(id, START.plusSeconds(60L * minute)))
                .collect(Collectors.joining());
    }

    /** The sum over those hours, or the reason for the refusal. */
    private static String guarded(Endpoint service, String pipeline, int from, int to, String filter) {
        Fields answer = service.query(
                pipeline,
                "{aggregates: {n: sum(n)}, from: '%s', to: '%s', require_gap_free: true%s}"
                        .formatted(START.plusSeconds(3600L * from), START.plusSeconds(3600L * to), filter));
        return answer.has("reason")
                ? answer.get("reason").text()
                : weir.value.Path.parse("rows[0].n").in(answer).text();
    }

    private static String guarded(Endpoint service, int from, int to) {
        return guarded(service, "hours", from, to, "");
    }

    @Test
    void reportsDeletedOffsetsAndRefusesTheirStretchUntilItIsBackfilled() {
        Topic in = rig.topic("in", 2).sendTo(0, minutes("A", 0, 70)).sendTo(1, minutes("B", 0, 180));
        TopicView out = rig.view("out");
        try (LocalService first = rig.start(CONFIG + DAYS)) {
            out.awaitRows("id n", "A 60", "B 60", "A 10", "B 60", "B 60");
        }
        in.sendTo(0, minutes("A", 70, 180)).deleteBefore(0, 110);
        // As an operator may, once retention has overtaken a group.
        SharedBroker.await(SharedBroker.admin()
                .alterConsumerGroupOffsets(
                        rig.name("hours"), Map.of(new TopicPartition(in.name(), 0), new OffsetAndMetadata(110)))
                .all());

        WeirProcess service = rig.serve(CONFIG + DAYS);
        out.awaitRows("id n", "A 60", "B 60", "A 20", "B 60", "A 60", "B 60");
        assertThat(rig.deadLetters().messages())
                .singleElement()
                .satisfies(letter -> assertThat(letter.headers())
                        .containsEntry("weir.reason", "lost")
                        .containsEntry("weir.partition", "0")
                        .containsEntry("weir.offset", "70")
                        .containsEntry("weir.detail", "offsets 70 to 109 were deleted before they were read"));
        assertThat(service.log()).contains("input is lost in " + in.name() + " partition 0: offsets 70 to 109");
        assertThat(service.metric("weir_rejections_total", "reason=\"lost\"")).isEqualTo(1);
        assertThat(service.metric("weir_input_lost_timestamp_seconds")).isGreaterThan(START.getEpochSecond());
        assertThat(List.of(guarded(service, 0, 1), guarded(service, 1, 2), guarded(service, 2, 3)))
                .containsExactly("120", "lost", "120");
        assertThat(guarded(service, "days", 0, 24, "")).isEqualTo("lost");

        assertThat(backfill(1, 2).log()).contains("no longer covers the range");
        assertThat(backfill(1, 2, rig.file("a.jsonl", minutes("A", 60, 120))).status())
                .isZero();
        assertThat(guarded(service, "hours", 0, 3, ONLY_A)).isEqualTo("180");
        assertThat(guarded(service, 0, 3))
                .as("nothing says that B had no part in it")
                .isEqualTo("lost");
        assertThat(backfill(1, 2, rig.file("b.jsonl", minutes("B", 60, 120))).status())
                .isZero();
        assertThat(guarded(service, 0, 3)).isEqualTo("360");
    }

    private WeirProcess backfill(int from, int to, Path... files) {
        Stream<Object> arguments = Stream.of(
                "backfill",
                rig.config(CONFIG),
                "--from",
                START.plusSeconds(3600L * from),
                "--to",
                START.plusSeconds(3600L * to));
        return rig.run(Stream.concat(arguments, Stream.of(files)).toArray());
    }

    @Test
    void compactionMarkersAndWhatWasDeletedBeforeTheFirstStartAreNoLoss() {
        Topic in = rig.topic(
                "in",
                2,
                Map.of("cleanup.policy", "compact,delete", "segment.ms", "1", "min.cleanable.dirty.ratio", "0"));
        in.send(List.of(in.record(0, "old", "gone"))).deleteBefore(0, 1);
        in.send(List.of(in.record(0, "a", minutes("A", 0, 1))));
        try (Producer<String, String> producer = SharedBroker.producer(Map.of("transactional.id", rig.id()))) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(in.record(1, "b", minutes("B", 0, 1)));
            producer.commitTransaction();
        }
        TopicView out = rig.view("out");
        try (LocalService first = rig.start(CONFIG)) {
            out.awaitRows("id n", "A 1", "B 1");
        }
        in.deleteBefore(1, 2).send(List.of(in.record(1, "b", minutes("B", 1, 2))));
        ConfigEntry eager = new ConfigEntry("log.cleaner.backoff.ms", "200");
        SharedBroker.await(SharedBroker.admin()
                .incrementalAlterConfigs(Map.of(
                        new ConfigResource(ConfigResource.Type.BROKER, ""),
                        List.of(new AlterConfigOp(eager, AlterConfigOp.OpType.SET))))
                .all());
        in.send(List.of(in.record(0, "a", minutes("A", 1, 2)))).send(List.of(in.record(0, "a", minutes("A", 2, 3))));
        eventually(() -> {
            in.send(List.of(in.record(0, "filler", null)));
            assertThat(rig.view("in").messages())
                    .filteredOn(message -> "a".equals(message.key()))
                    .hasSize(1);
        });

        LocalService second = rig.start(CONFIG);
        out.awaitRows("id n", "A 2", "B 2");
        assertThat(rig.deadLetters().messages()).isEmpty();
        assertThat(guarded(second, 0, 1)).isEqualTo("4");
    }

    @Test
    void countsAllOfATopicThatIsRecreatedLongerThanItWasAndKeepsTheRowsOfTheOldOne() {
        rig.topic("in", 2).sendTo(0, minutes("A", 0, 3)).sendTo(1, minutes("B", 0, 2));
        TopicView out = rig.view("out");
        LocalService service = rig.start(CONFIG);
        out.awaitRows("id n", "A 3", "B 2");
        SharedBroker.await(
                SharedBroker.admin().deleteTopics(List.of(rig.name("in"))).all());
        rig.topic("in", 2).sendTo(0, minutes("A", 3, 180)).sendTo(1, minutes("B", 2, 3));

        out.awaitRows("id n", "A 60", "B 3", "A 60", "A 60");
        assertThat(rig.deadLetters().awaitMessages(2))
                .allMatch(letter -> letter.header("detail").contains("re-created"))
                .extracting(letter -> letter.header("partition"))
                .containsExactlyInAnyOrder("0", "1");
        assertThat(List.of(guarded(service, 0, 1), guarded(service, "hours", 2, 3, ONLY_A)))
                .containsExactly("lost", "60");

        WeirProcess refused = backfill(0, 3);
        assertThat(refused.status()).as(refused.log()).isEqualTo(2);
        assertThat(backfill(1, 3).status()).isZero();
        out.awaitRows("id n", "A 60", "B 3", "A 60", "A 60");

        SharedBroker.await(
                SharedBroker.admin().deleteTopics(List.of(rig.name("in"))).all());
        rig.topic("in", 1);
        assertThat(rig.deadLetters().awaitMessages(4))
                .as("also for the partition that is no more")
                .hasSize(4);
    }

    /** A broker that returns with less of the log is what an unclean leader election amounts to. */
    @Test
    void countsWhatTakesTheOffsetsOfATruncatedLog(@TempDir Path folder) throws IOException {
        try (Rewindable broker = new Rewindable(folder, rig.name("in"))) {
            rig.variable("KAFKA_BOOTSTRAP_SERVERS", broker.address);
            broker.send(minutes("A", 0, 60));
            broker.keepCopy();
            broker.send(minutes("A", 60, 120));
            TopicView out = rig.closing(new TopicView(broker.address, rig.name("out")));
            try (LocalService first = rig.start(CONFIG)) {
                out.awaitRows("n", "60", "60");
            }

            broker.restartFromCopy();
            broker.send(minutes("A", 120, 240));
            try (LocalService second = rig.start(CONFIG)) {
                out.awaitRows("n", "60", "60", "60", "60");

                broker.restartFromCopy();
                broker.send(minutes("A", 240, 270));
                out.awaitRows("n", "60", "60", "60", "60", "30");
                assertThat(rig.closing(new TopicView(broker.address, rig.name("dead-letters")))
                                .messages())
                        .extracting(letter -> letter.header("reason") + " "
                                + letter.header("detail").split(" had", -1)[0])
                        .containsExactly(
                                "lost the log was truncated: offsets 60 to 119",
                                "lost the log was truncated: offsets 60 to 179");
                assertThat(List.of(guarded(second, 0, 1), guarded(second, 1, 2)))
                        .containsExactly("60", "lost");
                assertThat(backfill(2, 3).log()).contains("no longer covers the range");
            }
        }
    }

    /** A broker of its own, which can go back to an earlier copy of one partition. */
    private static final class Rewindable implements AutoCloseable {
        private final Path data;
        private final Path copy;
        private final String topic;
        private final String address;
        private EmbeddedBroker broker;

        Rewindable(Path folder, String topic) {
            data = folder.resolve("data");
            copy = folder.resolve("copy");
            this.topic = topic;
            broker = start(0);
            address = broker.address();
        }

        private EmbeddedBroker start(int port) {
            return new EmbeddedBroker(data, port, Map.of("num.partitions", "1"));
        }

        void send(String lines) {
            try (Producer<String, String> producer = SharedBroker.producer(Map.of("bootstrap.servers", address))) {
                lines.lines()
                        .map(line -> producer.send(new ProducerRecord<>(topic, line)))
                        .toList()
                        .forEach(SharedBroker::await);
            }
        }

        void keepCopy() throws IOException {
            broker.close();
            FileUtils.copyDirectory(data.resolve(topic + "-0").toFile(), copy.toFile());
            broker = start(Integer.parseInt(address.split(":", -1)[1]));
        }

        void restartFromCopy() throws IOException {
            broker.close();
            FileUtils.deleteDirectory(data.resolve(topic + "-0").toFile());
            FileUtils.copyDirectory(copy.toFile(), data.resolve(topic + "-0").toFile());
            broker = start(Integer.parseInt(address.split(":", -1)[1]));
        }

        @Override
        public void close() {
            broker.close();
        }
    }
}
