package weir.kafka.input;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;
import weir.kafka.TopicNames;
import weir.kafka.Waiting;
import weir.kafka.admin.Cluster;

/** Compares a partition's log with a task's position in it, and says where to go on. It waits for the cluster. */
final class LogCheck implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    /** @param found null if nothing is lost */
    record Result(Position position, @Nullable Discontinuity found) {}

    private final Cluster cluster;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final TopicPartition partition;
    private final Position position;
    private long start;
    private long end;

    LogCheck(Cluster cluster, TopicPartition partition, Position position) {
        this.cluster = cluster;
        this.partition = partition;
        this.position = position;
        consumer = cluster.clients().consumerOfEveryRecord();
        consumer.assign(List.of(partition));
    }

    /** @throws Waiting or Kafka's own exception if it cannot tell just now */
    Result run(TopicNames names) {
        TopicDescription topic = describe();
        Uuid id = topic.topicId();
        if (partition.partition() >= topic.partitions().size()) {
            return new Result(Position.unknown(id), found(Discontinuity.Cause.RECREATED, 0, position.offset() + 1));
        }
        start = offsetOf(cluster.offsets(List.of(partition), OffsetSpec.earliest()));
        end = offsetOf(cluster.offsets(List.of(partition), OffsetSpec.latest()));
        if (end <= position.offset() && end < offsetOf(cluster.highWatermarks(List.of(partition)))) {
            throw new Waiting("an open transaction hides the end of " + partition);
        }
        Result result = isAnotherLog(id) ? restart(id) : resume(id, names);
        if (!id.equals(describe().topicId())) {
            throw new Waiting("the topic " + partition.topic() + " was re-created meanwhile");
        }
        return result;
    }

    private TopicDescription describe() {
        return cluster.find(partition.topic()).orElseThrow(() -> Waiting.forTopic(partition.topic()));
    }

    private long offsetOf(Map<TopicPartition, Long> offsets) {
        return Objects.requireNonNull(offsets.get(partition));
    }

    /** Some brokers give every topic an id of zeros. There, the first record that was read tells. */
    private boolean isAnotherLog(Uuid id) {
        if (!id.equals(Uuid.ZERO_UUID) && !position.topicId().equals(Uuid.ZERO_UUID)) {
            // A task may have begun on a new log just after its topic's old id was looked up.
            return !id.equals(position.topicId()) && !isStillThere(position.last());
        }
        RecordChecksum first = position.first();
        if (first == null || first.offset() < start) {
            return false;
        }
        ConsumerRecord<byte[], byte[]> now = firstFrom(first.offset());
        return now == null ? first.offset() >= end : now.offset() == first.offset() && !first.matches(now);
    }

    private Result restart(Uuid id) {
        Discontinuity found = position.offset() >= 0
                ? found(Discontinuity.Cause.RECREATED, start, position.offset() + 1)
                : found(Discontinuity.Cause.DELETED, 0, start);
        return new Result(position.restartedAt(id, start), found);
    }

    private Result resume(Uuid id, TopicNames names) {
        long divergence = divergence();
        if (divergence <= position.offset()) {
            Discontinuity found = found(Discontinuity.Cause.TRUNCATED, divergence, position.offset() + 1);
            return new Result(position.rewoundTo(id, divergence), found);
        }
        // A truncation may have taken only markers, whose offsets new records then have.
        long next = position.offset() >= 0 ? position.offset() + 1 : Math.min(position.next(), end);
        return new Result(
                position.resumedAt(id, Math.max(start, next), isStillThere(position.last())),
                found(Discontinuity.Cause.DELETED, firstUnread(names), start));
    }

    /** Anybody can move a group's offset, so it counts only where the position may not know of the last markers. */
    private long firstUnread(TopicNames names) {
        if (position.next() < 0 || position.next() >= start) {
            return start;
        }
        boolean purgedByGroup = partition.topic().equals(names.routed());
        return purgedByGroup || position.mayMissMarkers()
                ? Math.max(position.next(), committed(names.application()))
                : position.next();
    }

    /** The first offset that no longer has the record that was read there, or the one after the last that was read. */
    private long divergence() {
        long intact = position.offset() + 1;
        if (intact <= start || isStillThere(position.last())) {
            return intact;
        }
        long firstRead = position.first() == null ? 0 : position.first().offset();
        long low = Math.min(end, Math.max(start, firstRead));
        for (long high = Math.min(end, intact); low < high; ) {
            long middle = low + high >>> 1;
            ConsumerRecord<byte[], byte[]> record = firstFrom(middle);
            if (record != null && record.offset() < intact && !position.isLaterThanAllRead(record)) {
                low = record.offset() + 1;
            } else {
                high = middle;
            }
        }
        // Where nothing stands in the place of the last records, compaction has taken them.
        ConsumerRecord<byte[], byte[]> record = firstFrom(low);
        return end < intact || (record != null && record.offset() < intact) ? low : intact;
    }

    private boolean isStillThere(@Nullable RecordChecksum read) {
        if (read == null || read.offset() < start) {
            return false;
        }
        ConsumerRecord<byte[], byte[]> record = firstFrom(read.offset());
        return record != null && read.matches(record);
    }

    private @Nullable ConsumerRecord<byte[], byte[]> firstFrom(long offset) {
        consumer.seek(partition, offset);
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (consumer.position(partition, PATIENCE) < end) {
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
                return record;
            }
            if (System.nanoTime() - deadline > 0) {
                throw new Waiting(partition + " cannot be read");
            }
        }
        return null;
    }

    private long committed(String group) {
        OffsetAndMetadata committed = cluster.committed(group).get(partition);
        return committed == null ? -1 : committed.offset();
    }

    /** Null if it concerns no offset. */
    private @Nullable Discontinuity found(Discontinuity.Cause kind, long from, long until) {
        boolean any = until > (kind == Discontinuity.Cause.RECREATED ? 0 : from);
        return any ? new Discontinuity(kind, partition, from, until) : null;
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
