package weir.counter;

import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.value.Num;

/**
 * What one reading of a counter was, and how much growth it shows.
 *
 * @param growth never negative, and an integer if the readings are
 */
public record Verdict(Kind kind, Num growth) {
    /** Stored by position: add only at the end. */
    public enum Kind {
        /** A true reading at or above the level reached. */
        CLIMB,
        /** A little below the level reached: no growth and no fault. */
        JITTER,
        /** False: a dropout, a dip or a spike. The counter went on as if it had not been read. */
        GLITCH,
        /** Part of a restart that is not over yet: a step of a gradual decline, or a bounce. No growth. */
        FALLING,
        /** The first reading of a new climb from zero. One for each restart. */
        RESET,
        /** Like {@node #RESET}, but the fall itself was not seen, and the reading may be far above zero. */
        HIDDEN_RESET,
        /** A series' first reading, or a swapped meter's. No growth. */
        BASELINE
    }

    private static final Kind[] KINDS = Kind.values();

    public void write(Encoder out) {
        out.count(kind.ordinal()).value(growth);
    }

    public static Verdict read(Decoder in) {
        return new Verdict(KINDS[in.below(KINDS.length)], in.number());
    }
}
