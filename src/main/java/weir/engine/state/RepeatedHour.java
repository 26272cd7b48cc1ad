package weir.engine.state;

import java.util.Comparator;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.message.LocalClock;
import weir.message.Reading;
import weir.message.Span;
import weir.time.Times;
import weir.value.Path;

/** Decides which pass a local time belongs to when clocks go back, from the order in which one key's readings come. */
public final class RepeatedHour {
    /**
     * What a key that reports hourly has sent for its one time in the hour.
     *
     * @param slack how far from that time a record still belongs to it
     */
    private record HourlyReport(long time, long slack, Set<Path> fields) {
        void write(Encoder out) {
            out.signed(time).count(slack).count(fields.size());
            fields.stream().sorted(Comparator.comparing(Path::toString)).forEach(out::path);
        }

        static HourlyReport read(Decoder in) {
            return new HourlyReport(in.signed(), in.count(), new HashSet<>(in.list(Decoder::path)));
        }
    }

    private static final int MOST_FIELDS = 10_000;
    private static final int MOST_DEVICES = 10_000;
    private static final long STEP_BACK = 30 * Times.MINUTE;
    private static final long SAME_NIGHT = 12 * Times.HOUR;
    private static final long NONE = -Times.NEVER;

    /** How far an hourly report may stray from its time. */
    private static final long JITTER = Times.MINUTE;

    private long previous = NONE;

    /** Between the key's last two different times. */
    private long lastStep = Times.NEVER;

    /** Null unless the key reports hourly, and has made one report in the hour. */
    private @Nullable HourlyReport report;

    /** The highest time that the key has shown in the hour, as of the first pass. */
    private long highest = NONE;

    private boolean secondPass;

    /** For a key that combines several devices: those that are near the hour, by {@link LocalClock#subject}. */
    private final Map<String, RepeatedHour> ofDevices = new TreeMap<>();

    Reading resolve(Reading reading, ReportedFields reported) {
        LocalClock clock = LocalClock.in(reading);
        if (clock == null) {
            return ofOneDevice(reading, reported);
        }
        if (!clock.nearChange()) {
            ofDevices.remove(clock.subject());
            return LocalClock.removeFrom(reading);
        }
        RepeatedHour own = ofDevices.size() < MOST_DEVICES
                ? ofDevices.computeIfAbsent(clock.subject(), first -> new RepeatedHour())
                : ofDevices.getOrDefault(clock.subject(), this);
        // Again afterwards, since the fields of the second pass have it too.
        return LocalClock.removeFrom(own.ofOneDevice(LocalClock.removeFrom(reading), reported));
    }

    private Reading ofOneDevice(Reading reading, ReportedFields reported) {
        long time = reading.time();
        long repeat = reading.repeatsAfter();
        long before = previous;
        long stepBefore = lastStep;
        previous = time;
        lastStep = before == NONE || before == time ? lastStep : Math.abs(time - before);
        if (repeat == 0) {
            // From after the hour to before it: the night is being sent again.
            highest = before > highest && time < highest ? NONE : highest;
            report = Math.abs(time - highest) > SAME_NIGHT ? null : report;
            return reading;
        }
        long stepBack = Math.min(STEP_BACK, repeat / 2);
        Span span = reading.span();
        boolean wholeHour = span != null && span.length() >= repeat;
        if (Math.abs(time - highest) > SAME_NIGHT) {
            highest = time;
            secondPass = before - repeat - time >= stepBack && before - time < 3 * repeat;
            // The shorter of two steps, since a report may have been lost. A key's very first time says nothing against
            // it.
            long pace = Math.min(stepBefore, secondPass ? lastStep - repeat : lastStep);
            boolean hourly = !wholeHour && (pace == Times.NEVER || Math.abs(pace - repeat) < JITTER);
            report =
                    hourly ? new HourlyReport(time, stepBefore == Times.NEVER ? 0 : JITTER - 1, new HashSet<>()) : null;
        } else {
            secondPass |= highest - time >= stepBack || (wholeHour && time == highest);
            highest = Math.max(highest, time);
        }
        if (report != null && !reading.isWithdrawal()) {
            follow(report, time, reported.in(reading.fields()));
        }
        return reading.shifted(secondPass ? repeat : 0);
    }

    /** A record repeats the report if it has no field that is new, so a label on every message does not make it one. */
    private void follow(HourlyReport first, long time, Set<Path> fields) {
        if (Math.abs(time - first.time()) > first.slack() || first.fields().size() > MOST_FIELDS) {
            report = null;
        } else if (!fields.isEmpty() && !first.fields().addAll(fields)) {
            // A key whose newest readings come first has begun with the second pass.
            secondPass = !secondPass;
            report = null;
        }
    }

    void write(Encoder out) {
        out.signed(previous).signed(highest).flag(secondPass);
        out.count(lastStep).optional(report, HourlyReport::write);
        out.list(ofDevices.entrySet(), (device, same) -> device.getValue().write(out.text(device.getKey())));
    }

    static RepeatedHour read(Decoder in) {
        RepeatedHour hour = new RepeatedHour();
        hour.previous = in.signed();
        hour.highest = in.signed();
        hour.secondPass = in.flag();
        if (in.isExtended()) {
            hour.lastStep = in.count();
            hour.report = in.optional(HourlyReport::read);
            in.repeat(() -> hour.ofDevices.put(in.text(), read(in)));
        }
        return hour;
    }
}
