package weir.aggregate;

import java.math.BigDecimal;
import java.math.BigInteger;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.value.Num;
import weir.value.Rounding;
import weir.value.Value;

/**
 * A sum that does not depend on its order. Integers are exact at any size. The rest is kept in two doubles, about 32
 * digits, so that the one rounding at the end is all that shows.
 */
class Total {
    private long whole;
    private BigInteger overflow = BigInteger.ZERO;
    private double high;
    private double low;
    private boolean fractional;

    final void add(Num number) {
        if (number instanceof Num.Real real) {
            add(real.unrounded());
        } else if (number instanceof Num.Whole integer) {
            addWhole(integer.value());
        } else {
            overflow = overflow.add(((Num.Big) number).value());
        }
    }

    private void addWhole(long number) {
        long sum = whole + number;
        if (((whole ^ sum) & (number ^ sum)) < 0) {
            overflow = overflow.add(BigInteger.valueOf(number));
        } else {
            whole = sum;
        }
    }

    final void add(double number) {
        double sum = high + number;
        low += errorOf(high, number, sum);
        high = sum;
        fractional = true;
    }

    /** The rounding error of {@code sum = left + right}. */
    static double errorOf(double left, double right, double sum) {
        double rightPart = sum - left;
        return (left - (sum - rightPart)) + (right - rightPart);
    }

    final void addProduct(double left, double right) {
        double product = left * right;
        add(product);
        low += Math.fma(left, right, -product);
    }

    final void become(Total other) {
        whole = other.whole;
        overflow = other.overflow;
        high = other.high;
        low = other.low;
        fractional = other.fractional;
    }

    final void addAll(Total other) {
        addWhole(other.whole);
        overflow = overflow.add(other.overflow);
        if (other.fractional) {
            add(other.high);
            low += other.low;
        }
    }

    /** An integer if all that was added were. Null if it overflowed. */
    final Value sum() {
        if (fractional) {
            return Rounding.figure(toDouble());
        }
        return overflow.signum() == 0 ? Num.of(whole) : Num.of(overflow.add(BigInteger.valueOf(whole)));
    }

    final double toDouble() {
        if (!isFinite() || (whole == 0 && overflow.signum() == 0)) {
            return high + low;
        }
        if (overflow.signum() != 0 || (long) (double) whole != whole) {
            return toDecimal().doubleValue();
        }
        double sum = high + whole;
        return sum + (low + errorOf(high, whole, sum));
    }

    final boolean isFinite() {
        return Double.isFinite(high + low);
    }

    final BigDecimal toDecimal() {
        return new BigDecimal(overflow)
                .add(BigDecimal.valueOf(whole))
                .add(new BigDecimal(high))
                .add(new BigDecimal(low));
    }

    final void writeTotal(Encoder out) {
        out.signed(whole).count((overflow.signum() != 0 ? 2 : 0) + (fractional ? 1 : 0));
        if (overflow.signum() != 0) {
            out.value(Num.of(overflow));
        }
        if (fractional) {
            out.real(high).real(low);
        }
    }

    final void readTotal(Decoder in) {
        whole = in.signed();
        int parts = in.below(4);
        if (parts >= 2 && in.value() instanceof Num large) {
            add(large);
        }
        if (parts % 2 == 1) {
            fractional = true;
            high = in.real();
            low = in.real();
        }
    }
}
