package weir.time;

import java.time.Month;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the dates besides ISO 8601 that can mean only one day, by rewriting them as ISO 8601. That leaves out 07/08/2026,
 * 07-08-2026, years of two digits, and zones such as CST and IST, of which there are several.
 */
final class CommonDates {
    private static final int LONGEST = 100;

    private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\\.?,? )?";
    private static final String YEAR = "(?<year>\\d{4})";
    private static final String MONTH = "(?<month>\\d\\d?)";
    private static final String MONTH_NAME = "(?<month>[a-z]{3,9})\\.?";
    private static final String DAY = "(?<day>\\d\\d?)";

    /** A name after an offset adds nothing to it: Go writes "+0200 CEST", and JavaScript "GMT+0200 (Central ...)". */
    private static final String ZONE =
            "(?: ?(?<utc>z|utc?|gmt)?(?:(?<sign>[-+])(?<hours>\\d\\d?)(?::?(?<minutes>\\d\\d))?"
                    + "(?: (?![ap]m)[a-z]{2,5}| [-+]\\d{2,4}| \\(.*\\))?(?: m=[-+][\\d.]+)?)?)";

    private static final String CLOCK = "(?:(?:t|,? | at )(?<hour>\\d\\d?)(?<rest>:\\d\\d(?::\\d\\d(?:[.,]\\d+)?)?)"
            + "(?: ?(?<half>[ap])\\.?m\\.?)?" + ZONE + ")?";

    private static final List<Pattern> LAYOUTS = List.of(
            layout(DAY + "\\. ?" + MONTH + "\\. ?" + YEAR + "\\.?" + CLOCK),
            layout(YEAR + "(?<mark>[-/.])" + MONTH + "\\k<mark>" + DAY + CLOCK),
            layout(DAY + "\\.?[- ]" + MONTH_NAME + "[- ]" + YEAR + CLOCK),
            layout(MONTH_NAME + " " + DAY + ",? " + YEAR + CLOCK),
            layout(YEAR + "[- ]" + MONTH_NAME + "[- ]" + DAY + CLOCK),
            layout(MONTH_NAME + " " + DAY + CLOCK + " " + YEAR));

    /** From .NET. The milliseconds are UTC whatever offset follows them. */
    private static final Pattern DOT_NET = Pattern.compile("\\\\?/Date\\((-?\\d{1,15})(?:[-+]\\d{4})?\\)\\\\?/");

    private static final Pattern SPACES = Pattern.compile("\\h{2,}|[\\h&&[^ ]]");

    private CommonDates() {}

    private static Pattern layout(String date) {
        return Pattern.compile(WEEKDAY + date, Pattern.CASE_INSENSITIVE);
    }

    static @Nullable WrittenTime parse(String written) {
        if (written.length() > LONGEST) {
            return null;
        }
        String text = SPACES.matcher(written.strip()).replaceAll(" ");
        for (Pattern layout : LAYOUTS) {
            Matcher parts = layout.matcher(text);
            if (parts.matches()) {
                return read(parts);
            }
        }
        Matcher millis = DOT_NET.matcher(text);
        return millis.matches() ? new WrittenTime(Long.parseLong(millis.group(1)) * Times.MILLISECOND, false) : null;
    }

    private static @Nullable WrittenTime read(Matcher parts) {
        String date = parts.group("year") + "-" + twoDigits(month(parts.group("month"))) + "-"
                + twoDigits(parts.group("day"));
        if (parts.group("hour") == null) {
            return IsoTime.parse(date);
        }
        int hour = Integer.parseInt(parts.group("hour"));
        String half = parts.group("half");
        if (half != null) {
            if (hour > 12) {
                return null;
            }
            hour = hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0);
        }
        return IsoTime.parse(date + "T" + hour + parts.group("rest") + offset(parts));
    }

    /** The number of a month, given as such or by the start of its English name; 0 if it is none. */
    private static String month(String written) {
        if (Character.isDigit(written.charAt(0))) {
            return written;
        }
        for (Month month : Month.values()) {
            if (month.name().startsWith(written.toUpperCase(Locale.ROOT))) {
                return String.valueOf(month.getValue());
            }
        }
        return "0";
    }

    private static String offset(Matcher parts) {
        if (parts.group("sign") == null) {
            return parts.group("utc") == null ? "" : "Z";
        }
        String minutes = parts.group("minutes");
        return parts.group("sign") + twoDigits(parts.group("hours")) + (minutes == null ? "" : minutes);
    }

    private static String twoDigits(String number) {
        return number.length() == 1 ? "0" + number : number;
    }
}
