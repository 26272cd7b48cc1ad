package weir.kafka.workarounds;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads changelogs into stores and standbys, and refuses to go on where compaction may have removed a tombstone that
 * the store has not seen. Streams answers an offset out of range by wiping the task and restoring it whole.
 *
 * <p>A tombstone stays for {@code delete.retention.ms}. So a store is safe if it has read a record that was appended
 * within half of that time, since all that follow are younger still. The other half is room for clocks and pauses.
 *
 * <p>{@code state.cleanup.dir.max.age.ms} cannot do this. It is applied only at a start, and goes by the time of a
 * task's folder, which says when a store was created in it and not how far that has read.
 *
 * <p>Tested by RestoreConsumerIT.
 */
public final class RestoreConsumer extends KafkaConsumer<byte[], byte[]> {
    private static final Logger LOG = LoggerFactory.getLogger(RestoreConsumer.class);
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final long LONGEST_BETWEEN_CHECKS_MILLIS = 60_000;

    /** A running standby may always lag this much. Otherwise a tiny retention would have it wiped without end. */
    private static final long LEAST_LAG_MILLIS = 5000;

    private final ToLongFunction<Collection<String>> retention;

    /** Partitions whose stores were found on disk, and have not been checked yet. */
    private final Set<TopicPartition> resumed = new HashSet<>();

    /** Partitions that may read old records, having been empty or at the end since. With the time of their last check. */
    private final Map<TopicPartition, Long> catchingUp = new HashMap<>();

    private long checkedAt;
    private long allowedLag = LEAST_LAG_MILLIS;

    /** @param retention the least {@code delete.retention.ms} of these topics, as the cluster has it now */
    public RestoreConsumer(Map<String, Object> config, ToLongFunction<Collection<String>> retention) {
        super(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        this.retention = retention;
    }

    @Override
    public void seek(TopicPartition partition, long offset) {
        super.seek(partition, offset);
        resumed.add(partition);
        catchingUp.remove(partition);
        checkedAt = 0;
    }

    @Override
    public void seekToBeginning(Collection<TopicPartition> partitions) {
        super.seekToBeginning(partitions);
        resumed.removeAll(partitions);
        partitions.forEach(partition -> catchingUp.put(partition, System.currentTimeMillis()));
        checkedAt = 0;
    }

    @Override
    public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
        long now = System.currentTimeMillis();
        if (now - checkedAt >= Math.min(allowedLag / 4, LONGEST_BETWEEN_CHECKS_MILLIS)) {
            try {
                refuse(staleAt(now));
            } catch (TimeoutException e) {
                // Streams would fail on it. Nothing is read until the cluster answers.
                return ConsumerRecords.empty();
            }
            resumed.clear();
            checkedAt = now;
        }
        ConsumerRecords<byte[], byte[]> records = super.poll(timeout);
        if (System.currentTimeMillis() - checkedAt > allowedLag) {
            // The process was frozen after the check.
            refuse(assignment());
        }
        return records;
    }

    private Set<TopicPartition> staleAt(long now) {
        Set<TopicPartition> partitions = assignment();
        List<String> topics =
                partitions.stream().map(TopicPartition::topic).distinct().toList();
        long half = retention.applyAsLong(topics) / 2;
        allowedLag = Math.max(half, LEAST_LAG_MILLIS);
        Map<TopicPartition, Long> since = new HashMap<>();
        partitions.forEach(partition ->
                since.put(partition, Math.max(0, now - (resumed.contains(partition) ? half : allowedLag))));
        Map<TopicPartition, OffsetAndTimestamp> recent = offsetsForTimes(since, PATIENCE);
        Map<TopicPartition, Long> ends = endOffsets(partitions, PATIENCE);
        Set<TopicPartition> stale = new HashSet<>();
        for (TopicPartition partition : partitions) {
            long position = position(partition, PATIENCE);
            OffsetAndTimestamp firstRecent = recent.get(partition);
            // One offset is the marker of the store's own last commit: then nothing has been written since.
            boolean atEnd = position + 1 >= ends.getOrDefault(partition, Long.MAX_VALUE);
            Long lastCheck = catchingUp.get(partition);
            if (firstRecent != null && firstRecent.offset() < position) {
                catchingUp.remove(partition);
            } else if (atEnd || (lastCheck != null && now - lastCheck <= allowedLag)) {
                catchingUp.put(partition, now);
            } else {
                stale.add(partition);
            }
        }
        return stale;
    }

    private void refuse(Set<TopicPartition> stale) {
        if (!stale.isEmpty()) {
            LOG.warn("the local state of {} may have missed tombstones that have expired, and is restored anew", stale);
            Map<TopicPartition, Long> positions = new HashMap<>();
            stale.forEach(partition -> positions.put(partition, position(partition, PATIENCE)));
            throw new OffsetOutOfRangeException("the local state is too old for delete.retention.ms", positions);
        }
    }
}
