package weir.time;

import java.time.DateTimeException;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * Reads ISO 8601 as devices and databases write it: with a space for the T, with or without seconds or separators, and
 * with an offset of any length. No one DateTimeFormatter takes all of these, and a chain of them is ten times slower.
 */
public final class IsoTime {
    private final String text;
    private int at;
    private boolean valid = true;

    private IsoTime(String text) {
        this.text = text;
    }

    public static @Nullable WrittenTime parse(String text) {
        return new IsoTime(text.strip()).dateTime();
    }

    private @Nullable WrittenTime dateTime() {
        int year = digits(4, 9999);
        boolean extended = take('-');
        int month = digits(2, 12);
        valid &= take('-') == extended;
        int day = digits(2, 31);
        if (!valid) {
            return null;
        }
        long micros;
        try {
            micros = LocalDate.of(year, month, day).toEpochDay() * Times.DAY;
        } catch (DateTimeException e) {
            return null;
        }
        boolean local = true;
        if (take('T') || take('t') || take(' ')) {
            micros += timeOfDay();
            local = at == text.length();
            micros -= local ? 0 : offset();
        }
        return valid && at == text.length() ? new WrittenTime(micros, local) : null;
    }

    private long timeOfDay() {
        // Spreadsheets drop the hour's leading zero.
        long micros = digits(text.startsWith(":", at + 1) ? 1 : 2, 24) * Times.HOUR;
        if (take(':') || atDigit()) {
            micros += digits(2, 59) * Times.MINUTE;
            if (take(':') || atDigit()) {
                // A leap second counts as the second before it.
                micros += Math.min(digits(2, 60), 59) * Times.SECOND + fraction();
            }
        }
        valid &= micros <= Times.DAY;
        return micros;
    }

    private long fraction() {
        long micros = 0;
        if (take('.') || take(',')) {
            valid &= atDigit();
            for (long unit = Times.SECOND / 10; atDigit(); unit /= 10) {
                micros += (text.charAt(at++) - '0') * unit;
            }
        }
        return micros;
    }

    private long offset() {
        take(' ');
        long offset = 0;
        int sign = take('+') ? 1 : take('-') ? -1 : 0;
        if (sign != 0) {
            offset = digits(2, 18) * Times.HOUR;
            offset += take(':') || atDigit() ? digits(2, 59) * Times.MINUTE : 0;
        } else if (text.startsWith("UTC", at) || text.startsWith("GMT", at)) {
            at += 3;
        } else {
            valid &= take('Z') || take('z');
        }
        // A zone's name in brackets adds nothing to the offset before it.
        if (take('[') && text.endsWith("]")) {
            at = text.length();
        } else {
            valid &= !text.endsWith("[");
        }
        return sign * offset;
    }

    private int digits(int count, int highest) {
        int end = at + count;
        boolean fits = end <= text.length();
        int number = 0;
        for (int next = at; fits && next < end; next++) {
            int digit = text.charAt(next) - '0';
            fits = digit >= 0 && digit <= 9;
            number = number * 10 + digit;
        }
        valid &= fits && number <= highest;
        at = fits ? end : at;
        return fits ? number : 0;
    }

    private boolean atDigit() {
        return at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9';
    }

    private boolean take(char wanted) {
        boolean found = at < text.length() && text.charAt(at) == wanted;
        at += found ? 1 : 0;
        return found;
    }
}
