package weir.backfill;

import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.time.Times;
import weir.value.SeriesKey;

/** How far a partition has got with installing a backfill. */
final class InstallCursor {
    /** The last series that is done, and how many of those the source had. */
    @Nullable
    SeriesKey done;

    long installed;

    /** The series that is partly done, which the fields below are about. */
    @Nullable
    SeriesKey series;

    /** Whether all of its slices are installed. */
    boolean replaced;

    /** The first part of the slice that is being installed. */
    int part;

    /** Its windows before this time are replaced. */
    long replacedUntil = -Times.NEVER;

    /** The next page of its {@code ExpiredRows}. */
    long page;

    void finishSeries() {
        done = series;
        installed += part > 0 ? 1 : 0;
        series = null;
        replaced = false;
        part = 0;
        replacedUntil = -Times.NEVER;
        page = 0;
    }

    /** Only what format 3 added; {@link BackfillState} writes the rest. */
    void writePlaceInSeries(Encoder out) {
        out.optional(series).flag(replaced).signed(replacedUntil).count(page);
    }

    void readPlaceInSeries(Decoder in) {
        series = in.optional(Decoder::series);
        replaced = in.flag();
        replacedUntil = in.signed();
        page = in.count();
    }
}
