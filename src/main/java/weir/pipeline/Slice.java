package weir.pipeline;

import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.value.Interval;

/**
 * Consecutive windows of one series that a backfill replaces in one step. It travels as records of these kinds, in
 * pieces; a piece too large for one message is cut into parts.
 */
record Slice(Interval range, boolean first, boolean last, long newest) {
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
    }

    static Slice read(Decoder in) {
        return new Slice(new Interval(in.signed(), in.signed()), in.flag(), in.flag(), in.signed());
    }
}
