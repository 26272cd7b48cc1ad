package weir.message;

import org.jspecify.annotations.Nullable;
import weir.time.Moment;
import weir.value.Fields;

/**
 * A Kafka record, or a line of a file standing in for one. See {@link Moment} for the partition, offset and stamp.
 *
 * @param timestamp Kafka's, in milliseconds; negative if there is none
 * @param value null for a tombstone, and where the bytes are no longer at hand
 * @param refusal why the driver could not read it whole, if it could not
 */
public record Message(
        String topic,
        int partition,
        long offset,
        long stamp,
        long timestamp,
        byte @Nullable [] key,
        Fields headers,
        byte @Nullable [] value,
        @Nullable Rejection refusal) {
    public static Message ofLine(int file, long line, byte @Nullable [] value) {
        return new Message("", file, line, 0, -1, null, Fields.EMPTY, value, null);
    }

    /** Where a stored reading came from, without the message's content. */
    static Message placeOf(String topic, Moment at, byte @Nullable [] key) {
        return new Message(topic, at.partition(), at.offset(), at.stamp(), -1, key, Fields.EMPTY, null, null);
    }

    public Moment moment(long time, int index) {
        return new Moment(time, stamp, partition, offset, index);
    }
}
