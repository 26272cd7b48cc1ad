package weir.time;

import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.value.Num;
import weir.value.UserError;
import weir.value.Value;
import weir.value.Wording;

/** How an input writes its times. */
public final class TimeFormat {
    /** Numbers by their size, and other text as ISO 8601 or as a date that reads only one way. */
    public static final TimeFormat AUTOMATIC = new TimeFormat("", 0, null);

    private static final Map<String, Long> NANOS_IN_UNIT =
            Map.of("epoch_s", 1_000_000_000L, "epoch_ms", 1_000_000L, "epoch_us", 1000L, "epoch_ns", 1L);

    /** All that can read a number: the units, and dates written as digits alone. */
    private static final List<TimeFormat> OF_DIGITS = Stream.concat(
                    Stream.of("epoch_s", "epoch_ms", "epoch_us", "epoch_ns"),
                    Stream.of("yyyyMM", "yyyyMMdd", "yyyyMMddHH", "yyyyMMddHHmm", "yyyyMMddHHmmss", "yyMMddHHmmss"))
            .map(TimeFormat::of)
            .toList();

    private final String name;
    private final long nanosInUnit;
    private final @Nullable DateTimeFormatter pattern;

    private TimeFormat(String name, long nanosInUnit, @Nullable DateTimeFormatter pattern) {
        this.name = name;
        this.nanosInUnit = nanosInUnit;
        this.pattern = pattern;
    }

    /** @throws UserError if the text is neither an epoch unit nor a pattern that gives a whole time */
    public static TimeFormat of(String name) {
        Long unit = NANOS_IN_UNIT.get(name);
        if (unit != null) {
            return new TimeFormat(name, unit, null);
        }
        String problem = Wording.quote(name) + " is not a time format";
        try {
            DateTimeFormatterBuilder builder =
                    new DateTimeFormatterBuilder().parseCaseInsensitive().appendPattern(name);
            if (name.replaceAll("'[^']*'", "").contains("y")) {
                builder.parseDefaulting(ChronoField.ERA, 1);
            }
            if (name.replaceAll("'[^']*'", "").matches("[yuML\\W_]*")) {
                // Monthly readings name no day.
                builder.parseDefaulting(ChronoField.DAY_OF_MONTH, 1);
            }
            DateTimeFormatter pattern = builder.toFormatter(Locale.ENGLISH).withResolverStyle(ResolverStyle.STRICT);
            TimeFormat format = new TimeFormat(name, 0, pattern);
            format.checkPattern(pattern, problem);
            return format;
        } catch (IllegalArgumentException | DateTimeException | ClassCastException | IndexOutOfBoundsException e) {
            // The JDK fails in the last two ways on some odd patterns, such as pHmm or a year of twelve letters.
            String suggestion = Wording.suggestion(name, NANOS_IN_UNIT.keySet());
            String choices = ": use epoch_s, epoch_ms, epoch_us, epoch_ns or a pattern such as dd.MM.yyyy HH:mm:ss";
            throw new UserError(problem + (suggestion.isEmpty() ? choices : suggestion));
        }
    }

    /** The first format that reads a number as a time which passes the test, to suggest it in a rejection. */
    public static Optional<TimeFormat> fitting(Value value, Predicate<WrittenTime> plausible) {
        if (value.number() == null) {
            return Optional.empty();
        }
        int digits = value.text().strip().length();
        return OF_DIGITS.stream()
                .filter(format -> format.pattern == null || format.name.length() == digits)
                .filter(format -> Stream.ofNullable(format.read(value)).anyMatch(plausible))
                .findFirst();
    }

    /** Catches YYYY, DD, mm for the month and hh without am or pm, which would fail on every message or misread it. */
    private void checkPattern(DateTimeFormatter formatter, String problem) {
        String sample = formatter.format(ZonedDateTime.of(2021, 11, 23, 15, 0, 0, 0, ZoneId.of("UTC")));
        TemporalAccessor raw = formatter.parseUnresolved(sample, new ParsePosition(0));
        boolean halfDay = raw != null
                && (raw.isSupported(ChronoField.CLOCK_HOUR_OF_AMPM) || raw.isSupported(ChronoField.HOUR_OF_AMPM));
        if (halfDay && !raw.isSupported(ChronoField.AMPM_OF_DAY)) {
            throw new UserError(problem + ": hh counts to 12 and needs an a for am or pm; HH counts to 24");
        }
        if (read(new Value.Text(sample)) == null) {
            throw new UserError(problem + ": it gives no whole date; yyyy is the year, MM the month and dd the day");
        }
    }

