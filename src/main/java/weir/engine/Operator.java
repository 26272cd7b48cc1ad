package weir.engine;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.engine.state.Series;
import weir.engine.state.Timer;
import weir.message.Reading;
import weir.message.ReadingColumns;
import weir.message.Rejection;
import weir.time.Interval;
import weir.time.Times;
import weir.value.SeriesKey;

/**
 * Turns the readings of one series into rows. The {@link Engine} finds the series before each call and stores it afterwards.
 * Work is counted in windows looked at. An operator with more to do than fits one call asks for a turn.
 *
 * @param <S> its state for one key
 */
public interface Operator<S extends Series> {
    /** An empty one, which the engine may fill from the store. */
    S newSeries(SeriesKey key);

    /** If not, its series are never stored. */
    default boolean needsState() {
        return true;
    }

    /** For a series that the store does not have. */
    default void onCreate(S series) {}

    /**
     * Returns why the reading does not count, if it does not.
     *
     * @param parsedWith the aggregate fingerprint of the config that parsed it, if that was another
     */
    @Nullable
    Rejection onReading(S series, Reading reading, byte @Nullable [] parsedWith, long now);

    /**
     * As {@link #onReading}, for one that only adds to some figures: it can be neither refused nor make a row due. For any other it
     * changes nothing, and returns false.
     */
    default boolean tryAdd(S series, ReadingColumns readings, int at, int partition, long now) {
        return false;
    }

    /** Returns the work done. */
    int onTimer(S series, Timer timer, long now);

    /** Adds some of the readings that it has accepted and holds back, without waiting for their time. Returns the work done. */
    default int addDeferredNow(S series, long now) {
        return 0;
    }

    /** Before the timers of each tick. */
    default void onTick() {}

    /** The time of the newest reading of any series, if its rows at the end of the input depend on that. */
    default long newestTime() {
        return -Times.NEVER;
    }

    /**
     * The input has ended, so all that waits is due.
     *
     * @param newestTime the latest {@link #newestTime} of the engines that shared the input
     */
    default void onEndOfInput(S series, long newestTime) {}

    /** Asked while a series is idle. Returns whether it may be dropped, and if so saves what must outlast it. */
    default boolean release(S series) {
        return true;
    }

    /** Gives roll-ups the next kept row after that one again, and returns its window; null if there is none. */
    default @Nullable Interval replayAfter(S series, Interval last, long now) {
        return null;
    }

    /** Loads into the processor's cache what readings of these series will touch. The result means nothing. */
    default long prefetch(List<S> series) {
        return 0;
    }

    /** @param copy read from the store for this alone; what is done to it is thrown away */
    SeriesView view(S copy);
}
