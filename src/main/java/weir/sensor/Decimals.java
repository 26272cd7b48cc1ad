package weir.sensor;

import java.math.BigDecimal;
import java.math.MathContext;
import weir.value.Num;

/** Arithmetic on numbers as people write them, in which 3 times 0.1 is 0.3. */
final class Decimals {
    /** Above this a double no longer holds every integer. */
    static final double EXACT = 0x1p53;

    private static final MathContext SHORT = new MathContext(12);

    private Decimals() {}

    static BigDecimal written(Num number) {
        return number instanceof Num.Real real ? BigDecimal.valueOf(real.value()) : number.toDecimal();
    }

    /** An integer where the value is one. */
    static Num plain(double value) {
        return value == Math.rint(value) && Math.abs(value) < EXACT ? Num.of((long) value) : Num.of(value);
    }

    /** The mean of 0.1, 0.2 and 0.3 is 0.2, though in binary it is off in the last digits. */
    static double withoutNoise(double value) {
        if (value == Math.rint(value)) {
            return value;
        }
        double shorter = new BigDecimal(value, SHORT).doubleValue();
        return Math.abs(shorter - value) <= 3 * Math.ulp(value) ? shorter : value;
    }
}
