package weir.kafka.workarounds;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Messages.reading;
import static weir.testing.Rig.eventually;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.record.internal.CompressionType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import weir.kafka.runtime.RecoveryIT;
import weir.kafka.workarounds.PackedBatch.Part;
import weir.testing.Messages;
import weir.testing.Rig;
import weir.testing.Rows;
import weir.testing.SharedBroker;
import weir.testing.Topic;
import weir.testing.WeirProcess;
import weir.value.Fields;
import weir.value.Value;

/** Small batches that inflate to more than the heap. These also hold what weir assumes of the consumer's internals. */
class BoundedConsumerIT {
    private static final Map<String, String> ROOMY = Map.of("max.message.bytes", "50000000");

    private static final int[] REPEATS = {0, 1, 20, 20, 20, 300, 900, 1100, 20, 5000, 20};

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void rejectsWhatInflatesBeyondTheHeapAndCountsItsNeighbours() throws IOException {
        Topic in = rig.topic("in", 1);
        Topic catalog = rig.topic("catalog", 1);
        new PackedBatch(CompressionType.GZIP)
                .message(reading("A", 1, 1))
                .zeros(Part.VALUE, 450_000_000)
                .message(reading("A", 2, 2))
                .sendTo(in);
        new PackedBatch(CompressionType.ZSTD)
                .zeros(Part.KEY, 2_000_000_000)
                .message(reading("A", 3, 4))
                .sendTo(in);
        PackedBatch many = new PackedBatch(CompressionType.ZSTD);
        for (int record = 0; record < 45; record++) {
            many.zeros(Part.HEADER, 10_000_000);
        }
        many.message(reading("A", 4, 8)).sendTo(in);
        for (Topic other : List.of(catalog, rig.topic("dead-letters", 1))) {
            new PackedBatch(CompressionType.ZSTD).zeros(Part.VALUE, 450_000_000).sendTo(other);
        }
        catalog.send("{\"sensor_id\":1,\"device_id\":1,\"input_label\":\"fuel\"}");
        rig.topic("levels", 1).send("{\"device_id\":1,\"sensor_name\":\"fuel\",\"ts\":1782864000,\"value\":10}");
        String config = RecoveryIT.SUMS + """
                  - name: tanks
                    input: {topic: @levels, key: [device_id, sensor_name], time: ts}
                    sensors: {catalog: {topic: @catalog}}
                    window: {size: 1m, grace: 0s}
                    output: {topic: @tanks}
                """;

        WeirProcess weir = rig.variable("WEIR_JAVA_OPTS", "-Xmx256m").serve(config);
        weir.awaitReady();
        rig.view("out").awaitRows("n total", "4 15");
        rig.view("tanks").awaitRows("value_avg", "10.0");
        Fields found = (Fields)
                Messages.json(weir.get("/api/dead-letters?reason=too_large").body());
        List<Fields> letters = ((Value.Items) found.get("letters"))
                .items().stream().map(Fields.class::cast).toList();
        assertThat(Rows.table(letters, "topic partition offset truncated"))
                .containsExactlyInAnyOrder(in.name() + " 0 1 true", in.name() + " 0 3 true");
        assertThat(weir.log()).contains(catalog.name() + " partition 0 offset 0 is left out");

        WeirProcess backfill = rig.run(
                "backfill",
                rig.config(config),
                "--pipeline",
                "sums",
                "--dry-run",
                "--from",
                "2026-07-01",
                "--to",
                "2026-07-02");
        assertThat(backfill.status()).isIn(0, 3);
        assertThat(backfill.output()).contains("\"total\":15");
    }

    /** Records of many sizes straddle the blocks in which a batch is inflated, and are looked at only after the last. */
    @ParameterizedTest
    @ValueSource(strings = {"gzip", "snappy", "lz4", "zstd"})
    void keepsKeysValuesAndHeadersWholeAcrossBlocks(String codec) {
        Topic topic = rig.topic("in", 1, ROOMY);
        List<String> sent = IntStream.range(0, 1500)
                .mapToObj(at -> (at + ",").repeat(REPEATS[at % REPEATS.length]))
                .toList();
        try (Producer<String, String> producer =
                SharedBroker.producer(Map.of("compression.type", codec, "batch.size", 8 << 20, "linger.ms", 10_000))) {
            for (int at = 0; at < sent.size(); at++) {
                ProducerRecord<String, String> record = topic.record(0, "key " + at, sent.get(at));
                if (at % 3 == 0) {
                    record.headers().add("at", Messages.utf8("header " + at));
                }
                producer.send(record);
            }
        }
        List<ConsumerRecord<byte[], byte[]>> all = new ArrayList<>();
        BoundedConsumer consumer = rig.closing(new BoundedConsumer(
                Map.of("bootstrap.servers", SharedBroker.address(), "auto.offset.reset", "earliest")));
        consumer.assign(List.of(new TopicPartition(topic.name(), 0)));
        eventually(() -> {
            consumer.poll(Duration.ofMillis(100)).forEach(all::add);
            assertThat(all.size()).isEqualTo(sent.size());
        });

        for (int at = 0; at < sent.size(); at++) {
            assertThat(all.get(at).key()).isEqualTo(Messages.utf8("key " + at));
            assertThat(all.get(at).value()).isEqualTo(Messages.utf8(sent.get(at)));
            if (at % 3 == 0) {
                assertThat(all.get(at).headers().lastHeader("at").value()).isEqualTo(Messages.utf8("header " + at));
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"GZIP", "SNAPPY", "LZ4", "ZSTD"})
    void givesEachRecordOnceAndNeverMuchAtATime(CompressionType codec) throws IOException {
        Topic topic = rig.topic("in", 1, ROOMY);
        PackedBatch batch = new PackedBatch(codec).message("first");
        for (Part part : Part.values()) {
            batch.zeros(part, 18 << 20).zeros(part, 9 << 20).zeros(part, 9 << 20);
        }
        batch.message("headers", 10_001).message("last", 10_000).sendTo(topic);

        List<ConsumerRecord<byte[], byte[]>> all = new ArrayList<>();
        try (BoundedConsumer consumer = new BoundedConsumer(
                Map.of("bootstrap.servers", SharedBroker.address(), "group.protocol", "consumer"))) {
            TopicPartition partition = new TopicPartition(topic.name(), 0);
            consumer.assign(List.of(partition));
            consumer.seek(partition, 0);
            eventually(() -> {
                List<ConsumerRecord<byte[], byte[]>> polled =
                        consumer.poll(Duration.ofSeconds(1)).records(partition);
                if (polled.size() > 5) {
                    throw new IllegalStateException("one poll has " + polled.size() + " records");
                }
                all.addAll(polled);
                assertThat(all).hasSize(12);
            });
            assertThat(all)
                    .extracting(ConsumerRecord::offset)
                    .isEqualTo(LongStream.range(0, 12).boxed().toList());
            assertThat(all)
                    .filteredOn(record -> Oversized.rejectionOf(record) != null)
                    .extracting(ConsumerRecord::offset)
                    .containsExactly(1L, 4L, 7L, 10L);
            assertThat(all.get(5).value()).hasSize(9 << 20);

            // Far into a batch, so that more than a poll's worth is passed over.
            consumer.seek(partition, 11);
            eventually(() -> assertThat(consumer.poll(Duration.ofSeconds(1)))
                    .extracting(ConsumerRecord::value)
                    .containsExactly(Messages.utf8("last")));
        }
    }
}
