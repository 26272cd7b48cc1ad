package weir.message;

import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import weir.message.Rejection.Reason;
import weir.time.CalendarDuration;
import weir.time.TimeFormat;
import weir.time.Times;
import weir.time.WrittenTime;
import weir.value.Fields;
import weir.value.Path;
import weir.value.Value;
import weir.value.Wording;

/** Finds a record's time and span. Of an hour that clocks repeat it takes the first pass, and says so. */
final class TimeReader {
    /** @param byFallback whether the time is that of {@code fallback_time} */
    record When(long time, @Nullable Span span, long repeatsAfter, boolean byFallback) {}

    private static final List<Path> KAFKA_TIMESTAMP = List.of(Path.of(Path.TIMESTAMP));
    private static final TimeFormat KAFKA_FORMAT = TimeFormat.of("epoch_ms");

    private final TimeSettings settings;
    private final TimeFormat format;
    private final ZoneId zone;
    private final long earliest;
    private final boolean typedTimes;

    /** @param typedTimes whether messages have a type for times, which comes as ISO 8601 whatever time_format says */
    TimeReader(TimeSettings settings, boolean typedTimes) {
        this.typedTimes = typedTimes;
        this.settings = settings;
        format = settings.paths().equals(KAFKA_TIMESTAMP) ? KAFKA_FORMAT : settings.format();
        zone = settings.zone();
        earliest = settings.earliest();
    }

    /** @param mayFallBack false for a tombstone, which must name its record's time and not tell its own */
    When read(Fields record, long now, boolean mayFallBack) throws Rejected {
        Value value;
        WrittenTime written;
        try {
            value = valueAt(settings.paths(), record);
            written = parse(value, format, now);
        } catch (Rejected e) {
            return byFallback(record, now, mayFallBack, e);
        }
        long time = start(written).in(zone);
        Rejected fault = implausible(value, written, time, now);
        return fault == null
                ? when(record, start(written), time, now, false)
                : byFallback(record, now, mayFallBack, fault);
    }

    /** For an input without spans or a repeated hour: the time that the value stands for. Never, if it is rejected. */
    long plainTime(Value value, long now) {
        WrittenTime written = format.read(value);
        return written != null && isPlausible(written, now) ? written.in(zone) : Times.NEVER;
    }

    /** The fallback is mostly written by another machine than the time is, so time_format need not fit it. */
    private When byFallback(Fields record, long now, boolean allowed, Rejected fault) throws Rejected {
        Path path = settings.fallback();
        if (path == null || !allowed) {
            throw fault;
        }
        Value value = path.in(record);
        boolean ofKafka = KAFKA_TIMESTAMP.contains(path);
        for (TimeFormat each : ofKafka ? List.of(KAFKA_FORMAT) : List.of(settings.format(), TimeFormat.AUTOMATIC)) {
            WrittenTime written = each.read(value);
            if (written != null && isPlausible(written, now)) {
                return when(record, start(written), start(written).in(zone), now, true);
            }
        }
        Rejection first = fault.rejection();
        String found = value.isNull() ? "missing" : Wording.quote(value) + ", which is no usable time either";
        throw new Rejected(first.reason(), first.detail() + "; fallback_time " + path + " is " + found);
    }

    /** The start of the span that the written time marks; without one, that time. */
    private WrittenTime start(WrittenTime written) {
        CalendarDuration interval = settings.interval();
        return interval != null && settings.marksEnd() ? moved(written, interval, -1) : written;
    }

    private boolean isPlausible(WrittenTime written, long now) {
        return written.in(zone) >= earliest && start(written).in(zone) <= now + settings.maxAhead();
    }

    /** Null if the time is neither too early nor too far ahead. */
    private @Nullable Rejected implausible(Value value, WrittenTime written, long start, long now) {
        if (start < earliest && written.in(zone) < earliest) {
            String early = Times.iso(written.in(zone)) + ", which is before " + Times.iso(earliest) + " (not_before)";
            return new Rejected(Reason.BAD_TIME, Wording.quote(value) + " reads as " + early + hint(value, now));
        }
        if (start > now + settings.maxAhead()) {
            String limit = CalendarDuration.of(settings.maxAhead()) + " ahead (max_ahead)";
            return new Rejected(Reason.FUTURE, Times.iso(start) + " is more than " + limit + hint(value, now));
        }
        return null;
    }

