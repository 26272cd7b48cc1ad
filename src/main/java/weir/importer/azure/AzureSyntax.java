package weir.importer.azure;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import weir.time.CalendarDuration;
import weir.time.Times;
import weir.value.Path;
import weir.value.UserError;
import weir.value.Wording;

/** The paths and durations of Azure IoT Data Processor. */
final class AzureSyntax {
    private static final String QUOTED = "\"(?:[^\"\\\\]|\\\\.)*+\"";
    private static final Pattern SEGMENT =
            Pattern.compile("\\.[a-zA-Z_]\\w*+|\\." + QUOTED + "|\\.?\\[(?:" + QUOTED + "|-?\\d++)]");
    private static final Pattern PART = Pattern.compile("\\G(\\d{1,20}(?:\\.\\d{0,20})?|\\.\\d{1,20})(\\p{L}+)");

    /** In milliseconds. The micro sign has two code points. */
    private static final Map<String, String> UNITS = Map.of(
            "h", "3600e3", "m", "60e3", "s", "1e3", "ms", "1", "us", "1e-3", "\u00B5s", "1e-3", "\u03BCs", "1e-3", "ns",
            "1e-6");

    private AzureSyntax() {}

    /** A lone dot is the whole message. */
    static Path path(String written) {
        String text = written.strip();
        if (!text.startsWith(".")) {
            throw new UserError(
                    Wording.quote(text) + " is not a path: it must start with a dot, as .payload.level does");
        }
        if (text.equals(".")) {
            return Path.ROOT;
        }
        Matcher segment = SEGMENT.matcher(text);
        for (int at = 0; at < text.length(); at = segment.end()) {
            if (!segment.region(at, text.length()).lookingAt()) {
                throw new UserError(Wording.quote(text) + " is not a path from character " + (at + 1)
                        + " on: its parts are .name, .\"any-name\", [\"any-name\"] and [2]");
            }
        }
        return Path.parse(text);
    }

    static CalendarDuration windowSize(String written) {
        String text = written.strip();
        BigDecimal millis = BigDecimal.ZERO;
        int end = 0;
        for (Matcher part = PART.matcher(text); part.find() && UNITS.containsKey(part.group(2)); end = part.end()) {
            millis = millis.add(new BigDecimal(part.group(1)).multiply(new BigDecimal(UNITS.get(part.group(2)))));
        }
        if (end < text.length()) {
            throw new UserError(Wording.quote(text)
                    + " is not a duration: write it like 10s or 1h10m30s, in the units h, m, s, ms, us and ns");
        }
        if (millis.signum() == 0) {
            throw new UserError("it must be longer than zero");
        }
        BigDecimal whole = millis.setScale(0, RoundingMode.HALF_UP);
        CalendarDuration nearest = CalendarDuration.of(
                Math.max(Times.MILLISECOND, CalendarDuration.parse(whole + "ms").micros()));
        if (whole.compareTo(millis) != 0) {
            throw new UserError(
                    "weir's windows are whole milliseconds; the nearest to " + Wording.quote(text) + " is " + nearest);
        }
        return nearest;
    }
}
