package weir.filter;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weir.value.DecimalMark;
import weir.value.Num;
import weir.value.Value;

/** Texts that are a number and a unit, such as {@code 9.5 °C}, {@code 45%} and {@code 1,200 m3/h}. */
public final class Quantities {
    private static final int LONGEST = 60;

    /** One word and perhaps a short second, with digits only as powers. So dates, versions and most names are none. */
    private static final String UNIT =
            "(?=[\\p{L}\\p{So}\\p{Sc}%‰/'\"])(?:[^\\d\\h]|(?<=m)[23]|(?<=[-^])[123]){1,16}(?:\\h[^\\d\\h]{1,3})?";

    private static final Pattern QUANTITY =
            Pattern.compile("([-+\u2212]?[.,]?\\d(?:[\\d.,'\u2019\\h]*\\d)?(?:[eE][-+]?\\d+)?)\\h*" + UNIT);

    private Quantities() {}

    /** What a value is ordered by: its {@linkplain #numberOf number} if it has one, and else itself. */
    public static Value rankOf(Value value) {
        Num number = numberOf(value);
        return number == null ? value : number;
    }

    /** The number that a value is or, if it is a quantity, starts with. Else null. */
    public static @Nullable Num numberOf(Value value) {
        Num number = value.number();
        if (number != null || !(value instanceof Value.Text text) || text.text().length() > LONGEST) {
            return number;
        }
        Matcher quantity = QUANTITY.matcher(text.text().strip());
        if (!quantity.matches()) {
            return null;
        }
        Num withPoint = DecimalMark.POINT.parse(quantity.group(1));
        return withPoint == null ? DecimalMark.COMMA.parse(quantity.group(1)) : withPoint;
    }
}
