package weir.value;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What stands before the fraction in numbers that are written as text. */
public enum DecimalMark {
    POINT('.', ','),
    COMMA(',', '.');

    /** An IP address, which would pass for a number with points between its thousands. */
    private static final Pattern ADDRESS = Pattern.compile("[12]?\\d\\d?(\\.[12]\\d\\d){3}");

    private final char symbol;
    private final Pattern separator;
    private final Pattern number;

    DecimalMark(char symbol, char other) {
        this.symbol = symbol;
        separator = Pattern.compile("[" + other + "'\u2019 \u00A0\u202F]");
        number = Pattern.compile("[-+]?(?:\\d*|[1-9]\\d{0,2}(" + separator + ")\\d{3}(?:\\1\\d{3}){0,9})(?:[" + symbol
                + "]\\d+)?(?:[eE][-+]?\\d+)?");
    }

    /** Reads a number with this mark, and with any separator between its thousands: {@code 1.234,5}. Else null. */
    public @Nullable Num parse(String written) {
        String text = written.strip().replace('\u2212', '-');
        return number.matcher(text).matches() && !isAddress(text)
                ? Num.parse(separator.matcher(text).replaceAll("").replace(symbol, '.'))
                : null;
    }

    public static boolean isAddress(String text) {
        return ADDRESS.matcher(text).matches();
    }
}
