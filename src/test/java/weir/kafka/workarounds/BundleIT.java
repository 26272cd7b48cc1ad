package weir.kafka.workarounds;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Rig.eventually;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.testing.Rig;
import weir.testing.SharedBroker;

class BundleIT {
    private static final int SENT = 30_000;

    @RegisterExtension
    final Rig rig = new Rig();

    private ProbeApplication application;

    @Test
    void reachesTheProcessorAndACommitStopsAtTheFirstOneThatWaits() {
        String topic = rig.topic("in", 1).name();
        try (Producer<String, String> producer =
                SharedBroker.producer(Map.of("batch.size", 1 << 20, "linger.ms", 60_000))) {
            IntStream.range(0, 1200).forEach(n -> producer.send(new ProducerRecord<>(topic, "message")));
        }
        List<String> seen = new CopyOnWriteArrayList<>();
        application = new ProbeApplication(rig, Bundling::new, (context, record) -> {
            BundledRecords records =
                    Bundle.recordsOf(record, context.recordMetadata().orElseThrow());
            long first = records.offset(0);
            if (first == 0) {
                context.commit();
            } else if (seen.size() == 1) {
                eventually(() -> assertThat(application.committed()).isNotNegative());
                seen.add("committed " + application.committed());
            }
            seen.add(records.size() + " from " + first);
        });
        application.streams.start();

        eventually(() -> assertThat(seen)
                .containsExactly("1 from 0", "committed 1", "500 from 1", "500 from 501", "199 from 1001"));
    }

    /** Reading starts within a batch, and every tenth record has a header, every 700th is large, and some have no key or value. */
    @ParameterizedTest
    @ValueSource(strings = {"CreateTime", "LogAppendTime"})
    void recordsThatAPollLeavesRawAreThoseThatKafkaParses(String timestampType) {
        TopicPartition partition = new TopicPartition(rig.name("in"), 0);
        NewTopic topic =
                new NewTopic(partition.topic(), 1, (short) 1).configs(Map.of("message.timestamp.type", timestampType));
        SharedBroker.await(SharedBroker.admin().createTopics(List.of(topic)).all());
        try (Producer<String, String> producer = SharedBroker.producer(Map.of("linger.ms", 1000))) {
            for (int n = 0; n < SENT; n++) {
                List<Header> headers = n % 10 == 0 ? List.of(new RecordHeader("weir.raw", new byte[n % 7])) : List.of();
                String value = n % 13 == 0 ? null : (n + " ").repeat(n % 700 == 0 ? 2000 : n % 40);
                long time = System.currentTimeMillis() - n % 1000;
                producer.send(new ProducerRecord<>(topic.name(), 0, time, n % 3 == 0 ? null : "k" + n, value, headers));
            }
        }
        Map<String, Object> config = Map.of("bootstrap.servers", SharedBroker.address(), "max.poll.records", 777);
        KafkaConsumer<byte[], byte[]> plain =
                new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        List<ConsumerRecord<byte[], byte[]>> bundles = readToTheEnd(new Bundling(config), partition);

        List<String> bundled = new ArrayList<>();
        for (ConsumerRecord<byte[], byte[]> standIn : bundles) {
            BundledRecords records = bundleOf(standIn).open();
            assertThat(standIn.offset()).isEqualTo(records.get(0).offset());
            for (int at = 0; at < records.size(); at++) {
                ConsumerRecord<byte[], byte[]> record = records.get(at);
                bundled.add(describe(record));
                assertThat(records.offset(at)).isEqualTo(record.offset());
                assertThat(records.timestamp(at)).isEqualTo(record.timestamp());
                assertThat(records.tryRead(
                                at,
                                (bytes, from, to) ->
                                        Arrays.equals(Arrays.copyOfRange(bytes, from, to), record.value())))
                        .isEqualTo(record.value() != null);
            }
        }
        assertThat(bundled)
                .isEqualTo(readToTheEnd(plain, partition).stream()
                        .map(BundleIT::describe)
                        .toList());
        assertThat(RawRecords.in(bundleOf(bundles.get(0)).records().get(0)))
                .as("the record that was asked for")
                .isNull();
        assertThat(bundles)
                .filteredOn(standIn -> RawRecords.in(bundleOf(standIn).records().get(0)) != null)
                .hasSizeGreaterThan(20);
    }

    private static Bundle bundleOf(ConsumerRecord<byte[], byte[]> standIn) {
        return (Bundle) standIn.headers().toArray()[0];
    }

    private static List<ConsumerRecord<byte[], byte[]>> readToTheEnd(
            KafkaConsumer<byte[], byte[]> consumer, TopicPartition partition) {
        List<ConsumerRecord<byte[], byte[]>> all = new ArrayList<>();
        try (consumer) {
            consumer.assign(List.of(partition));
            consumer.seek(partition, 55);
            while (consumer.position(partition, Duration.ofMinutes(1)) < SENT) {
                consumer.poll(Duration.ofMillis(100)).forEach(all::add);
            }
        }
        return all;
    }

    private static String describe(ConsumerRecord<byte[], byte[]> record) {
        Object[] parts = {
            record.offset(),
            record.timestamp(),
            record.timestampType(),
            record.leaderEpoch(),
            record.key(),
            record.value(),
            record.headers().toArray()
        };
        return Arrays.deepToString(parts);
    }

    static final class Bundling extends StreamThreadConsumer {
        Bundling(Map<String, Object> config) {
            super(config);
        }

        @Override
        protected ConsumerRecords<byte[], byte[]> deliver(
                ConsumerRecords<byte[], byte[]> fetched, boolean metadataUpdated) {
            return new ConsumerRecords<>(
                    fetched.partitions().stream()
                            .collect(Collectors.toMap(
                                    partition -> partition,
                                    partition -> Bundle.standInsFor(fetched.records(partition)))),
                    fetched.nextOffsets());
        }

        @Override
        protected void onOutOfRange(TopicPartition partition) {}
    }
}
