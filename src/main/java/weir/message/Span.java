package weir.message;

import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.value.SeriesKey;

/**
 * The stretch of time that a record stands for, from its own time on.
 *
 * @param covered how much of it there is data for: less than all in a row that rolled up incomplete records
 * @param source in a roll-up, the series below, so that rows of several never replace each other; else empty
 * @param withdrawn whether the record only takes back an earlier one
 * @param estimated whether it is a row that is
 */
public record Span(long length, long covered, SeriesKey source, boolean withdrawn, boolean estimated) {
    private static final SeriesKey NO_SOURCE = SeriesKey.of();

    public static Span of(long length) {
        return new Span(length, length, NO_SOURCE, false, false);
    }

    public Span withdrawal() {
        return new Span(length, 0, source, true, false);
    }

    public Span withdrawn(boolean takenBack) {
        return new Span(length, covered, source, takenBack, estimated);
    }

    public static void write(@Nullable Span span, Encoder out) {
        out.count(span == null ? 0 : span.length);
        if (span != null) {
            out.count(span.length - span.covered)
                    .bytes(span.source.bytes())
                    .count((span.withdrawn ? 1 : 0) + (span.estimated ? 2 : 0));
        }
    }

    public static @Nullable Span read(Decoder in) {
        long length = in.count();
        if (length == 0) {
            return null;
        }
        long covered = length - in.count();
        SeriesKey source = in.series();
        int flags = in.below(4);
        return new Span(length, covered, source, (flags & 1) != 0, (flags & 2) != 0);
    }
}
