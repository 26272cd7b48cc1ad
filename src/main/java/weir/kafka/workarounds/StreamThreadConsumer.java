package weir.kafka.workarounds;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.InvalidOffsetException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.ClusterResource;
import org.apache.kafka.common.ClusterResourceListener;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * A stream thread's consumer, which that thread's tasks can reach. It tells its subclass of metadata updates and of
 * offsets out of range, and keeps the latter from Streams. Tested by StreamThreadConsumerIT.
 */
public abstract class StreamThreadConsumer extends BoundedConsumer {
    private static final Duration BRIEFLY = Duration.ofMillis(1);
    private static final ThreadLocal<StreamThreadConsumer> POLLING = new ThreadLocal<>();

    private final MetadataUpdates metadata;

    /**
     * A static member that returns is handed its old partitions without a rebalance, though it may have been restarted
     * for an input that has more now.
     */
    private boolean needsRebalance;

    private boolean hurried;

    protected StreamThreadConsumer(Map<String, Object> config) {
        this(config, new MetadataUpdates());
    }

    private StreamThreadConsumer(Map<String, Object> config, MetadataUpdates metadata) {
        super(config, metadata, true);
        this.metadata = metadata;
        needsRebalance = config.get(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG) != null;
    }

    /** Streams starts and runs a task on the thread that polls for it, and only after a poll. */
    public static StreamThreadConsumer ofThisThread() {
        return Objects.requireNonNull(POLLING.get());
    }

    /** The group's offsets in the partitions that this thread takes to be its own, as far as there are any. */
    static Map<TopicPartition, OffsetAndMetadata> committedForThisThread() {
        StreamThreadConsumer consumer = ofThisThread();
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>(consumer.committed(consumer.assignment()));
        offsets.values().removeIf(Objects::isNull);
        return offsets;
    }

    /** A task of this thread has work of its own, so the next poll does not wait long for input. */
    public static void hurry() {
        StreamThreadConsumer consumer = POLLING.get();
        if (consumer != null) {
            consumer.hurried = true;
        }
    }

    /**
     * Returns what Streams gets from a poll.
     *
     * @param metadataUpdated true no later than at the first fetch from a new leader or a re-created topic
     */
    protected abstract ConsumerRecords<byte[], byte[]> deliver(
            ConsumerRecords<byte[], byte[]> fetched, boolean metadataUpdated);

    protected abstract void onOutOfRange(TopicPartition partition);

    /**
     * Leaves the records from that one on for a task that is not running. Streams itself keeps a partition paused while its
     * task starts, so the task can still seek, and resumes it afterwards, whoever paused it.
     */
    protected final void leaveForTask(TopicPartition partition, ConsumerRecord<byte[], byte[]> first) {
        seek(partition, RawRecords.firstOffsetOf(first));
        pause(List.of(partition));
    }

    @Override
    public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
        POLLING.set(this);
        ConsumerRecords<byte[], byte[]> records = ConsumerRecords.empty();
        try {
            records = super.poll(hurried && timeout.compareTo(BRIEFLY) > 0 ? BRIEFLY : timeout);
        } catch (OffsetOutOfRangeException e) {
            e.partitions().forEach(this::onOutOfRange);
        }
        hurried = false;
        if (needsRebalance && groupMetadata().generationId() > 0) {
            needsRebalance = false;
            enforceRebalance("a static member has started");
        }
        return deliver(records, metadata.updated.getAndSet(false));
    }

    /** Streams asks before each commit, and would stop at any answer but an offset or a timeout. */
    @Override
    public long position(TopicPartition partition) {
        return position(partition, Duration.ZERO);
    }

    @Override
    public long position(TopicPartition partition, Duration timeout) {
        try {
            return super.position(partition, timeout);
        } catch (InvalidOffsetException e) {
            if (e instanceof OffsetOutOfRangeException) {
                e.partitions().forEach(this::onOutOfRange);
            }
            throw new TimeoutException(e);
        }
    }

    /** Kafka tells only its plug-ins of metadata updates, so the listener is the key deserializer. */
    private static final class MetadataUpdates extends ByteArrayDeserializer implements ClusterResourceListener {
        private final AtomicBoolean updated = new AtomicBoolean();

        @Override
        public void onUpdate(ClusterResource cluster) {
            updated.set(true);
        }
    }
}
