package weir.time;

/**
 * A reading's place in the one order that decides every result: by time, and among equal times as they stood in their
 * file or partition.
 *
 * @param time event time, in microseconds since 1970
 * @param stamp the highest Kafka timestamp that its partition had shown so far, which orders partitions and never
 *     contradicts the order within one; 0 in files
 * @param partition the Kafka partition, or the number of the file
 * @param offset the Kafka offset, or the line
 * @param index which of its message's records this is
 */
public record Moment(long time, long stamp, int partition, long offset, int index) implements Comparable<Moment> {
    /** Comes before every reading of that time. */
    public static Moment startOf(long time) {
        return new Moment(time, -1, 0, 0, 0);
    }

    public Moment at(long otherTime) {
        return new Moment(otherTime, stamp, partition, offset, index);
    }

    public boolean isAfter(Moment other) {
        return compareTo(other) > 0;
    }

    @Override
    public int compareTo(Moment other) {
        if (time != other.time) {
            return Long.compare(time, other.time);
        }
        if (stamp != other.stamp) {
            return Long.compare(stamp, other.stamp);
        }
        if (partition != other.partition) {
            return Integer.compare(partition, other.partition);
        }
        return offset != other.offset ? Long.compare(offset, other.offset) : Integer.compare(index, other.index);
    }
}
