package weir.expression;

import java.math.BigInteger;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weir.value.Num;
import weir.value.Value;

/** {@code hex}, {@code bits} and {@code signed}, which take a device's packed payload apart. */
final class BitFields {
    /** No finite number has more. */
    private static final int MOST_BITS = 1024;

    private static final Pattern PREFIX_OR_GAP =
            Pattern.compile("^0[xX]|(?<=\\p{XDigit})[ :-](?:0[xX])?(?=\\p{XDigit}{2})");
    private static final Pattern DIGITS = Pattern.compile("\\p{XDigit}{1," + MOST_BITS / 4 + "}");

    private BitFields() {}

    /** The digits of an integer such as 1234 are hex all the same: its sender has left out the quotes. */
    static Value hex(Value value) {
        boolean hasDigits = value instanceof Value.Text || value instanceof Num.Whole || value instanceof Num.Big;
        if (!hasDigits || value.text().length() > 2 * MOST_BITS) {
            return Value.NULL;
        }
        String digits = PREFIX_OR_GAP.matcher(value.text().strip()).replaceAll("");
        return DIGITS.matcher(digits).matches() ? Arithmetic.exact(new BigInteger(digits, 16)) : Value.NULL;
    }

    /** A negative number counts as its two's complement. */
    static Value bits(Num number, Num from, Num count) {
        BigInteger whole = integer(number);
        return whole == null || !isWidth(from, 0) || !isWidth(count, 1)
                ? Value.NULL
                : Arithmetic.exact(lowest(whole.shiftRight((int) from.toDouble()), (int) count.toDouble()));
    }

    static Value signed(Num number, Num bits) {
        BigInteger whole = integer(number);
        if (whole == null || !isWidth(bits, 1)) {
            return Value.NULL;
        }
        int width = (int) bits.toDouble();
        BigInteger unsigned = lowest(whole, width);
        return Arithmetic.exact(
                unsigned.testBit(width - 1) ? unsigned.subtract(BigInteger.ONE.shiftLeft(width)) : unsigned);
    }

    private static BigInteger lowest(BigInteger number, int count) {
        return number.and(BigInteger.ONE.shiftLeft(count).subtract(BigInteger.ONE));
    }

    private static boolean isWidth(Num number, int least) {
        return isWhole(number) && number.toDouble() >= least && number.toDouble() <= MOST_BITS;
    }

    private static @Nullable BigInteger integer(Num number) {
        return isWhole(number) ? number.toDecimal().toBigInteger() : null;
    }

    private static boolean isWhole(Num number) {
        return number.toDouble() == Math.rint(number.toDouble());
    }
}
