package weir.query.archive;

import java.util.Arrays;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.time.Times;

/**
 * Where a row stands among those of its series.
 *
 * @param rank see {@link RowKind}
 */
public record RowPosition(long start, long rank) implements Comparable<RowPosition> {
    public static final RowPosition FIRST = new RowPosition(-Times.NEVER, 0);

    /** How many {@link #write} adds. */
    public static final int BYTES = 2 * Long.BYTES;

    /** Bytes that sort as the places do. */
    public Encoder write(Encoder out) {
        return out.sortable(start).sortable(rank);
    }

    public static RowPosition atEndOf(byte[] key) {
        Decoder in = new Decoder(Arrays.copyOfRange(key, key.length - BYTES, key.length));
        return new RowPosition(in.sortable(), in.sortable());
    }

    @Override
    public int compareTo(RowPosition other) {
        return start != other.start ? Long.compare(start, other.start) : Long.compare(rank, other.rank);
    }
}
