package weir.engine;

import org.jspecify.annotations.Nullable;
import weir.engine.state.Series;
import weir.message.Reading;
import weir.message.Rejection;

/** Work that shares an engine's series and ticks without being its operator: the installing of a backfill. */
public interface Interceptor {
    /** Sees each reading after the operator, and returns the rejection that stands. */
    default @Nullable Rejection afterReading(
            Series series, Reading reading, byte @Nullable [] parsedWith, @Nullable Rejection rejection) {
        return rejection;
    }

    /** Does about that much work at most, and returns how much it did. */
    default int onTick(long now, int most) {
        return 0;
    }

    /** While it is, nothing expires, since that would change what it has to do. Otherwise it has no use for readings. */
    default boolean isRunning() {
        return false;
    }

    default void flush() {}
}
