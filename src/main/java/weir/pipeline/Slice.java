package weir.pipeline;

import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.value.Interval;
import weir.value.Times;

/**
 * Consecutive windows of one series that a backfill has computed. It travels as records of these kinds, in pieces; a
 * piece too large for one message is cut into parts.
 *
 * @param dependentsUntil the series' slices go on after the backfill's range up to this time, for rows that depend on it
 * @param hasRows whether the series has any window in the backfill's range
 */
record Slice(Interval range, boolean first, boolean last, long newest, long dependentsUntil, boolean hasRows) {
    /** Stored by position: add only at the end. */
    enum Kind {
        /** Opens a slice. */
        HEADER,
        /** What windows from a time on inherit, or that the source had nothing before it. */
        BASELINE,
        WINDOW,
        /** Of the timeline of the last window. */
        SEGMENT,
        /** Closes a slice. */
        END;

        private static final Kind[] KINDS = values();

        static Kind read(Decoder in) {
            return KINDS[in.below(KINDS.length)];
        }
    }

    void write(Encoder out) {
        out.signed(range.start()).signed(range.end()).flag(first).flag(last).signed(newest);
        out.signed(dependentsUntil).flag(hasRows);
    }

    static Slice read(Decoder in) {
        return new Slice(
                new Interval(in.signed(), in.signed()),
                in.flag(),
                in.flag(),
                in.signed(),
                in.isExtended() ? in.signed() : -Times.NEVER,
                !in.isExtended() || in.flag());
    }
}
