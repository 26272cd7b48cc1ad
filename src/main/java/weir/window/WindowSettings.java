package weir.window;

import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import weir.time.CalendarDuration;
import weir.time.Times;

/**
 * A pipeline's {@code window}. What is null has a default that depends on the size.
 *
 * @param size months or a fixed length, never both, and not zero
 * @param offset has months only if the size has
 */
public record WindowSettings(
        CalendarDuration size,
        ZoneId zone,
        CalendarDuration offset,
        @Nullable CalendarDuration grace,
        @Nullable CalendarDuration corrections,
        @Nullable Boolean fill) {
    /** Meters resend whole months. */
    public static final long LEAST_CORRECTIONS_FOR_SPANS = 35 * Times.DAY;

    public WindowSettings withSize(CalendarDuration period) {
        return new WindowSettings(period, zone, offset, grace, corrections, fill);
    }

    public long graceOrDefault() {
        return grace != null ? grace.longest() : Math.min(size.longest() / 10, Times.MINUTE);
    }

    public long correctionsOrDefault(boolean spans) {
        if (corrections != null) {
            return corrections.longest();
        }
        long length = size.longest();
        long usual =
                length < Times.MINUTE ? Math.max(1440 * length, 10 * Times.MINUTE) : Math.max(Times.DAY, 3 * length);
        return spans ? Math.max(usual, LEAST_CORRECTIONS_FOR_SPANS) : usual;
    }
}
