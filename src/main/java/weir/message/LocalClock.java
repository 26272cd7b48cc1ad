package weir.message;

import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weir.time.Times;
import weir.value.SeriesKey;
import weir.value.Value;

/**
 * Whose local time a reading has, where a looked-up key combines several devices. Each of them passes twice through the hour
 * that repeats, at its own pace. Only readings of that night have one.
 *
 * @param subject the values that its key was looked up by
 * @param nearChange whether the reading is close enough to that hour to bear on it
 */
public record LocalClock(String subject, boolean nearChange) {
    private static final String FIELD = "\0clock";
    private static final long NEAR = 4 * Times.HOUR;
    private static final long NIGHT = 12 * Times.HOUR;

    /** The reading, with its clock in a hidden field if it is of such a night. */
    static Reading putInto(Reading reading, ZoneId zone, Supplier<SeriesKey> subject) {
        ZoneOffsetTransition change = zone.getRules().nextTransition(Times.instant(reading.time() - NIGHT));
        long distance = change == null || change.isGap()
                ? Times.NEVER
                : Math.abs(change.toEpochSecond() * Times.SECOND - reading.time());
        if (distance > NIGHT || !reading.counts()) {
            return reading;
        }
        List<Value> parts = List.of(new Value.Text(subject.get().toString()), Value.Bool.of(distance <= NEAR));
        return reading.with(reading.fields().with(FIELD, new Value.Items(parts)));
    }

    public static @Nullable LocalClock in(Reading reading) {
        return reading.fields().get(FIELD) instanceof Value.Items stored
                        && stored.items().size() == 2
                ? new LocalClock(stored.items().get(0).text(), stored.items().get(1) == Value.Bool.TRUE)
                : null;
    }

    public static Reading removeFrom(Reading reading) {
        return reading.with(reading.fields().without(FIELD));
    }
}
