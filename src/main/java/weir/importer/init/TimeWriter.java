package weir.importer.init;

import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import weir.importer.Yaml;
import weir.time.CalendarDuration;
import weir.time.TimeFormat;
import weir.time.Times;
import weir.time.WrittenTime;
import weir.value.Num;
import weir.value.Path;
import weir.value.Wording;

/** Writes a config's settings for time, with all that the sample leaves open about them. */
final class TimeWriter {
    private TimeWriter() {}

    /** @param fallbacks how many records the time of receipt dates */
    static void write(Yaml yaml, TimeChoice choice, List<Timed> records, int fallbacks, long now) {
        TimeGuess time = choice.own();
        List<String> paths = time.paths().stream().map(Yaml::path).toList();
        yaml.comment(Wording.quote(time.example) + " is read as " + reading(time, time) + ".");
        yaml.setting("time", paths.size() == 1 ? paths.get(0) : Yaml.list(paths));
        if (!time.rivals.isEmpty()) {
            yaml.note("The sample does not settle the order of its dates. With " + time + ", "
                    + Wording.quote(time.example) + " is " + reading(time, time) + ". The alternative is "
                    + time.rivals.stream()
                            .map(rival -> "time_format: " + Yaml.scalar(rival.toString()) + ", which gives "
                                    + reading(rival, time))
                            .collect(Collectors.joining(", or "))
                    + ".");
        }
        if (time.isNumber()) {
            writeUnit(yaml, time);
        } else if (time.format != TimeFormat.AUTOMATIC) {
            yaml.setting("time_format", Yaml.scalar(time.toString()));
        }
        TimeGuess fallback = choice.fallback();
        if (time.local || (fallback != null && fallback.local)) {
            yaml.note("The times name no zone. If they are not UTC, set input.zone, as in Europe/Berlin."
                    + hintAtZone(choice));
            yaml.setting("zone", "UTC");
        }
        if (choice.notBefore() < OldTimes.USUAL_LIMIT) {
            yaml.note("The sample is from before 2001. If that is a clock that was never set, leave out not_before.");
            yaml.setting(
                    "not_before", Times.local(choice.notBefore()).toLocalDate().toString());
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
            yaml.note("Records that lie in the future, up to " + Times.iso(time.latest()) + ", will be rejected: "
                    + ahead + " of the sample. If they are forecasts, set input.max_ahead.");
        }
    }

    /** No more than a hint, since a zone's rules do not show in a sample. */
    private static String hintAtZone(TimeChoice choice) {
        return choice.lead() == 0
                ? ""
                : " They are about " + CalendarDuration.of(Math.abs(choice.lead()))
                        + (choice.lead() > 0 ? " ahead of" : " behind") + " the time of receipt.";
    }

    private static String reading(TimeGuess guess, TimeGuess source) {
        WrittenTime time = guess.format.read(source.example);
        return time == null
                ? "no time"
                : time.local() ? Times.local(time.micros()).toString() : Times.iso(time.micros());
    }

    private static void writeUnit(Yaml yaml, TimeGuess time) {
        if (time.isSmall()) {
            yaml.note("The times are small numbers, and are read as seconds since 1970. If they count something else,"
                    + " the windows are wrong.");
        }
        // Where devices differ in their units, each number's size decides.
        List<String> units = time.fields.get(0).values.stream()
                .map(value -> unit(value.number()))
                .distinct()
                .toList();
        if (units.size() == 1 && !time.paths().contains(Path.of(Path.TIMESTAMP))) {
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
