package weir.filter;

import java.time.ZoneOffset;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import weir.time.IsoTime;
import weir.time.WrittenTime;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

/** When two values are the same, and which is the lesser. */
public final class Ordering {
    /** In the order in which {@code min} and {@code max} prefer them. */
    public enum ValueKind {
        NUMBER,
        INSTANT,
        TEXT,
        ARRAY,
        UNORDERED
    }

    private Ordering() {}

    public static ValueKind kind(Value value) {
        if (value.number() != null) {
            return ValueKind.NUMBER;
        }
        if (value instanceof Value.Text) {
            return instant(value) != null ? ValueKind.INSTANT : ValueKind.TEXT;
        }
        return value instanceof Value.Items ? ValueKind.ARRAY : ValueKind.UNORDERED;
    }

    /** Numbers by value, date-times as instants, text by code point, arrays item by item, and unlike values by kind. */
    public static int compare(Value left, Value right) {
        Num leftNumber = left.number();
        Num rightNumber = right.number();
        if (leftNumber != null && rightNumber != null) {
            return leftNumber.compareTo(rightNumber);
        }
        WrittenTime leftTime = instant(left);
        WrittenTime rightTime = instant(right);
        if (leftTime != null && rightTime != null) {
            return Long.compare(leftTime.in(ZoneOffset.UTC), rightTime.in(ZoneOffset.UTC));
        }
        if (left instanceof Value.Items a && right instanceof Value.Items b) {
            return Arrays.compare(a.items().toArray(Value[]::new), b.items().toArray(Value[]::new), Ordering::compare);
        }
        int byKind = kind(left).compareTo(kind(right));
        return byKind != 0 ? byKind : byCodePoint(left.text(), right.text());
    }

    /**
     * Whether a value matches one from the config. A number there matches numeric text too, but text matches only
     * itself, so that "007" is not 7.
     */
    public static boolean matches(Value value, Value configured) {
        boolean isText = configured instanceof Value.Text;
        if (configured instanceof Num || configured instanceof Value.Bool || (isText && value instanceof Num)) {
            Num number = value.number();
            Num wanted = configured.number();
            if (number != null && wanted != null) {
                return number.compareTo(wanted) == 0
                        && !(isText && configured.text().matches("0[0-9]+"));
            }
        }
        if (value instanceof Fields || value instanceof Value.Items) {
            return value.equals(configured);
        }
        return !value.isNull() && !configured.isNull() && value.text().equals(configured.text());
    }

    public static int byCodePoint(String left, String right) {
        int shared = Math.min(left.length(), right.length());
        for (int at = 0; at < shared; at++) {
            if (left.charAt(at) != right.charAt(at)) {
                return Integer.compare(left.codePointAt(at), right.codePointAt(at));
            }
        }
        return left.length() - right.length();
    }

    private static @Nullable WrittenTime instant(Value value) {
        return value instanceof Value.Text text && value.number() == null ? IsoTime.parse(text.text()) : null;
    }
}
