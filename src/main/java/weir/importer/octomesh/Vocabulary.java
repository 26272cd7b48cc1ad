package weir.importer.octomesh;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import weir.config.yaml.Scalars;
import weir.row.Row;
import weir.time.CalendarDuration;
import weir.time.IsoTime;
import weir.time.WrittenTime;
import weir.value.Path;
import weir.value.UserError;
import weir.value.Value;
import weir.value.Wording;

/** OctoMesh's columns, functions, times and durations in weir's words. */
final class Vocabulary {
    static final Path WELL_KNOWN_NAME = Path.of("WellKnownName");
    static final Path RT_ID = Path.of("rtId");

    /** How .NET writes a duration: days.hours:minutes:seconds. */
    private static final Pattern TIME_SPAN = Pattern.compile("(?:(\\d{1,5})\\.)?(\\d\\d?):(\\d\\d):(\\d\\d)");

    private enum OctoMeshFunction {
        COUNT,
        MINIMUM,
        MAXIMUM,
        AVERAGE,
        SUM
    }

    private Vocabulary() {}

    static Path column(String name) {
        return switch (name.strip().toLowerCase(Locale.ROOT)) {
            case "timestamp", "windowend" -> Path.of(Row.WINDOW_END);
            case "windowstart" -> Path.of(Row.WINDOW_START);
            case "wellknownname" -> WELL_KNOWN_NAME;
            case "rtid" -> RT_ID;
            default -> Path.parse(Scalars.straight(name));
        };
    }

    static boolean holdsTimes(Path column) {
        return column.equals(Path.of(Row.WINDOW_START)) || column.equals(Path.of(Row.WINDOW_END));
    }

    static String function(String name) {
        boolean weighted = name.equalsIgnoreCase("TimeWeightedAverage");
        if (weighted || name.equalsIgnoreCase("StateDuration")) {
            throw new UserError("this node refuses " + name + "; leave it out, and add "
                    + (weighted ? "time_avg(column)" : "duration(column, value)") + " to the query");
        }
        return switch (Scalars.choice(name, OctoMeshFunction.values())) {
            case COUNT -> "count";
            case MINIMUM -> "min";
            case MAXIMUM -> "max";
            case AVERAGE -> "avg";
            case SUM -> "sum";
        };
    }

    /** A time without an offset is UTC. A number is no time, whatever its digits. */
    static long time(Value value) {
        WrittenTime time = value instanceof Value.Text && value.number() == null ? IsoTime.parse(value.text()) : null;
        if (time == null) {
            throw new UserError(Wording.quote(value) + " is not a date and time; write it like 2026-07-01T00:00:00");
        }
        return time.micros();
    }

    static CalendarDuration interval(String text) {
        Matcher span = TIME_SPAN.matcher(text.strip());
        return Scalars.positiveLength(span.matches() ? span.replaceFirst("0$1d$2h$3m$4s") : text);
    }
}
