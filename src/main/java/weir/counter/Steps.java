package weir.counter;

import java.math.BigDecimal;
import weir.value.Num;

/** Arithmetic on readings: exact for integers, and in decimal for readings of up to 15 digits. */
public final class Steps {
    private static final double FIFTEEN_DIGITS = 1e15;
    private static final int MOST_EXACT_PLACES = 22;

    private Steps() {}

    /** How far {@code to} is above {@code from}, or zero. */
    static Num rise(Num from, Num to) {
        return to.compareTo(from) > 0 ? minus(to, from) : Num.ZERO;
    }

    public static Num minus(Num left, Num right) {
        if (left instanceof Num.Whole a && right instanceof Num.Whole b && (a.value() ^ b.value()) >= 0) {
            return Num.of(a.value() - b.value());
        }
        if (left instanceof Num.Real || right instanceof Num.Real) {
            return Num.of(finite(decimalMinus(left.toDouble(), right.toDouble())));
        }
        BigDecimal exact = left.toDecimal().subtract(right.toDecimal());
        double rough = exact.doubleValue();
        return Double.isFinite(rough) ? Num.of(exact.toBigInteger()) : Num.of(finite(rough));
    }

    /** The difference as a double, also where the readings themselves are too long for one. */
    static double size(Num from, Num to) {
        double start = from.toDouble();
        return Math.abs(start) < 0x1p53
                ? finite(to.toDouble() - start)
                : minus(to, from).toDouble();
    }

    /** Counts both in the smallest decimal place that the larger can hold, if that loses nothing. */
    private static double decimalMinus(double left, double right) {
        double larger = Math.max(Math.abs(left), Math.abs(right));
        double scale = 1;
        for (int places = 0; places < MOST_EXACT_PLACES && larger * scale * 10 < FIFTEEN_DIGITS; places++) {
            scale *= 10;
        }
        double leftUnits = Math.rint(left * scale);
        double rightUnits = Math.rint(right * scale);
        boolean lossless = leftUnits / scale == left && rightUnits / scale == right;
        return lossless ? (leftUnits - rightUnits) / scale : left - right;
    }

    private static double finite(double value) {
        return Math.max(-Double.MAX_VALUE, Math.min(Double.MAX_VALUE, value));
    }
}
