package weir.query.archive;

import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.value.Times;

/**
 * Where a row stands among those of its series.
 *
 * @param rank its length or, for a row that has only a time, its number in order of arrival
 */
public record Place(long start, long rank) implements Comparable<Place> {
    public static final Place FIRST = new Place(-Times.NEVER, 0);

    /** How many {@link #write} adds. */
    public static final int BYTES = 2 * Long.BYTES;

    /** Bytes that sort as the places do. */
    public Encoder write(Encoder out) {
        return out.sortable(start).sortable(rank);
    }

    public static Place read(Decoder in) {
        return new Place(in.sortable(), in.sortable());
    }

    @Override
    public int compareTo(Place other) {
        return start != other.start ? Long.compare(start, other.start) : Long.compare(rank, other.rank);
    }
}
