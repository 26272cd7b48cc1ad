package weir.backfill;

import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.engine.operators.window.Window;
import weir.engine.operators.window.WindowedSeries;
import weir.time.Interval;
import weir.time.Times;

/**
 * Consecutive windows of one series that a backfill has computed. It travels as records of these kinds, in pieces; a
 * piece too large for one message is cut into parts.
 *
 * @param dependentsUntil the series' slices go on after the backfill's range up to this time, for rows that depend on it
 * @param hasRows whether the series has any window in the backfill's range
 */
record Slice(Interval range, boolean first, boolean last, long newest, long dependentsUntil, boolean hasRows) {
    static final int MOST_WINDOWS = 1000;
    private static final long MOST_READINGS = 100_000;

    /** Stored by position: add only at the end. */
    enum PieceKind {
        /** Opens a slice. */
        HEADER,
        /** What windows from a time on inherit, or that the source had nothing before it. */
        RESTORE_POINT,
        WINDOW,
        /** Of the timeline of the last window. */
        SEGMENT,
        /** Closes a slice. */
        END,
        /** The panes before the range that its first sliding windows hold. */
        PANES
    }

    void write(Encoder out) {
        out.interval(range).flag(first).flag(last).signed(newest);
        out.signed(dependentsUntil).flag(hasRows);
    }

    /** How far the windows from the range's start fit one slice. At least one does. */
    static long endWithin(WindowedSeries series, Interval range) {
        int windows = 0;
        long readings = 0;
        for (Window window : series.windowsIn(range)) {
            if ((windows++ >= MOST_WINDOWS || readings >= MOST_READINGS) && window.start() > range.start()) {
                return window.start();
            }
            readings += series.timeline() == null ? 0 : window.readings();
        }
        return range.end();
    }

    static Slice read(Decoder in) {
        return new Slice(
                in.interval(),
                in.flag(),
                in.flag(),
                in.signed(),
                in.isExtended() ? in.signed() : -Times.NEVER,
                !in.isExtended() || in.flag());
    }
}
