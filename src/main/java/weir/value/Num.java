package weir.value;

import com.fasterxml.jackson.core.io.NumberInput;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** A number. Integers keep every digit. */
public abstract sealed class Num extends Value implements Comparable<Num> permits Num.Whole, Num.Big, Num.Real {
    public static final int MAX_DIGITS = 1000;
    public static final Num ZERO = new Whole(0);

    private Num() {}

    public static Num of(long value) {
        return new Whole(value);
    }

    public static Num of(double value) {
        return new Real(value, 0);
    }

    public static Num of(BigInteger value) {
        return value.bitLength() < Long.SIZE ? new Whole(value.longValue()) : new Big(value);
    }

    /** The result of a calculation, which has none if it overflowed. */
    public static Value orNull(double value) {
        return Double.isFinite(value) ? of(value) : NULL;
    }

    /** Reads {@code -12}, {@code 200.}, {@code .5} or {@code 1e3}. Anything else, or too large for a double, is null. */
    public static @Nullable Num parse(String padded) {
        String text = padded.strip();
        int start = afterSign(text, 0);
        int end = afterDigits(text, start);
        if (text.length() > MAX_DIGITS) {
            return null;
        }
        if (end == text.length() && end > start) {
            return end - start < 19
                    ? new Whole(Long.parseLong(text))
                    : of(new BigInteger(text)).number();
        }
        int digits = end - start;
        if (text.startsWith(".", end)) {
            end = afterDigits(text, end + 1);
            digits = end - start - 1;
        }
        if (text.startsWith("e", end) || text.startsWith("E", end)) {
            int exponent = afterSign(text, end + 1);
            end = afterDigits(text, exponent);
            digits = end == exponent ? 0 : digits;
        }
        return digits > 0 && end == text.length()
                ? of(NumberInput.parseDouble(text, true)).number()
                : null;
    }

    private static int afterSign(String text, int at) {
        return text.startsWith("-", at) || text.startsWith("+", at) ? at + 1 : at;
    }

    private static int afterDigits(String text, int from) {
        int at = from;
        while (at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
            at++;
        }
        return at;
    }

    public abstract double toDouble();

    /** For adding up: with the digits that rounding took from a formula's result, so that three thirds are 1. */
    public double unrounded() {
        return toDouble();
    }

    /** The exact value. Only a finite number has one. */
    public abstract BigDecimal toDecimal();

    @Override
    public @Nullable Num number() {
        return Double.isFinite(toDouble()) ? this : null;
    }

    /** By value, so 1 and 1.0 compare as equal. */
    @Override
    public int compareTo(Num other) {
        double mine = toDouble();
        double theirs = other.toDouble();
        if (mine != theirs) {
            return mine < theirs ? -1 : 1;
        }
        return Math.abs(mine) < 0x1p53 || Double.isInfinite(mine)
                ? 0
                : toDecimal().compareTo(other.toDecimal());
    }

    public static final class Whole extends Num {
        private final long value;

        private Whole(long value) {
            this.value = value;
        }

        public long value() {
            return value;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Whole that && value == that.value;
        }

        @Override
        public int hashCode() {
            return Long.hashCode(value);
        }

        @Override
        public double toDouble() {
            return (double) value;
        }

        @Override
        public BigDecimal toDecimal() {
            return BigDecimal.valueOf(value);
        }

        @Override
        public Num number() {
            return this;
        }

        @Override
        public String text() {
            return Long.toString(value);
        }
    }

    /** An integer that no long can hold. */
    public static final class Big extends Num {
        private final BigInteger value;

        private Big(BigInteger value) {
            this.value = value;
        }

        public BigInteger value() {
            return value;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Big that && value.equals(that.value);
        }

        @Override
        public int hashCode() {
            return value.hashCode();
        }

        @Override
        public double toDouble() {
            return value.doubleValue();
        }

        @Override
        public BigDecimal toDecimal() {
            return new BigDecimal(value);
        }
    }

    /** May be NaN or infinite, as a device sent it; {@link #number()} is then null. */
    public static final class Real extends Num {
        private final double value;
        private final int roundedOff;

        public Real(double value, int roundedOff) {
            this.value = value;
            this.roundedOff = roundedOff;
        }

        public double value() {
            return value;
        }

        /**
         * Of a formula's result: by how many doubles its size was larger before it was rounded. Only {@link #unrounded} counts
         * that, so the number shows and compares as its value.
         */
        public int roundedOff() {
            return roundedOff;
        }

        @Override
        public double unrounded() {
            return roundedOff == 0 ? value : Double.longBitsToDouble(Double.doubleToRawLongBits(value) + roundedOff);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Real that && Double.compare(value, that.value) == 0;
        }

        @Override
        public int hashCode() {
            return Double.hashCode(value);
        }

        @Override
        public double toDouble() {
            return value;
        }

        @Override
        public BigDecimal toDecimal() {
            return new BigDecimal(value);
        }
    }
}
