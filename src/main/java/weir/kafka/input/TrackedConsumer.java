package weir.kafka.input;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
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
import weir.kafka.workarounds.BoundedConsumer;

/** A stream thread's consumer. It delivers records in {@code Bundle}s, and only those that their {@link InputCursor} passes. */
public final class TrackedConsumer extends BoundedConsumer {
    private static final Duration BRIEFLY = Duration.ofMillis(1);
    private static final ThreadLocal<TrackedConsumer> POLLING = new ThreadLocal<>();

    private final Map<TopicPartition, InputCursor> cursors = new ConcurrentHashMap<>();
    private final MetadataUpdates metadata;

    /**
     * A static member that returns is handed its old partitions without a rebalance, though it may have been restarted
     * for an input that has more now.
     */
    private boolean owesRebalance;

    private boolean hurried;

    public TrackedConsumer(Map<String, Object> config) {
        this(config, new MetadataUpdates());
    }

    private TrackedConsumer(Map<String, Object> config, MetadataUpdates metadata) {
        super(config, metadata);
        this.metadata = metadata;
        owesRebalance = config.get(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG) != null;
    }

    /** A thread has always polled before it is given a task. */
    static TrackedConsumer ofThisThread() {
        return Objects.requireNonNull(POLLING.get());
    }

    /** A task of this thread has work of its own, so the next poll does not wait long for input. */
    public static void hurry() {
        TrackedConsumer consumer = POLLING.get();
        if (consumer != null) {
            consumer.hurried = true;
        }
    }

    @Override
    public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
        POLLING.set(this);
        ConsumerRecords<byte[], byte[]> records = fetch(hurried && timeout.compareTo(BRIEFLY) > 0 ? BRIEFLY : timeout);
        hurried = false;
        if (owesRebalance && groupMetadata().generationId() > 0) {
            owesRebalance = false;
            enforceRebalance("a static member has started");
        }
        return deliver(records, metadata.updated.getAndSet(false));
    }

    private ConsumerRecords<byte[], byte[]> fetch(Duration timeout) {
        try {
            return super.poll(timeout);
        } catch (OffsetOutOfRangeException e) {
            holdOrReset(e);
            return ConsumerRecords.empty();
        }
    }

    /** A partition whose task has not started is moved again when it does. */
    private void holdOrReset(OffsetOutOfRangeException failure) {
        for (TopicPartition partition : failure.partitions()) {
            InputCursor cursor = cursors.get(partition);
            if (cursor != null) {
                cursor.hold();
            } else if (assignment().contains(partition)) {
                seekToBeginning(List.of(partition));
            }
        }
    }

    /** @param logsMayHaveChanged then only what has just been verified is delivered, and all else is fetched again */
    private ConsumerRecords<byte[], byte[]> deliver(
            ConsumerRecords<byte[], byte[]> fetched, boolean logsMayHaveChanged) {
        Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> bundles = new HashMap<>();
        Map<TopicPartition, OffsetAndMetadata> nextOffsets = new HashMap<>();
        cursors.forEach((partition, cursor) -> {
            OffsetAndMetadata next = fetched.nextOffsets().get(partition);
            if (next == null) {
                cursor.checkEnd();
            } else if (!logsMayHaveChanged || !cursor.canVerify()) {
                bundles.put(partition, cursor.deliver(fetched.records(partition), next.offset()));
                if (cursor.isReading()) {
                    nextOffsets.put(partition, next);
                }
            }
            if (logsMayHaveChanged) {
                cursor.verify();
            }
        });
        for (TopicPartition partition : fetched.partitions()) {
            if (!cursors.containsKey(partition) && assignment().contains(partition)) {
                // Its task is not running, and must find these when it does.
                seek(partition, fetched.records(partition).get(0).offset());
                pause(List.of(partition));
            }
        }
        bundles.values().removeIf(List::isEmpty);

        return new ConsumerRecords<>(bundles, nextOffsets);
    }

    /** For a task that starts. Streams keeps a partition paused until then. */
    InputCursor follow(TopicPartition partition, Position position) {
        InputCursor cursor = new InputCursor(this, partition, position);
        cursors.put(partition, cursor);
        return cursor;
    }

    void unfollow(TopicPartition partition, InputCursor cursor) {
        cursors.remove(partition, cursor);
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
            if (e instanceof OffsetOutOfRangeException outOfRange) {
                holdOrReset(outOfRange);
            }
            throw new TimeoutException(e);
        }
    }

    /**
     * Learns of each update of the consumer's metadata, which Kafka tells only its plug-ins. One comes before any fetch
     * from a new leader or a re-created topic.
     */
    private static final class MetadataUpdates extends ByteArrayDeserializer implements ClusterResourceListener {
        private final AtomicBoolean updated = new AtomicBoolean();

        @Override
        public void onUpdate(ClusterResource cluster) {
            updated.set(true);
        }
    }
}
