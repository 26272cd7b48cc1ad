package weir.config.yaml;

import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.TreeSet;
import java.util.regex.Pattern;
import weir.time.CalendarDuration;
import weir.value.Num;
import weir.value.UserError;
import weir.value.Value;
import weir.value.Wording;

/** Readers of one value's text, for {@link Setting#as}. Each throws a {@link UserError} for text that it cannot use. */
public final class Scalars {
    private static final Pattern LEADING_ZERO = Pattern.compile("[-+]?0[0-9]+");
    private static final Pattern HEXADECIMAL = Pattern.compile("0x[0-9a-fA-F]{1,32}");

    private Scalars() {}

    /** For text with a grammar of its own, where curly quotes would pass for part of a word. */
    public static String straight(String text) {
        if (SyntaxErrors.hasCurlyQuotes(text)) {
            throw new UserError(SyntaxErrors.CURLY_QUOTES);
        }
        return text;
    }

    public static boolean flag(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw new UserError(Wording.quote(text) + " is neither true nor false");
        };
    }

    public static int integer(String text, int least, int most) {
        if (Num.parse(text) instanceof Num.Whole whole && whole.value() >= least && whole.value() <= most) {
            return (int) whole.value();
        }
        throw new UserError(Wording.quote(text) + " is not a whole number from " + least + " to " + most);
    }

    public static CalendarDuration positiveLength(String text) {
        CalendarDuration length = CalendarDuration.parse(text);
        if (length.equals(CalendarDuration.ZERO)) {
            throw new UserError("it must be longer than zero");
        }
        return length;
    }

    /** The constant of that name, in any letter case. */
    public static <E extends Enum<E>> E choice(String text, E[] constants) {
        List<String> names = Arrays.stream(constants)
                .map(constant -> constant.name().toLowerCase(Locale.ROOT))
                .toList();
        int at = names.indexOf(text.toLowerCase(Locale.ROOT));
        if (at < 0) {
            throw new UserError(Wording.quote(text) + " is not one of " + String.join(", ", names)
                    + (text.length() > 2 ? Wording.suggestion(text, names) : ""));
        }
        return constants[at];
    }

    public static ZoneId zone(String text) {
        try {
            return text.equalsIgnoreCase("UTC") ? ZoneOffset.UTC : ZoneId.of(text);
        } catch (DateTimeException e) {
            TreeSet<String> zones = new TreeSet<>(ZoneId.getAvailableZoneIds());
            String city = "/" + text.replace(' ', '_').toLowerCase(Locale.ROOT);
            String meant = zones.stream()
                    .filter(zone -> zone.toLowerCase(Locale.ROOT).endsWith(city))
                    .findFirst()
                    .orElse(text);
            // No suggestion for an abbreviation: CET and EET differ by one letter, and by an hour.
            String suggestion = meant.contains("/") ? Wording.suggestion(meant, zones) : "";
            throw new UserError(Wording.quote(text) + " is not a time zone"
                    + (suggestion.isEmpty() ? "; write it like Europe/Berlin, UTC or +05:30" : suggestion));
        }
    }

    /** What YAML 1.2 makes of text without quotes, except that {@code 007} is a name and not seven. */
    public static Value plain(String text) {
        if (HEXADECIMAL.matcher(text).matches()) {
            return Num.of(new BigInteger(text.substring(2), 16));
        }
        return switch (text) {
            case "", "~", "null", "Null", "NULL" -> Value.NULL;
            case "true", "True", "TRUE" -> Value.Bool.TRUE;
            case "false", "False", "FALSE" -> Value.Bool.FALSE;
            case ".nan", ".NaN", ".NAN" -> Num.of(Double.NaN);
            case ".inf", "+.inf", ".Inf", ".INF" -> Num.of(Double.POSITIVE_INFINITY);
            case "-.inf", "-.Inf", "-.INF" -> Num.of(Double.NEGATIVE_INFINITY);
            default -> {
                Num number = LEADING_ZERO.matcher(text).matches() ? null : Num.parse(text);
                yield number != null ? number : new Value.Text(text);
            }
        };
    }
}
