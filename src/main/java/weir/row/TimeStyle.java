package weir.row;

import java.time.ZoneId;
import java.time.ZoneOffset;
import weir.time.Times;
import weir.value.Num;
import weir.value.Value;

/**
 * How rows show their times.
 *
 * @param zone whose offset ISO text has
 */
public record TimeStyle(TimeNotation format, ZoneId zone) {
    public static final TimeStyle ISO = new TimeStyle(TimeNotation.ISO, ZoneOffset.UTC);
    public static final TimeStyle EPOCH_MS = new TimeStyle(TimeNotation.EPOCH_MS, ZoneOffset.UTC);

    /** The choices of {@code output.time_format}. */
    public enum TimeNotation {
        ISO,
        EPOCH_MS
    }

    public TimeStyle {
        zone = zone.normalized();
    }

    public Value show(long time) {
        return switch (format) {
            case ISO -> new Value.Text(Times.iso(time, offsetAt(time)));
            case EPOCH_MS -> Num.of(Math.floorDiv(time, Times.MILLISECOND));
        };
    }

    public ZoneOffset offsetAt(long time) {
        return zone instanceof ZoneOffset fixed ? fixed : zone.getRules().getOffset(Times.instant(time));
    }

    /** Stored digests depend on it. */
    @Override
    public String toString() {
        return format + (zone.equals(ZoneOffset.UTC) ? "" : " " + zone);
    }
}
