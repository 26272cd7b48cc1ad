package weir.message;

import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.value.SeriesKey;

/**
 * The stretch of time that a record stands for, from its own time on.
 *
 * @param covered how much of it there is data for: less than all in a row that rolled up incomplete records
 * @param source in a roll-up the series below, and else what the key was looked up by, if anything. Records of several
 *     never replace each other
 * @param withdrawn whether the record only takes back an earlier one
 * @param estimated whether it is an estimated row of the pipeline below
 * @param enters whether its source had another key, or none, until it starts
 * @param leaves whether its source has another key, or none, from its end on; for a withdrawal, from its start on
 */
public record Span(
        long length,
        long covered,
        SeriesKey source,
        boolean withdrawn,
        boolean estimated,
        boolean enters,
        boolean leaves) {
    public static final SeriesKey NO_SOURCE = SeriesKey.of();

    public Span(long length, long covered, SeriesKey source, boolean withdrawn, boolean estimated) {
        this(length, covered, source, withdrawn, estimated, false, false);
    }

    public static Span of(long length) {
        return new Span(length, length, NO_SOURCE, false, false);
    }

    public Span withdrawal() {
        return new Span(length, 0, source, true, false);
    }

    public Span withdrawn(boolean takenBack) {
        return new Span(length, covered, source, takenBack, estimated, enters, leaves);
    }

    Span from(SeriesKey other) {
        return new Span(length, covered, other, withdrawn, estimated, enters, leaves);
    }

    public Span moving(boolean in, boolean out) {
        return new Span(length, covered, source, withdrawn, estimated, in, out);
    }

    /** Tells a series that this record, and its source's later ones, are under another key. */
    public Span departure() {
        return withdrawal().moving(false, true);
    }

    public boolean isDeparture() {
        return withdrawn && leaves && covered == 0;
    }

    public static void write(@Nullable Span span, Encoder out) {
        out.count(span == null ? 0 : span.length);
        if (span != null) {
            out.count(span.length - span.covered)
                    .bytes(span.source.bytes())
                    .count((span.withdrawn ? 1 : 0)
                            + (span.estimated ? 2 : 0)
                            + (span.enters ? 4 : 0)
                            + (span.leaves ? 8 : 0));
        }
    }

    public static @Nullable Span read(Decoder in) {
        long length = in.count();
        if (length == 0) {
            return null;
        }
        long covered = length - in.count();
        SeriesKey source = in.series();
        int flags = in.below(16);
        return new Span(
                length, covered, source, (flags & 1) != 0, (flags & 2) != 0, (flags & 4) != 0, (flags & 8) != 0);
    }
}