    private String hint(Value value, long now) {
        return settings.paths().equals(KAFKA_TIMESTAMP)
                ? ""
                : TimeFormat.fitting(value, time -> isPlausible(time, now))
                        .map(fitting -> "; time_format: " + fitting + " would fit")
                        .orElse("");
    }

    private When when(Fields record, WrittenTime written, long time, long now, boolean byFallback) throws Rejected {
        CalendarDuration interval = settings.interval();
        long repeatsAfter = repeatsAfter(written);
        Path end = settings.end();
        Span span = null;
        if (interval != null) {
            long until = followsCalendar(interval) ? moved(written, interval, 1).in(zone) : time + interval.micros();
            span = span(time, until);
        } else if (end != null) {
            span = span(time, end(written, time, repeatsAfter, parse(present(end, record), settings.format(), now)));
        }
        return new When(time, span, repeatsAfter, byFallback);
    }

    /** Where clocks go back, 02:45 to 02:00 is a quarter of an hour, and so is 02:45 to 03:00 in either pass. */
    private long end(WrittenTime start, long time, long repeatsAfter, WrittenTime written) {
        long onTheClock = written.micros() - start.micros();
        if (written.local() && onTheClock > 0 && onTheClock <= repeatsAfter) {
            return time + onTheClock;
        }
        long end = written.in(zone);
        return end <= time ? end + repeatsAfter(written) : end;
    }

    private static Span span(long time, long end) throws Rejected {
        if (end <= time) {
            throw new Rejected(Reason.BAD_TIME, "the end " + Times.iso(end) + " is not after " + Times.iso(time));
        }
        return Span.of(end - time);
    }

    private static boolean followsCalendar(CalendarDuration interval) {
        return interval.months() > 0 || interval.micros() % Times.DAY == 0;
    }

    private WrittenTime moved(WrittenTime written, CalendarDuration interval, int times) {
        if (!followsCalendar(interval)) {
            return new WrittenTime(written.micros() + times * interval.micros(), written.local());
        }
        ZoneId clock = written.local() ? TimeSettings.DEFAULT_ZONE : zone;
        return new WrittenTime(
                Times.of(interval.addTo(Times.local(written.micros(), clock), times), clock), written.local());
    }

    private long repeatsAfter(WrittenTime written) {
        if (!written.local() || zone.getRules().isFixedOffset()) {
            return 0;
        }
        ZoneOffsetTransition change = zone.getRules().getTransition(Times.local(written.micros()));
        return change != null && change.isOverlap() ? -change.getDuration().toSeconds() * Times.SECOND : 0;
    }

    private static Value valueAt(List<Path> paths, Fields record) throws Rejected {
        if (paths.size() == 1) {
            return present(paths.get(0), record);
        }
        StringJoiner joined = new StringJoiner(" ");
        for (Path path : paths) {
            joined.add(present(path, record).text().strip());
        }
        return new Value.Text(joined.toString());
    }

    private WrittenTime parse(Value value, TimeFormat in, long now) throws Rejected {
        WrittenTime written = in.read(value);
        if (written == null && typedTimes && value instanceof Value.Text && value.number() == null) {
            written = TimeFormat.AUTOMATIC.read(value);
        }
        if (written == null) {
            String cause = in == TimeFormat.AUTOMATIC
                    ? " is neither a time since 1970 nor a date that reads only one way; time_format says how to read it"
                    : " does not fit the time_format " + in;
            throw new Rejected(Reason.BAD_TIME, Wording.quote(value) + cause + hint(value, now));
        }
        return written;
    }

    private static Value present(Path path, Fields record) throws Rejected {
        Value value = path.in(record);
        if (value.isNull() || (value instanceof Value.Text text && text.text().isBlank())) {
            throw new Rejected(Reason.NO_TIME, "the record has no " + path);
        }
        return value;
    }
}
