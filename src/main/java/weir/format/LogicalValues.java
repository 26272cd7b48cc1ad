package weir.format;

import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import weir.message.Rejected;
import weir.message.Rejection.Reason;
import weir.time.Times;
import weir.value.Num;
import weir.value.Value;

/** The values for the types that JSON lacks. Each is what the message's JSON twin would have. */
public final class LogicalValues {
    private static final int SECONDS_IN_DAY = 86_400;
    private static final long NANOS_IN_SECOND = 1_000_000_000;
    private static final byte[] TIME_FORM = "0000-00-00T00:00:00.000000000Z".getBytes(StandardCharsets.ISO_8859_1);

    /** Below this, floats lie less than a thousandth apart. */
    private static final float FINE_FLOATS = 8192;

    private LogicalValues() {}

    /** The shortest decimal that is this float: 21.1, and not 21.100000381. */
    public static Num ofFloat(float number) {
        double thousandths = Math.rint(number * 1000.0) / 1000;
        if (Math.abs(number) < FINE_FLOATS && (float) thousandths == number) {
            return Num.of(thousandths);
        }
        return Num.of(
                Float.isFinite(number) ? NumberInput.parseDouble(NumberOutput.toString(number, true), true) : number);
    }

    public static Num ofUnsigned(long bits) {
        return bits >= 0 ? Num.of(bits) : Num.of(new BigInteger(Long.toUnsignedString(bits)));
    }

    /** @param from where the unscaled value starts, in two's complement */
    public static Value ofDecimal(byte[] bytes, int from, int length, int scale) throws Rejected {
        if (length > Num.MAX_DIGITS / 2) {
            throw tooManyDigits();
        }
        return ofDecimal(new BigDecimal(length == 0 ? BigInteger.ZERO : new BigInteger(bytes, from, length), scale));
    }

    /** A number, or numeric text where it has a fraction and more digits than a double holds. */
    public static Value ofDecimal(BigDecimal decimal) throws Rejected {
        if (Math.abs((long) decimal.scale()) + decimal.precision() > Num.MAX_DIGITS) {
            throw tooManyDigits();
        }
        if (decimal.scale() <= 0) {
            return Num.of(decimal.toBigInteger());
        }
        double near = decimal.doubleValue();
        if ((decimal.precision() <= 15 && decimal.scale() < 300)
                || (Double.isFinite(near)
                        && new BigDecimal(NumberOutput.toString(near, true)).compareTo(decimal) == 0)) {
            return Num.of(near);
        }
        BigDecimal shortest = decimal.stripTrailingZeros();
        return shortest.scale() <= 0 ? Num.of(shortest.toBigInteger()) : new Value.Text(shortest.toPlainString());
    }

    private static Rejected tooManyDigits() {
        return new Rejected(Reason.TOO_LARGE, "a decimal has more than " + Num.MAX_DIGITS + " digits");
    }

    public static Value ofBytes(byte[] bytes, int from, int length) {
        return new Value.Text(HexFormat.of().formatHex(bytes, from, from + length));
    }

    /** @param local whether it is the reading of a clock, which names no zone */
    public static Value ofTimestamp(long count, long inSecond, boolean local) {
        int nanos = (int) (Math.floorMod(count, inSecond) * (NANOS_IN_SECOND / inSecond));
        return ofTime(Math.floorDiv(count, inSecond), nanos, local);
    }

    /** As {@code Instant} writes it, which takes longer than all the rest of a small message does. */
    public static Value ofTime(long seconds, int nanos, boolean local) {
        if (seconds < Times.EARLIEST / Times.SECOND || seconds > Times.LATEST / Times.SECOND) {
            // As a bare number it could pass for a time in another unit.
            return new Value.Text(seconds + " s after 1970");
        }
        LocalDate date = LocalDate.ofEpochDay(Math.floorDiv(seconds, SECONDS_IN_DAY));
        int clock = Math.floorMod(seconds, SECONDS_IN_DAY);
        byte[] text = TIME_FORM.clone();
        putPair(text, 0, date.getYear() / 100);
        putPair(text, 2, date.getYear() % 100);
        putPair(text, 5, date.getMonthValue());
        putPair(text, 8, date.getDayOfMonth());
        putPair(text, 11, clock / 3600);
        putPair(text, 14, clock / 60 % 60);
        putPair(text, 17, clock % 60);
        int end = nanos == 0 ? 19 : nanos % 1_000_000 == 0 ? 23 : nanos % 1000 == 0 ? 26 : 29;
        putDigits(text, end, end == 23 ? nanos / 1_000_000 : end == 26 ? nanos / 1000 : nanos);
        text[end] = 'Z';
        return new Value.Text(new String(text, 0, local ? end : end + 1, StandardCharsets.ISO_8859_1));
    }

    private static void putPair(byte[] text, int at, int number) {
        text[at] = (byte) ('0' + number / 10);
        text[at + 1] = (byte) ('0' + number % 10);
    }

    private static void putDigits(byte[] text, int end, int number) {
        for (int at = end - 1, rest = number; rest > 0; at--, rest /= 10) {
            text[at] = (byte) ('0' + rest % 10);
        }
    }

    public static Value ofDate(int daysSince1970) {
        return new Value.Text(LocalDate.ofEpochDay(daysSince1970).toString());
    }

    /** The count itself if it lies outside a day. */
    public static Value ofTimeOfDay(long count, long inSecond) {
        if (count < 0 || count / inSecond >= SECONDS_IN_DAY) {
            return Num.of(count);
        }
        return new Value.Text(
                DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.ofNanoOfDay(count * (NANOS_IN_SECOND / inSecond))));
    }
}
