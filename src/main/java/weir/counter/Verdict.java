package weir.counter;

import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.UnreadableState;
import weir.value.Num;

/**
 * What one reading of a counter was, and how much growth it shows.
 *
 * @param growth never negative, and an integer if the readings are
 * @param doubtful whether this was a close call: an explanation nearly as likely gives materially different growth
 */
public record Verdict(Kind kind, Num growth, boolean doubtful) {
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
        /** Like {@link #RESET}, but the fall itself was not seen, and the reading may be far above zero. */
        HIDDEN_RESET,
        /** A counter's first true reading. No growth. */
        BASELINE,
        /** An ordinary step across the modulus. */
        WRAP,
        /** The first reading after a swap, up or down, or after a fall back. No growth: what was used is unknown. */
        NEW_BASELINE
    }

    private static final Kind[] KINDS = Kind.values();

    private static final int DOUBTFUL = 16;

    public Verdict(Kind kind, Num growth) {
        this(kind, growth, false);
    }

    /** Starts with a count below 32. */
    public void write(Encoder out) {
        out.count(kind.ordinal() + (doubtful ? DOUBTFUL : 0)).value(growth);
    }

    public static Verdict read(Decoder in) {
        return read(in.below(2 * DOUBTFUL), in);
    }

    /** Reads the rest of a verdict whose first count, {@code code}, has been read. */
    public static Verdict read(int code, Decoder in) {
        int kind = code % DOUBTFUL;
        if (code >= 2 * DOUBTFUL || kind >= KINDS.length) {
            throw new UnreadableState("no verdict has the code " + code);
        }
        return new Verdict(KINDS[kind], in.number(), code >= DOUBTFUL);
    }
}
