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
        BigDecimal length = BigDecimal.valueOf(to - from);
        if (!whole) {
            return Num.of(
                    times(end - start).divide(length, MathContext.DECIMAL128).doubleValue());
        }
        BigDecimal share = times(end - from)
                .divideToIntegralValue(length)
                .subtract(times(start - from).divideToIntegralValue(length));
        return growth instanceof Num.Real ? Num.of(share.doubleValue()) : Num.of(share.toBigInteger());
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
