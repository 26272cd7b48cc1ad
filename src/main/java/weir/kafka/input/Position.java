package weir.kafka.input;

import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.kafka.workarounds.BundledRecords;

/**
 * How far a task has read one partition, and of which log.
 *
 * @param offset of the last record processed; -1 before the first
 * @param next where reading goes on, which is past any transaction markers after that record; -1 until it is known
 * @param stamp the highest timestamp so far
 * @param leaderEpoch of the last record; -1 if it is not known
 * @param first null, like {@code last}, if no record has been read or the log no longer has it
 */
public record Position(
        Uuid topicId,
        long offset,
        long next,
        long stamp,
        int leaderEpoch,
        @Nullable RecordChecksum first,
        @Nullable RecordChecksum last) {
    static Position unknown(Uuid topicId) {
        return new Position(topicId, -1, -1, 0, -1, null, null);
    }

    /** @param records the next ones, at least one */
    public Position after(BundledRecords records, long highestTimestamp) {
        ConsumerRecord<byte[], byte[]> newest = records.get(records.size() - 1);
        long at = newest.offset();
        int epoch = newest.leaderEpoch().orElse(-1);
        RecordChecksum oldest = first != null ? first : RecordChecksum.of(records.get(0));
        return new Position(topicId, at, at + 1, highestTimestamp, epoch, oldest, RecordChecksum.of(newest));
    }

    Position withNext(long later) {
        return later > next ? new Position(topicId, offset, later, stamp, leaderEpoch, first, last) : this;
    }

    /** At the start of another log. */
    Position restartedAt(Uuid id, long start) {
        return new Position(id, -1, start, stamp, -1, null, null);
    }

    /** In the same log, which has other records from that offset on. */
    Position rewoundTo(Uuid id, long divergence) {
        RecordChecksum kept = first != null && first.offset() < divergence ? first : null;
        return new Position(id, divergence - 1, divergence, stamp, leaderEpoch, kept, null);
    }

    /** In the same log, which may no longer have the last record. */
    Position resumedAt(Uuid id, long resumed, boolean hasLast) {
        return new Position(id, offset, resumed, stamp, leaderEpoch, first, hasLast ? last : null);
    }

    /** Formats 1 and 2 did not store how far the markers after the last record go. */
    boolean mayMissMarkers() {
        return first == null && leaderEpoch < 0 && offset >= 0 && next == offset + 1;
    }

    /** Whether the record cannot be one that was read, at whatever offset. */
    boolean isLaterThanAllRead(ConsumerRecord<byte[], byte[]> record) {
        return record.timestamp() > stamp
                || (leaderEpoch >= 0 && record.leaderEpoch().orElse(-1) > leaderEpoch)
                || (last != null && record.offset() == last.offset() && !last.matches(record));
    }

    void write(Encoder out) {
        out.fixed(topicId.getMostSignificantBits()).fixed(topicId.getLeastSignificantBits());
        out.signed(offset).count(stamp).signed(next).signed(leaderEpoch);
        out.optional(first, RecordChecksum::write).optional(last, RecordChecksum::write);
    }

    static Position read(Decoder in) {
        Uuid topicId = new Uuid(in.fixed(), in.fixed());
        long offset = in.signed();
        long stamp = in.count();
        if (!in.isExtended()) {
            return new Position(topicId, offset, offset < 0 ? -1 : offset + 1, stamp, -1, null, null);
        }
        long next = in.signed();
        int leaderEpoch = (int) in.signed();
        RecordChecksum first = in.optional(RecordChecksum::read);
        return new Position(topicId, offset, next, stamp, leaderEpoch, first, in.optional(RecordChecksum::read));
    }
}
