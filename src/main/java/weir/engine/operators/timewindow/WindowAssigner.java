package weir.engine.operators.timewindow;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.engine.operators.window.CarryOver;
import weir.engine.operators.window.Window;
import weir.engine.operators.window.WindowedSeries;
import weir.plan.KnownFigures;
import weir.time.Interval;
import weir.value.Fields;
import weir.window.WindowSpec;

/** Says where a row begins and ends. Readings are always stored by the tumbling windows of the series' spec. */
interface WindowAssigner {
    /** @param reset whether a counter's reset ends it, and not its window's end */
    record Bounds(Interval range, boolean reset) {}

    /**
     * What a row says about its bounds.
     *
     * @param cycle null if they are its window's, or not known
     */
    record Edges(@Nullable Interval cycle, Fields fields) {
        static final Edges PLAIN = new Edges(null, Fields.EMPTY);
    }

    /** Each row is exactly its window. */
    WindowAssigner TUMBLING = new WindowAssigner() {};

    /** @param before what the window inherits */
    default long startOf(WindowedSeries series, Window window, CarryOver before) {
        return window.start();
    }

    default Bounds boundsFrom(WindowedSeries series, Window window, long start) {
        return new Bounds(window.key(), false);
    }

    default Edges edgesOf(WindowedSeries series, Window window, Bounds bounds, KnownFigures known) {
        return Edges.PLAIN;
    }

    /** The other windows whose rows a reading of that time and window may change. */
    default List<Interval> neighboursOf(WindowSpec spec, Interval window, long time) {
        return List.of();
    }

    /** Whether the fields of a window's readings also show in the rows of later windows. */
    default boolean sharesFields() {
        return false;
    }

    /** The first edge that a reading of that time must cross to change a row of the windows from that start on. */
    default long firstRowFrom(WindowSpec spec, long start, long time) {
        return start;
    }

    /** Whether the window that starts at that time has a row for what is in the ones before it. */
    default boolean reachesInto(WindowedSeries series, long start) {
        return false;
    }

    /** Changes with the contents of the earlier windows that the window's row takes in. */
    default long digestOfEarlier(WindowedSeries series, Window window) {
        return 0;
    }
}
