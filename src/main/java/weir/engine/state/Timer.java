package weir.engine.state;

import org.jspecify.annotations.Nullable;
import weir.time.Interval;
import weir.value.SeriesKey;

/** @param window only for {@link TimerKind#EXPIRY} */
public record Timer(
        TimerKind kind, SeriesKey series, @Nullable Interval window) {
    public enum TimerKind {
        /** The watermark has reached a time at which the series may have rows due. */
        EMIT,
        /** The series had more due than one turn could do, and those queued before it have had theirs. */
        TURN,
        /** The retention clock has reached the time for which a window was to be kept. */
        EXPIRY,
        /** The series has had no record for {@code forget}. */
        IDLE
    }
}
