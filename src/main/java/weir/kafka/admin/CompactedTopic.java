package weir.kafka.admin;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import weir.kafka.Waiting;
import weir.kafka.workarounds.Oversized;
import weir.message.Rejection;

/** Follows a topic that is a table, from its start. */
public final class CompactedTopic implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CompactedTopic.class);
    private static final Duration POLL = Duration.ofMillis(100);
    private static final long PATIENCE_MILLIS = 30_000;

    private final KafkaConsumer<byte[], byte[]> consumer;
    private final String topic;

    public CompactedTopic(ClientSettings clients, String topic) {
        consumer = clients.consumer();
        this.topic = topic;
    }

    /** Passes on each key and value up to where the topic ends now. A record without a key gets an empty one. */
    public void readToEnd(BiConsumer<byte[], byte @Nullable []> changes) {
        List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                .map(partition -> new TopicPartition(topic, partition.partition()))
                .toList();
        if (partitions.isEmpty()) {
            consumer.unsubscribe();
            throw Waiting.forTopic(topic);
        }
        if (!consumer.assignment().containsAll(partitions)) {
            consumer.assign(partitions);
        }
        Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
        // A log that has shrunk was re-created or truncated. To read an entry twice does no harm.
        ends.forEach((partition, end) -> {
            if (consumer.position(partition) > end) {
                consumer.seekToBeginning(List.of(partition));
            }
        });
        long heardAt = System.currentTimeMillis();
        while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
                Rejection oversized = Oversized.rejectionOf(record);
                if (oversized == null) {
                    changes.accept(record.key() == null ? new byte[0] : record.key(), record.value());
                } else {
                    String place = topic + " partition " + record.partition() + " offset " + record.offset();
                    LOG.warn("{} is left out: {}", place, oversized.detail());
                }
                heardAt = System.currentTimeMillis();
            }
            if (System.currentTimeMillis() - heardAt > PATIENCE_MILLIS) {
                throw new Waiting("the topic " + topic + " cannot be read to its end");
            }
        }
    }

    @Override
    public void close() {
        consumer.close();
    }
}
