package weir.sensor;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import org.jspecify.annotations.Nullable;
import weir.value.Num;
import weir.value.Value;

/** How a raw value becomes a reading. */
interface Decoding {
    Decoding IDENTITY = (raw, sent) -> raw;

    /**
     * Null if the value cannot be decoded.
     *
     * @param sent the value as the device wrote it, which may have more digits than the number
     */
    @Nullable
    Num decode(Num raw, Value sent);

    /** What a value must be, for a rejection. */
    default String needs() {
        return "a smaller number";
    }

    static Decoding scaled(@Nullable Num divider, @Nullable Num multiplier) {
        if (divider == null || divider.toDouble() == 0) {
            return IDENTITY;
        }
        BigDecimal factor = (multiplier == null ? BigDecimal.ONE : Decimals.written(multiplier))
                .divide(Decimals.written(divider), MathContext.DECIMAL128)
                .stripTrailingZeros();
        return factor.compareTo(BigDecimal.ONE) == 0 ? IDENTITY : new Scale(factor);
    }

    record Scale(BigDecimal factor) implements Decoding {
        @Override
        public @Nullable Num decode(Num raw, Value sent) {
            BigDecimal product = Decimals.written(raw).multiply(factor);
            double rounded = product.doubleValue();
            boolean longInteger = Math.abs(rounded) >= Decimals.EXACT && !(raw instanceof Num.Real) && isWhole(product);
            return (longInteger ? Num.of(product.toBigInteger()) : Decimals.figure(rounded)).number();
        }
    }

    /** One bit of a word, which may be signed or unsigned: -1 and 18446744073709551615 have the same bits. */
    record Bit(int index) implements Decoding {
        @Override
        public @Nullable Num decode(Num raw, Value sent) {
            if (raw instanceof Num.Whole whole) {
                return Num.of(whole.value() >>> index & 1);
            }
            BigInteger word = raw instanceof Num.Big big ? big.value() : exactly(raw.toDouble(), sent);
            boolean fits = word != null && word.bitLength() <= (word.signum() < 0 ? Long.SIZE - 1 : Long.SIZE);
            return word != null && fits ? Num.of(word.testBit(index) ? 1 : 0) : null;
        }

        /** A large number with a point or an exponent has lost its low bits, unless it came as text with them all. */
        private static @Nullable BigInteger exactly(double value, Value sent) {
            if (Math.abs(value) < Decimals.EXACT) {
                return value == Math.rint(value) ? BigInteger.valueOf((long) value) : null;
            }
            BigDecimal written =
                    sent instanceof Value.Text ? new BigDecimal(sent.text().strip()) : null;
            return written != null && written.scale() >= 0 && isWhole(written) ? written.toBigInteger() : null;
        }

        @Override
        public String needs() {
            return "a 64-bit integer with all its digits";
        }
    }

    private static boolean isWhole(BigDecimal number) {
        return number.stripTrailingZeros().scale() <= 0;
    }
}
