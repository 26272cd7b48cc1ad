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
    record When(long time, @Nullable Span span, long repeatsAfter) {}

    private static final List<Path> KAFKA_TIMESTAMP = List.of(Path.of(Path.TIMESTAMP));

    private final TimeSettings settings;
    private final TimeFormat format;
    private final ZoneId zone;

    TimeReader(TimeSettings settings) {
        this.settings = settings;
        format = settings.paths().equals(KAFKA_TIMESTAMP) ? TimeFormat.of("epoch_ms") : settings.format();
        zone = settings.zone();
    }

    When read(Fields record, long now) throws Rejected {
        WrittenTime written = parse(settings.paths(), record, format);
        CalendarDuration interval = settings.interval();
        if (interval != null && settings.marksEnd()) {
            written = moved(written, interval, -1);
        }
        long time = written.in(zone);
        if (time > now + settings.maxAhead()) {
            throw new Rejected(
                    Reason.FUTURE,
                    Times.iso(time) + " is more than " + CalendarDuration.of(settings.maxAhead())
                            + " ahead (max_ahead)");
        }
        long repeatsAfter = repeatsAfter(written);
        Path end = settings.end();
        Span span = null;
        if (interval != null) {
            span = span(
                    time,
                    followsCalendar(interval) ? moved(written, interval, 1).in(zone) : time + interval.micros());
        } else if (end != null) {
            span = span(time, end(written, time, repeatsAfter, parse(List.of(end), record, settings.format())));
        }
        return new When(time, span, repeatsAfter);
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

    private static WrittenTime parse(List<Path> paths, Fields record, TimeFormat format) throws Rejected {
        Value value = present(paths.get(0), record);
        if (paths.size() > 1) {
            StringJoiner joined = new StringJoiner(" ");
            for (Path path : paths) {
                joined.add(present(path, record).text().strip());
            }
            value = new Value.Text(joined.toString());
        }
        WrittenTime written = format.read(value);
        if (written == null) {
            throw new Rejected(
                    Reason.BAD_TIME,
                    Wording.quote(value)
                            + (format == TimeFormat.AUTOMATIC
                                    ? " is neither ISO 8601 nor a time since 1970; time_format says how to read it"
                                    : " does not fit the time_format " + format));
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
