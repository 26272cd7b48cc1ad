package weir.importer.init;

import weir.time.WrittenTime;
import weir.value.Fields;
import org.jspecify.annotations.Nullable;
import java.util.List;
import weir.time.Times;
import weir.time.TimeFormat;
/**
 * Which of a sample's times dates its records.
 *
 * @param fallback the time of receipt, for records whose own time is missing or wrong
 * @param notBefore the time before which a record's own counts as wrong
 */
record Clocks(TimeGuess own, @Nullable TimeGuess fallback, long notBefore) {
    /** @param times with the likeliest first */
    static Clocks choose(List<TimeGuess> times) {
        TimeGuess first = times.get(0);
        TimeGuess own = times.stream()
                .filter(other -> other.clock().compareTo(first.clock()) > 0 && canReplace(other, first))
                .reduce((best, other) -> other.clock().compareTo(best.clock()) > 0 ? other : best)
                .orElse(first);
        TimeGuess fallback = times.stream()
                .filter(other -> other.clock().compareTo(own.clock()) < 0 && isReceipt(other, own))
                .findFirst()
                .orElse(null);
        return new Clocks(own, fallback, OldTimes.notBefore(own.times()));
    }

    /** A message is received late after an outage, so the device's clock is better, if it is set and runs. */
    private static boolean canReplace(TimeGuess nearer, TimeGuess received) {
        Name name = nearer.fields.get(0).name;
        return (name.isTime() || !nearer.isNumber())
                && !name.isOtherEvent()
                && nearer.hasTimeOfDay
                && 4 * nearer.distinctSince(OldTimes.USUAL_LIMIT) > received.distinctSince(-Times.NEVER) + (received.span() > 0 ? 3 : 0)
                && nearer.typical() < received.latest() + Times.DAY;
    }

    private static boolean isReceipt(TimeGuess other, TimeGuess own) {
        Name name = other.fields.get(0).name;
        return (other.clock() == Name.Clock.RECEIVER || !name.isOtherTime())
                && !name.isOtherEvent()
                && (name.isTime() || !other.isNumber())
                && other.fields.size() == 1
                && other.format == TimeFormat.AUTOMATIC
                && other.hasTimeOfDay
                && other.typical() >= OldTimes.USUAL_LIMIT
                && other.count() >= 0.8 * own.count()
                // The day on which a device was created is no time of receipt.
                && other.latest() >= own.typical() - Times.DAY;
    }

    /** Null if the record has none, or a wrong one. */
    @Nullable WrittenTime ownTime(Fields record, long now) {
        WrittenTime time = own.in(record);
        boolean wrong = time != null && (time.micros() < notBefore || (fallback != null && time.micros() > now + Times.DAY));
        return wrong ? null : time;
    }

    @Nullable WrittenTime fallbackTime(Fields record) {
        WrittenTime time = fallback == null ? null : fallback.in(record);
        return time == null || time.micros() < notBefore ? null : time;
    }
}
