package weir.counter;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.time.CalendarDuration;
import weir.value.Path;

/**
 * Makes a window's edges follow the resets of a counter.
 *
 * @param drift how far a reset may be from a window's end; null for a tenth of the period
 * @param threshold the share of a cycle's peak at or below which the counter has dropped
 * @param periods replace the window's size, by the text of the last key field
 */
public record CycleSettings(
        Path field, @Nullable CalendarDuration drift, double threshold, Map<String, CalendarDuration> periods) {
    public static final double DEFAULT_THRESHOLD = 0.05;

    public CycleSettings {
        periods = Map.copyOf(periods);
    }

    public long driftOrDefault(CalendarDuration period) {
        return drift == null ? period.longest() / 10 : drift.longest();
    }
}
