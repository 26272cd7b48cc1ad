package weir.sensor;

import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import weir.value.Num;
import weir.value.SeriesKey;
import weir.value.Value;

/**
 * A {@code sensor_id} is a number if its text is how a 64-bit integer is written, and else text, whatever the catalog's
 * format: "7" is 7, and 007 is another sensor. As the last part of a series' key it has a form that sorts 9 before 10.
 */
public final class SensorIds {
    public static final String FIELD = "sensor_id";

    /** The order of their key parts. */
    static final Comparator<Value> ORDER = (left, right) -> left instanceof Num a && right instanceof Num b
            ? a.compareTo(b)
            : keyPart(left).text().compareTo(keyPart(right).text());

    private static final Pattern INTEGER_WITH_POINT = Pattern.compile("(0|-?[1-9][0-9]*)\\.0");
    private static final String NUMBER = "#";
    private static final String TEXT = "=";

    private SensorIds() {}

    /** Tools that hold a column as floating point write the id 7 as 7.0, for a sensor or a device. */
    static String withoutPoint(String id) {
        return id.endsWith(".0") && INTEGER_WITH_POINT.matcher(id).matches() ? id.substring(0, id.length() - 2) : id;
    }

    public static Value of(String written) {
        String text = withoutPoint(written);
        return Num.parse(text) instanceof Num.Whole whole && whole.text().equals(text) ? whole : new Value.Text(text);
    }

    /** What a series' key holds for the id. */
    public static Value keyPart(Value id) {
        if (id instanceof Num.Whole whole) {
            return new Value.Text(NUMBER + HexFormat.of().toHexDigits(whole.value() ^ Long.MIN_VALUE));
        }
        return id.isNull() ? id : new Value.Text(TEXT + id.text());
    }

    /** The id in the key of a decoded reading. */
    public static Value of(SeriesKey series) {
        List<Value> parts = series.texts();
        Value part = parts.get(parts.size() - 1);
        if (part.isNull()) {
            return part;
        }
        String rest = part.text().substring(1);
        return part.text().startsWith(NUMBER)
                ? Num.of(HexFormat.fromHexDigitsToLong(rest) ^ Long.MIN_VALUE)
                : new Value.Text(rest);
    }
}
