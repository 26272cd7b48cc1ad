package weir.kafka.input;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import weir.kafka.workarounds.GroupMember;
import weir.kafka.workarounds.StreamThreadConsumer;

/** A stream thread's consumer. It delivers records in {@code Bundle}s, and only those that their {@link InputCursor} passes. */
public final class TrackedConsumer extends StreamThreadConsumer {
    /** Well within the 10 s after which a task's retention clock would take the pause for an outage. */
    private static final long LONGEST_SLEEP_MILLIS = 5000;

    private static final long REBALANCE_CHECK_MILLIS = 500;

    private final Map<TopicPartition, InputCursor> cursors = new ConcurrentHashMap<>();

    private final Activity activity;
    private final GroupMember member = new GroupMember(this);
    private boolean hasSlept;

    public TrackedConsumer(Map<String, Object> config, Activity activity) {
        super(config);
        this.activity = activity;
    }

    /** While the pipeline is idle, every other call sleeps and fetches nothing: the samples of the ends show when there is more. */
    @Override
    public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
        boolean idle = isIdle();
        member.setIdle(idle);
        hasSlept = idle && !hasSlept;
        if (hasSlept) {
            // The tasks tick before they get any record, or they would take themselves to be behind.
            sleep();
            return ConsumerRecords.empty();
        }
        ConsumerRecords<byte[], byte[]> records = super.poll(idle ? Duration.ZERO : timeout);
        if (!records.isEmpty()) {
            activity.wake();
        }
        return records;
    }

    private void sleep() {
        long most = Math.min(LONGEST_SLEEP_MILLIS, member.maxPollMillis() / 4);
        for (long slept = 0; slept < most && isIdle(); slept += REBALANCE_CHECK_MILLIS) {
            activity.sleep(REBALANCE_CHECK_MILLIS);
        }
    }

    private boolean isIdle() {
        return activity.isIdle() && !member.isRebalancing();
    }

    /** A partition whose task has not started is moved again when it does. */
    @Override
    protected void onOutOfRange(TopicPartition partition) {
        InputCursor cursor = cursors.get(partition);
        if (cursor != null) {
            cursor.hold();
        } else if (assignment().contains(partition)) {
            seekToBeginning(List.of(partition));
        }
    }

    /** @param logsMayHaveChanged then only what has just been verified is delivered, and all else is fetched again */
    @Override
    protected ConsumerRecords<byte[], byte[]> deliver(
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
                leaveForTask(partition, fetched.records(partition).get(0));
            }
        }
        bundles.values().removeIf(List::isEmpty);
        return new ConsumerRecords<>(bundles, nextOffsets);
    }

    /** For a task that starts. See {@link #leaveForTask} for why it has missed nothing. */
    InputCursor follow(TopicPartition partition, Position position) {
        InputCursor cursor = new InputCursor(this, partition, position);
        cursors.put(partition, cursor);
        return cursor;
    }

    void unfollow(TopicPartition partition, InputCursor cursor) {
        cursors.remove(partition, cursor);
    }
}
