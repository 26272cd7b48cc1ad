package weir.query.archive;

import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.time.Times;

/**
 * One series' entry in the archive's list of series.
 *
 * @param longest of its rows' spans, which is how far before a range a row can start and still reach into it
 * @param oldest the time from which retention counts for its first row, or an earlier one
 */
record Extent(long longest, long oldest) {
    static final Extent NONE = new Extent(0, Times.NEVER);

    static Extent read(byte @Nullable [] stored) {
        if (stored == null) {
            return NONE;
        }
        Decoder in = Decoder.versioned(stored);
        return new Extent(in.count(), in.signed());
    }

    Extent with(ArchivedRow row) {
        // An open episode does not age. But it may be withdrawn, and retention must then get to remove this entry.
        long agesFrom = row.end() == Times.NEVER ? row.place().start() : row.agesFrom();
        return new Extent(Math.max(longest, row.reach()), Math.min(oldest, agesFrom));
    }

    byte[] toBytes() {
        return Encoder.versioned().count(longest).signed(oldest).toBytes();
    }
}