    /** Null if the value is no time in this format, or lies outside the years 1 to 9999. */
    public @Nullable WrittenTime read(Value value) {
        WrittenTime time = null;
        if (value instanceof Num || value instanceof Value.Text) {
            Num number = pattern == null && !isDashedDate(value) ? epochNumber(value) : null;
            if (number != null) {
                time = fromEpoch(number);
            } else if (pattern != null) {
                time = fromPattern(pattern, value.text().strip());
            } else if (nanosInUnit == 0) {
                time = IsoTime.parse(value.text());
                time = time == null ? CommonDates.parse(value.text()) : time;
            }
        }
        return time == null || time.micros() < Times.EARLIEST || time.micros() > Times.LATEST ? null : time;
    }

    /** No number has these two dashes, and looking for them is quicker than failing to parse one. */
    private static boolean isDashedDate(Value value) {
        return value instanceof Value.Text date
                && date.text().length() > 7
                && date.text().charAt(4) == '-'
                && date.text().charAt(7) == '-';
    }

    /** A table's time cells stay text, so a decimal comma is still in them. */
    private static @Nullable Num epochNumber(Value value) {
        Num number = value.number();
        boolean hasComma = number == null && value.text().indexOf(',') >= 0;
        return hasComma ? Num.parse(value.text().replace(',', '.')) : number;
    }

    private @Nullable WrittenTime fromEpoch(Num number) {
        double size = Math.abs(number.toDouble());
        long nanos = nanosInUnit != 0
                ? nanosInUnit
                : size < 1e11 ? 1_000_000_000 : size < 1e14 ? 1_000_000 : size < 1e17 ? 1000 : 1;
        if (size * nanos > 1e21) {
            return null;
        }
        if (number instanceof Num.Whole whole) {
            return new WrittenTime(
                    nanos == 1 ? Math.floorDiv(whole.value(), 1000) : whole.value() * (nanos / 1000), false);
        }
        // 9.999 is stored as 9.99899..., so the nearest microsecond wins where it reads back as the same double.
        double microsInUnit = nanos / 1000.0;
        double micros = number.toDouble() * microsInUnit;
        long nearest = Math.round(micros);
        return new WrittenTime(nearest / microsInUnit <= number.toDouble() ? nearest : nearest - 1, false);
    }

    private static @Nullable WrittenTime fromPattern(DateTimeFormatter pattern, String text) {
        try {
            TemporalAccessor parsed = parse(pattern, text);
            LocalDate date = LocalDate.from(parsed);
            if (Math.abs(date.getYear()) > 9999) {
                return null;
            }
            if (parsed.isSupported(ChronoField.INSTANT_SECONDS)) {
                return new WrittenTime(Times.of(Instant.from(parsed)), false);
            }
            LocalTime clock = parsed.query(TemporalQueries.localTime());
            ZoneId zone = parsed.query(TemporalQueries.zone());
            LocalDateTime local = date.atTime(clock == null ? LocalTime.MIDNIGHT : clock);
            return new WrittenTime(Times.of(local, zone == null ? ZoneOffset.UTC : zone), zone == null);
        } catch (DateTimeException e) {
            return null;
        }
    }

    /** Meters end a day at 24:00. Only the SMART style reads that, but it accepts 31 April, so the day is checked. */
    private static TemporalAccessor parse(DateTimeFormatter pattern, String text) {
        try {
            return pattern.parse(text);
        } catch (DateTimeException e) {
            TemporalAccessor raw = pattern.parseUnresolved(text, new ParsePosition(0));
            if (raw == null || !has(raw, ChronoField.HOUR_OF_DAY, 24)) {
                throw e;
            }
            TemporalAccessor next =
                    pattern.withResolverStyle(ResolverStyle.SMART).parse(text);
            LocalDate day = LocalDate.from(next).minusDays(1);
            if (!has(raw, ChronoField.DAY_OF_MONTH, day.getDayOfMonth())) {
                throw e;
            }
            return next;
        }
    }

    private static boolean has(TemporalAccessor raw, ChronoField field, int value) {
        return raw.isSupported(field) && raw.getLong(field) == value;
    }

    /** As the config wrote it; empty for {@link #AUTOMATIC}. */
    @Override
    public String toString() {
        return name;
    }
}
