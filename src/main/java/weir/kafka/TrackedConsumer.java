package weir.kafka;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.streams.KafkaClientSupplier;

/**
 * A stream thread's consumer, which can tell its tasks whether they have read all there is. The last offset processed
 * cannot: a partition may end in transaction markers or aborted records, or begin where retention has cut it.
 */
final class TrackedConsumer extends KafkaConsumer<byte[], byte[]> {
    private static final Duration BRIEFLY = Duration.ofMillis(1);
    private static final ThreadLocal<TrackedConsumer> POLLING = new ThreadLocal<>();

    private final Map<TopicPartition, Long> delivered = new HashMap<>();
    private final PollLimit limit;

    /**
     * A static member that returns is handed its old partitions without a rebalance, though it may have been restarted
     * for an input that has more now.
     */
    private boolean owesRebalance;

    private boolean hurried;

    TrackedConsumer(Map<String, Object> config) {
        this(config, new PollLimit());
    }

    private TrackedConsumer(Map<String, Object> config, PollLimit limit) {
        super(config, new ByteArrayDeserializer(), limit);
        this.limit = limit;
        owesRebalance = config.get(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG) != null;
    }

    /** A thread has always polled before it is given a task. */
    static TrackedConsumer ofThisThread() {
        return Objects.requireNonNull(POLLING.get());
    }

    /** A task of this thread has work of its own, so the next poll does not wait long for input. */
    static void hurry() {
        TrackedConsumer consumer = POLLING.get();
        if (consumer != null) {
            consumer.hurried = true;
        }
    }

    @Override
    public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
        POLLING.set(this);
        limit.bytes = 0;
        ConsumerRecords<byte[], byte[]> records =
                super.poll(hurried && timeout.compareTo(BRIEFLY) > 0 ? BRIEFLY : timeout);
        hurried = false;
        if (owesRebalance && groupMetadata().generationId() > 0) {
            owesRebalance = false;
            enforceRebalance("a static member has started");
        }
        for (TopicPartition partition : records.partitions()) {
            List<ConsumerRecord<byte[], byte[]>> batch = records.records(partition);
            delivered.put(partition, batch.get(batch.size() - 1).offset());
        }
        return records.count() == 0 ? records : Bundle.bundle(records);
    }

    /** A task that starts reads again from its committed offset. */
    void forgetDeliveries(TopicPartition partition) {
        delivered.remove(partition);
    }

    boolean hasReached(TopicPartition partition, long lastProcessed, long end) {
        try {
            return lastProcessed + 1 >= end
                    || (delivered.getOrDefault(partition, -1L) <= lastProcessed
                            && assignment().contains(partition)
                            && position(partition, Duration.ZERO) >= end);
        } catch (TimeoutException e) {
            return false;
        }
    }

    /**
     * Ends a poll once it holds enough bytes. Fetch sizes count compressed bytes, so a run of large messages that pack
     * well would otherwise fill the heap. The consumer returns what it has and offers the refused record again.
     */
    private static final class PollLimit implements Deserializer<byte[]> {
        private static final int MOST_BYTES = 16 << 20;
        private static final SerializationException ENOUGH = new SerializationException("enough for one poll");

        private long bytes;

        @Override
        public byte[] deserialize(String topic, byte[] value) {
            if (bytes > MOST_BYTES) {
                throw ENOUGH;
            }
            bytes += value == null ? 0 : value.length;
            return value;
        }
    }

    static final class Supplier implements KafkaClientSupplier {
        @Override
        public Admin getAdmin(Map<String, Object> config) {
            return Admin.create(config);
        }

        @Override
        public Producer<byte[], byte[]> getProducer(Map<String, Object> config) {
            return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
        }

        @Override
        public KafkaConsumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
            return new TrackedConsumer(config);
        }

        @Override
        public KafkaConsumer<byte[], byte[]> getRestoreConsumer(Map<String, Object> config) {
            return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        }

        @Override
        public KafkaConsumer<byte[], byte[]> getGlobalConsumer(Map<String, Object> config) {
            return getRestoreConsumer(config);
        }
    }
}
