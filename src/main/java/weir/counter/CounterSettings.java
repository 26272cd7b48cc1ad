package weir.counter;

import org.jspecify.annotations.Nullable;
import weir.time.CalendarDuration;
import weir.time.Interval;
import weir.time.Times;

/**
 * One entry of a pipeline's {@code counters}: what its user knows about a counter.
 *
 * @param maxRate the most that it can grow in a microsecond; infinite if that is to be judged
 * @param spread false for one that reports each change, whose steps are never shared
 * @param tolerance how near a true reading must be for an edge to be sure; null for the default
 */
public record CounterSettings(
        double maxRate,
        boolean restarts,
        boolean spread,
        @Nullable CalendarDuration tolerance) {
    public static final CounterSettings DEFAULT = new CounterSettings(Double.POSITIVE_INFINITY, true, true, null);

    public long toleranceFor(Interval window) {
        return tolerance != null ? tolerance.longest() : Math.min(window.length() / 4 * 3, Times.HOUR);
    }
}
