package weir.counter;

import org.jspecify.annotations.Nullable;
import weir.time.Times;
import weir.value.Num;

/**
 * What is known about a counter beforehand.
 *
 * @param wrap the value at which it shows zero again and goes on
 * @param schedule set for the counter that cycles follow
 * @param threshold that of those cycles
 * @param maxRate the most that it can grow in a microsecond; infinite if that is not known
 * @param restarts false for a lifetime register, which never starts again from zero
 */
public record CounterRule(
        @Nullable Num wrap, @Nullable Schedule schedule, double threshold, double maxRate, boolean restarts) {
    /** When a counter is expected to reset. */
    public interface Schedule {
        /**
         * The time by which a fall must have recovered not to be a reset: T + drift if it is within the drift of a
         * window's end T, else {@link Times#NEVER}.
         */
        long deadline(long fallTime);
    }

    /** A counter that runs at exactly its highest rate must not fail on the last digit. */
    private static final double ROUNDING = 1 + 1e-9;

    boolean hasMaxRate() {
        return maxRate < Double.POSITIVE_INFINITY;
    }

    /** Whether {@code max_rate} lets it grow that much in that time. */
    boolean allows(double growth, long elapsed) {
        return !hasMaxRate() || growth <= maxRate * (double) elapsed * ROUNDING;
    }

    long deadline(long fallTime) {
        return schedule == null || !restarts ? Times.NEVER : schedule.deadline(fallTime);
    }
}
