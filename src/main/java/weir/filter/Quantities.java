package weir.filter;

import java.util.List;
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

    private static final String NUMBER = "[-+\u2212]?[.,]?\\d(?:[\\d.,'\u2019\\h]*\\d)?(?:[eE][-+]?\\d+)?";
    private static final Pattern QUANTITY = Pattern.compile("(" + NUMBER + ")\\h*" + UNIT);

    private static final Pattern GROUPED = Pattern.compile(NUMBER);
    private static final Pattern PLAIN = Pattern.compile("[-+\u2212]?(?:\\d+(?:[.,]\\d+)?|[.,]\\d+)(?:[eE][-+]?\\d+)?");

    private Quantities() {}

    /** What a value is ordered by: its {@linkplain #numberOf number} if it has one, and else itself. */
    public static Value rankOf(Value value) {
        Num number = numberOf(value);
        return number == null ? value : number;
    }

    /**
     * The number with which a text starts, whatever follows it. Else null.
     *
     * @param mark settles {@code 1,200}, which is otherwise 1200
     */
    public static @Nullable Num leadingNumber(Value value, @Nullable DecimalMark mark) {
        if (!(value instanceof Value.Text text) || value.number() != null) {
            return value.number();
        }
        String written = text.text().strip();
        for (Pattern form : List.of(GROUPED, PLAIN)) {
            Matcher start = form.matcher(written).region(0, Math.min(written.length(), Num.MAX_DIGITS + 1));
            Num number = start.lookingAt() ? parse(start.group(), mark) : null;
            if (number != null) {
                return number;
            }
        }
        return null;
    }

    private static @Nullable Num parse(String digits, @Nullable DecimalMark first) {
        Num number = (first == DecimalMark.COMMA ? first : DecimalMark.POINT).parse(digits);
        return number != null
                ? number
                : (first == DecimalMark.COMMA ? DecimalMark.POINT : DecimalMark.COMMA).parse(digits);
    }

    /** The number that a value is or, if it is a quantity, starts with. Else null. */
    public static @Nullable Num numberOf(Value value) {
        Num number = value.number();
        if (number != null || !(value instanceof Value.Text text) || text.text().length() > LONGEST) {
            return number;
        }
        Matcher quantity = QUANTITY.matcher(text.text().strip());
        return quantity.matches() ? parse(quantity.group(1), null) : null;
    }
}
