package weir.expression;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import weir.value.Num;
import weir.value.Value;

/**
 * Arithmetic on finite numbers. Integers stay exact while the result is an integer, up to the size of the largest
 * double.
 */
final class Arithmetic {
    /** Doubles hold every integer below this. */
    private static final double EXACT = 0x1p53;

    private static final int MOST_PLACES = 400;

    private Arithmetic() {}

    static Value add(Num left, Num right) {
        double sum = left.toDouble() + right.toDouble();
        if (!areIntegers(left, right)) {
            // Two results that show alike differ by nothing.
            return Num.orNull(sum == 0 ? sum : left.unrounded() + right.unrounded());
        }
        return areSmall(left, right) && Math.abs(sum) < EXACT
                ? Num.of((long) sum)
                : exact(big(left).add(big(right)));
    }

    static Value subtract(Num left, Num right) {
        return add(left, negate(right));
    }

    static Value multiply(Num left, Num right) {
        double product = left.unrounded() * right.unrounded();
        if (!areIntegers(left, right)) {
            return real(product);
        }
        return Math.abs(product) < EXACT
                ? Num.of((long) product)
                : exact(big(left).multiply(big(right)));
    }

    static Value divide(Num left, Num right) {
        double quotient = left.unrounded() / right.unrounded();
        if (!areIntegers(left, right) || right.toDouble() == 0) {
            return real(quotient);
        }
        if (areSmall(left, right)) {
            return (long) left.toDouble() % (long) right.toDouble() == 0 ? Num.of((long) quotient) : real(quotient);
        }
        BigInteger[] parts = big(left).divideAndRemainder(big(right));
        return parts[1].signum() == 0
                ? exact(parts[0])
                : real(left.toDecimal()
                        .divide(right.toDecimal(), MathContext.DECIMAL128)
                        .doubleValue());
    }

    static Value remainder(Num left, Num right) {
        if (!areIntegers(left, right) || right.toDouble() == 0) {
            return real(left.toDouble() % right.toDouble());
        }
        return left instanceof Num.Whole first && right instanceof Num.Whole second
                ? Num.of(first.value() % second.value())
                : exact(big(left).remainder(big(right)));
    }

    static Value power(Num base, Num exponent) {
        double power = StrictMath.pow(base.toDouble(), exponent.toDouble());
        if (!areIntegers(base, exponent) || exponent.toDouble() < 0 || !Double.isFinite(power)) {
            return real(power);
        }
        if (Math.abs(base.toDouble()) <= 1) {
            return Num.of(base.toDouble() < 0 && big(exponent).testBit(0) ? -1 : Math.abs((long) power));
        }
        // The double did not overflow, so the exponent is at most 1023.
        return exact(big(base).pow((int) exponent.toDouble()));
    }

    static Num negate(Num number) {
        if (number instanceof Num.Real real) {
            return new Num.Real(0.0 - real.value(), real.roundedOff());
        }
        return areSmall(number, number)
                ? Num.of(-(long) number.toDouble())
                : Num.of(big(number).negate());
    }

    static Value floor(Num number) {
        return number instanceof Num.Real ? integer(Math.floor(number.toDouble())) : number;
    }

    static Value ceiling(Num number) {
        return number instanceof Num.Real ? integer(Math.ceil(number.toDouble())) : number;
    }

    /** Halves go away from zero, by the digits that a person sees: 2.675 gives 2.68, though its double is less. */
    static Value round(Num number, Num places) {
        double scale = places.toDouble();
        if (scale != Math.rint(scale)) {
            return Value.NULL;
        }
        boolean isReal = number instanceof Num.Real;
        BigDecimal digits = isReal ? BigDecimal.valueOf(number.toDouble()) : number.toDecimal();
        if (scale > 0 && scale >= digits.scale()) {
            return number;
        }
        BigDecimal rounded = digits.setScale((int) Math.max(scale, -MOST_PLACES), RoundingMode.HALF_UP);
        return scale > 0 ? real(rounded.doubleValue()) : exact(rounded.toBigInteger());
    }

    /** Adding zero turns -0.0, which no one wants in a row, into 0.0. */
    static Value real(double value) {
        return Num.orNull(value + 0.0);
    }

    private static Value integer(double value) {
        return Math.abs(value) < EXACT ? Num.of((long) value) : exact(new BigDecimal(value).toBigInteger());
    }

    static Value exact(BigInteger value) {
        Num number = Num.of(value).number();
        return number == null ? Value.NULL : number;
    }

    private static boolean areIntegers(Num left, Num right) {
        return !(left instanceof Num.Real || right instanceof Num.Real);
    }

    private static boolean areSmall(Num left, Num right) {
        return Math.abs(left.toDouble()) < EXACT && Math.abs(right.toDouble()) < EXACT;
    }

    private static BigInteger big(Num integer) {
        return integer instanceof Num.Big large ? large.value() : BigInteger.valueOf(((Num.Whole) integer).value());
    }
}
