package weir.importer.init;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import weir.time.TimeFormat;
import weir.time.Times;
import weir.time.WrittenTime;
import weir.value.Fields;

/**
 * Which of a sample's times dates its records.
 *
 * @param fallback the time of receipt, for records whose own time is missing or wrong
 * @param notBefore the time before which a record's own counts as wrong
 * @param lead how far a local time of its own is ahead of the time of receipt, by its zone
 */
record TimeChoice(TimeGuess own, @Nullable TimeGuess fallback, long notBefore, long lead) {
    private static final long QUARTER = 15 * Times.MINUTE;

    /** @param times with the likeliest first */
    static TimeChoice choose(List<TimeGuess> times, List<Fields> records) {
        TimeGuess first = times.get(0);
        TimeGuess own = times.stream()
                .filter(other -> other.clock().compareTo(first.clock()) > 0 && canReplace(other, first))
                .reduce((best, other) -> other.clock().compareTo(best.clock()) > 0 ? other : best)
                .orElse(first);
        TimeGuess fallback = times.stream()
                .filter(other -> other.clock().compareTo(own.clock()) < 0 && isReceipt(other, own))
                .findFirst()
                .orElse(null);
        if (fallback != null
                && (own.isSmall() || OldTimes.areAllUnset(own.times))
                && own.latest() < OldTimes.USUAL_LIMIT) {
            return new TimeChoice(fallback, null, OldTimes.USUAL_LIMIT, 0);
        }
        long lead = fallback != null && own.local && !fallback.local ? lead(own, fallback, records) : 0;
        return new TimeChoice(own, fallback, OldTimes.notBefore(own.times), lead);
    }

    private static long lead(TimeGuess local, TimeGuess received, List<Fields> records) {
        List<Long> leads = new ArrayList<>();
        for (Fields record : records) {
            WrittenTime own = local.in(record);
            WrittenTime other = received.in(record);
            if (own != null && other != null && Math.abs(own.micros() - other.micros()) < 15 * Times.HOUR) {
                leads.add(Math.round((double) (own.micros() - other.micros()) / QUARTER) * QUARTER);
            }
        }
        return leads.isEmpty() ? 0 : FieldTrend.quantile(leads, 0.5);
    }

    /** A message is received late after an outage, so the device's clock is better, if it is set and runs. */
    private static boolean canReplace(TimeGuess nearer, TimeGuess received) {
        return (nearer.name().isTime() || !nearer.isNumber())
                && !nearer.name().isOtherEvent()
                && nearer.hasTimeOfDay
                && 4 * nearer.distinctSince(OldTimes.USUAL_LIMIT)
                        > received.distinctSince(-Times.NEVER) + (received.span() > 0 ? 3 : 0)
                && nearer.typical() < received.latest() + Times.DAY;
    }

    private static boolean isReceipt(TimeGuess other, TimeGuess own) {
        Name name = other.name();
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

    /** Empty if the record has none, or a wrong one. */
    OptionalLong ownTime(Fields record, long now) {
        WrittenTime time = own.in(record);
        return time == null || time.micros() < notBefore || (fallback != null && time.micros() > now + Times.DAY)
                ? OptionalLong.empty()
                : OptionalLong.of(time.micros());
    }

    /** As the device's clock would have shown it. */
    OptionalLong fallbackTime(Fields record) {
        WrittenTime time = fallback == null ? null : fallback.in(record);
        return time == null || time.micros() < notBefore ? OptionalLong.empty() : OptionalLong.of(time.micros() + lead);
    }
}
