package weir.fold;

import java.math.BigDecimal;
import java.math.MathContext;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.time.Interval;
import weir.value.Num;

/**
 * A counter's growth from one true reading to the next, which the windows that it spans share in proportion to time.
 *
 * @param whole whether its value at an edge is cut to a whole number, towards the earlier reading
 */
record CounterStep(long from, long to, Num growth, boolean whole) {
    /** Doubles hold every integer below this. */
    private static final double EXACT = 0x1p53;

    /** Far enough above the smallest doubles for a rounding error to have all its digits. */
    private static final double TINY = 1e-200;

    /** Far more than the relative error of a few operations on doubles. */
    private static final double CLEARANCE = 1e-9;

    /** Whether the window has a share, be that 0. A step that ends on an edge lies before that edge. */
    boolean spans(Interval window) {
        return to > window.start() && (from < window.end() || to <= window.end());
    }

    boolean spansAllOf(Interval window) {
        return from < window.start() && to >= window.end();
    }

    /** From 4 at 08:40 to 9 at 09:10, the hour to 09:00 gets 3.33 or, in whole numbers, 3. */
    Num shareOf(Interval window) {
        if (!spans(window)) {
            return Num.ZERO;
        }
        long start = Math.max(from, window.start());
        long end = Math.min(to, window.end());
        if (start == from && end == to) {
            return growth;
        }
        return whole ? wholeShare(start - from, end - from) : Num.of(fraction(end - start));
    }

    /** What it grows from one time after its start to another. */
    private Num wholeShare(long start, long end) {
        long length = to - from;
        double size = growth.toDouble();
        if (Math.abs(size) < EXACT && Math.abs(size) * (double) length < 0x1p62) {
            long share = (long) size * end / length - (long) size * start / length;
            return growth instanceof Num.Real ? Num.of((double) share) : Num.of(share);
        }
        BigDecimal share = times(end)
                .divideToIntegralValue(BigDecimal.valueOf(length))
                .subtract(times(start).divideToIntegralValue(BigDecimal.valueOf(length)));
        return growth instanceof Num.Real ? Num.of(share.doubleValue()) : Num.of(share.toBigInteger());
    }

    /**
     * The double nearest to what it grows in that time. {@code fma} gives the exact rounding errors of the product and the
     * quotient, which correct the rough result. Only one that lies about halfway between two doubles needs decimals.
     */
    private double fraction(long micros) {
        double size = growth.toDouble();
        double length = (double) (to - from);
        if (Math.abs(size) > TINY && Math.abs(size) < EXACT && length < EXACT) {
            double product = size * (double) micros;
            double rough = product / length;
            double rest = (Math.fma(-rough, length, product) + Math.fma(size, (double) micros, -product)) / length;
            if (rough + rest * (1 - CLEARANCE) == rough + rest * (1 + CLEARANCE)) {
                return rough + rest;
            }
        }
        return times(micros)
                .divide(BigDecimal.valueOf(to - from), MathContext.DECIMAL128)
                .doubleValue();
    }

    private BigDecimal times(long micros) {
        return growth.toDecimal().multiply(BigDecimal.valueOf(micros));
    }

    void write(Encoder out) {
        out.signed(from).count(to - from).value(growth).flag(whole);
    }

    static CounterStep read(Decoder in) {
        long from = in.signed();
        return new CounterStep(from, from + in.count(), in.number(), in.flag());
    }
}
