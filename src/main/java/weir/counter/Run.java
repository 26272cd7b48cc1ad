package weir.counter;

import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.time.Moment;
import weir.value.Num;

/**
 * A reading and those that repeat it, or are noise around it. They are true or false together.
 *
 * @param height the value as a double
 * @param until the time of the last of them
 * @param count how many they are, up to {@link #MANY}
 * @param contested whether it lies in a close call whose beginning is decided
 */
record Run(Moment at, Num value, double height, long until, int count, boolean contested) {
    /** Counting stops here, so that a late reading in a long run changes nothing after it. */
    static final int MANY = 32;

    private static final int SHORTEST_CODE = 9999;

    static Run of(Moment at, Num value) {
        return new Run(at, value, value.toDouble(), at.time(), 1, false);
    }

    long time() {
        return at.time();
    }

    Run repeatedAt(long time) {
        return new Run(at, value, height, time, Math.min(MANY, count + 1), contested);
    }

    Run asContested() {
        return new Run(at, value, height, until, count, true);
    }

    boolean isBelow(Run other) {
        return height < other.height || (height == other.height && value.compareTo(other.value) < 0);
    }

    /** Whether it is a full register, such as 65535 or 9999, which devices send in place of a reading. */
    boolean looksLikeErrorCode() {
        double next = height + 1;
        return height >= SHORTEST_CODE
                && (next == Math.scalb(1.0, Math.getExponent(next))
                        || next == Math.pow(10, Math.rint(Math.log10(next))));
    }

    void write(Encoder out) {
        out.moment(at).value(value).signed(until - at.time()).count(count - 1L + (contested ? MANY : 0));
    }

    static Run read(Decoder in) {
        Moment at = in.moment();
        Num value = in.number();
        long until = at.time() + in.signed();
        int code = in.below(2 * MANY);
        return new Run(at, value, value.toDouble(), until, code % MANY + 1, code >= MANY);
    }
}
