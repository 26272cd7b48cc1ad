package weir.time;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import weir.value.Num;
import weir.value.UserError;
import weir.value.Wording;

/** A duration as a user wrote it. Months stand apart because the calendar decides how long they are. */
public record CalendarDuration(int months, long micros) {
    public static final CalendarDuration ZERO = new CalendarDuration(0, 0);

    private static final long LONGEST_MONTH = 31 * Times.DAY;
    private static final long LIMIT = 1200 * LONGEST_MONTH * 10;
    private static final Pattern PART = Pattern.compile("\\G\\s*([0-9]{1,18}(?:\\.[0-9]{1,9})?)\\s*([a-zµ]+)");
    private static final Map<String, CalendarDuration> UNITS = new HashMap<>();

    static {
        unit(of(1), "us µs microsecond microseconds");
        unit(of(Times.MILLISECOND), "ms millisecond milliseconds");
        unit(of(Times.SECOND), "s sec secs second seconds");
        unit(of(Times.MINUTE), "m min mins minute minutes");
        unit(of(Times.HOUR), "h hr hrs hour hours");
        unit(of(Times.DAY), "d day days");
        unit(of(7 * Times.DAY), "w week weeks");
        unit(new CalendarDuration(1, 0), "mo month months");
        unit(new CalendarDuration(12, 0), "y year years");
    }

    private static void unit(CalendarDuration duration, String names) {
        for (String name : names.split(" ")) {
            UNITS.put(name, duration);
        }
    }

    public static CalendarDuration of(long micros) {
        return new CalendarDuration(0, micros);
    }

    /**
     * Reads {@code 500ms}, {@code 1h30m}, {@code 5 minutes}, {@code 1mo} or {@code PT15M}.
     *
     * @throws UserError for anything else
     */
    public static CalendarDuration parse(String written) {
        String problem = Wording.quote(written) + " is not a duration: ";
        String text = written.strip().toLowerCase(Locale.ROOT);
        if (Num.parse(text) != null) {
            throw new UserError(problem + "it needs a unit, as in " + text + "s or " + text + "m");
        }
        if (text.startsWith("p")) {
            // In ISO 8601, an M before the T is months.
            String[] dateAndTime = text.substring(1).split("t", 2);
            text = dateAndTime[0].replace("m", "mo") + (dateAndTime.length > 1 ? dateAndTime[1] : "");
        } else if (written.matches("\\s*[0-9]+\\s*M\\s*")) {
            throw new UserError(problem + "write m for minutes or mo for months");
        }
        BigDecimal months = BigDecimal.ZERO;
        BigDecimal micros = BigDecimal.ZERO;
        int end = 0;
        for (Matcher part = PART.matcher(text); part.find(); end = part.end()) {
            CalendarDuration unit = UNITS.get(part.group(2));
            if (unit == null) {
                throw new UserError(problem + "the units are ms, s, m, h, d, w, mo and y");
            }
            BigDecimal count = new BigDecimal(part.group(1));
            months = months.add(count.multiply(BigDecimal.valueOf(unit.months)));
            micros = micros.add(count.multiply(BigDecimal.valueOf(unit.micros)));
        }
        if (end == 0 || end < text.length()) {
            throw new UserError(problem + "write it like 500ms, 10s, 1h30m, 1d, 1mo or PT15M");
        }
        if (months.doubleValue() * LONGEST_MONTH + micros.doubleValue() > LIMIT) {
            throw new UserError(problem + "it is longer than a thousand years");
        }
        try {
            return new CalendarDuration(months.intValueExact(), micros.longValueExact());
        } catch (ArithmeticException e) {
            throw new UserError(problem + "it must be whole months and whole microseconds");
        }
    }

    /** The most that this can last, for settings that follow no calendar: a month counts as 31 days. */
    public long longest() {
        return months * LONGEST_MONTH + micros;
    }

    /** The least that this can last, changes of clocks aside. */
    public long shortest() {
        return months * 28 * Times.DAY + micros;
    }

    /** Adds this duration to a local time, that many times. */
    public LocalDateTime addTo(LocalDateTime local, long times) {
        return local.plusMonths(months * times).plus(micros * times, ChronoUnit.MICROS);
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(months == 0 ? "" : months + "mo");
        long rest = micros;
        for (String name : new String[] {"d", "h", "m", "s", "ms", "us"}) {
            long unit = UNITS.getOrDefault(name, ZERO).micros;
            if (rest >= unit) {
                text.append(rest / unit).append(name);
                rest %= unit;
            }
        }
        return text.isEmpty() ? "0s" : text.toString();
    }
}
