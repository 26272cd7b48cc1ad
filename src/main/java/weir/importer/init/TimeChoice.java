package weir.importer.init;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import weir.importer.Yaml;
import weir.time.CalendarDuration;
import weir.time.TimeFormat;
import weir.time.Times;
import weir.time.WrittenTime;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Path;
import weir.value.Wording;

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
        boolean unset = own.isSmall() || OldTimes.areAllUnset(own.times);
        if (fallback != null && unset && own.latest() < OldTimes.USUAL_LIMIT) {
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

    /**
     * Writes the settings for time, with all that the sample leaves open about them.
     *
     * @param fallbacks how many records the time of receipt dates
     */
    void write(Yaml yaml, List<Timed> records, int fallbacks, long now) {
        List<String> paths = own.paths().stream().map(Yaml::path).toList();
        yaml.comment(Wording.quote(own.example) + " is read as " + reading(own) + ".");
        yaml.setting("time", paths.size() == 1 ? paths.get(0) : Yaml.list(paths));
        if (!own.rivals.isEmpty()) {
            yaml.note("The sample does not settle the order of its dates. With " + own + ", "
                    + Wording.quote(own.example) + " is " + reading(own) + ". The alternative is "
                    + own.rivals.stream()
                            .map(rival ->
                                    "time_format: " + Yaml.scalar(rival.toString()) + ", which gives " + reading(rival))
                            .collect(Collectors.joining(", or "))
                    + ".");
        }
        if (own.isNumber()) {
            writeUnit(yaml);
        } else if (own.format != TimeFormat.AUTOMATIC) {
            yaml.setting("time_format", Yaml.scalar(own.toString()));
        }
        if (own.local || (fallback != null && fallback.local)) {
            yaml.note(
                    "The times name no zone. If they are not UTC, set input.zone, as in Europe/Berlin." + hintAtZone());
            yaml.setting("zone", "UTC");
        }
        if (notBefore < OldTimes.USUAL_LIMIT) {
            yaml.note("The sample is from before 2001. If that is a clock that was never set, leave out not_before.");
            yaml.setting("not_before", Times.local(notBefore).toLocalDate().toString());
        }
        if (fallback != null) {
            Path received = fallback.paths().get(0);
            yaml.note("The device's time is taken, and " + received + " where that is missing or its clock is not set: "
                    + fallbacks + " of the sample.");
            yaml.setting("fallback_time", Yaml.path(received));
        }
        long ahead = records.stream()
                .filter(record -> record.time() > now + Times.DAY)
                .count();
        if (ahead > 0) {
            yaml.note("Records that lie in the future, up to " + Times.iso(own.latest()) + ", will be rejected: "
                    + ahead + " of the sample. If they are forecasts, set input.max_ahead.");
        }
    }

    /** No more than a hint, since a zone's rules do not show in a sample. */
    private String hintAtZone() {
        return lead == 0
                ? ""
                : " They are about " + CalendarDuration.of(Math.abs(lead)) + (lead > 0 ? " ahead of" : " behind")
                        + " the time of receipt.";
    }

    private String reading(TimeGuess guess) {
        WrittenTime time = guess.format.read(own.example);
        return time == null
                ? "no time"
                : time.local() ? Times.local(time.micros()).toString() : Times.iso(time.micros());
    }

    private void writeUnit(Yaml yaml) {
        if (own.isSmall()) {
            yaml.note("The times are small numbers, and are read as seconds since 1970. If they count something else,"
                    + " the windows are wrong.");
        }
        // Where devices differ in their units, each number's size decides.
        List<String> units = own.fields.get(0).values.stream()
                .map(value -> unit(value.number()))
                .distinct()
                .toList();
        if (units.size() == 1 && !own.paths().contains(Path.of(Path.TIMESTAMP))) {
            yaml.setting("time_format", units.get(0));
        }
    }

    private static String unit(@Nullable Num number) {
        if (number == null) {
            return "";
        }
        double size = Math.abs(number.toDouble());
        return size < 1e11 ? "epoch_s" : size < 1e14 ? "epoch_ms" : size < 1e17 ? "epoch_us" : "epoch_ns";
    }
}
