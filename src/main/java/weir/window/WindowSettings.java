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
 * @param every how often a sliding window starts, of which the size is a whole multiple; null if windows tumble
 */
public record WindowSettings(
        CalendarDuration size,
        ZoneId zone,
        CalendarDuration offset,
        @Nullable CalendarDuration grace,
        @Nullable CalendarDuration corrections,
        @Nullable Boolean fill,
        @Nullable CalendarDuration every,
        @Nullable EpisodeSettings episodes) {
    /** The size that stands in for that of episodes: with half of it as the offset, one window holds every time. */
    public static final CalendarDuration ALL_TIME = CalendarDuration.of(1L << 60);

    /** Meters resend whole months. */
    public static final long LEAST_CORRECTIONS_FOR_SPANS = 35 * Times.DAY;

    public static final int MAX_OVERLAP = 1440;

    public boolean slides() {
        return every != null;
    }

    /** From one window's start to the next. */
    public CalendarDuration step() {
        return every == null ? size : every;
    }

    /** In how many windows each time lies. */
    public int overlap() {
        return (int) (size.longest() / step().longest());
    }

    public WindowSettings withSize(CalendarDuration period) {
        return new WindowSettings(period, zone, offset, grace, corrections, fill, every, episodes);
    }

    public static WindowSettings of(
            EpisodeSettings episodes,
            ZoneId zone,
            @Nullable CalendarDuration grace,
            @Nullable CalendarDuration corrections) {
        return new WindowSettings(
                ALL_TIME, zone, CalendarDuration.of(ALL_TIME.micros() / 2), grace, corrections, false, null, episodes);
    }

    public long graceOrDefault() {
        if (grace != null) {
            return grace.longest();
        }
        return episodes != null ? EpisodeSettings.DEFAULT_GRACE : Math.min(size.longest() / 10, Times.MINUTE);
    }

    public long correctionsOrDefault(boolean spans) {
        if (corrections != null) {
            return corrections.longest();
        }
        long length = episodes != null ? Times.HOUR : size.longest();
        long usual =
                length < Times.MINUTE ? Math.max(1440 * length, 10 * Times.MINUTE) : Math.max(Times.DAY, 3 * length);
        return spans ? Math.max(usual, LEAST_CORRECTIONS_FOR_SPANS) : usual;
    }
}
