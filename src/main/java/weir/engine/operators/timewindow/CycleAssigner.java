package weir.engine.operators.timewindow;

import java.util.List;
import java.util.OptionalLong;
import weir.aggregate.Counter;
import weir.engine.operators.window.CarryOver;
import weir.engine.operators.window.Window;
import weir.engine.operators.window.WindowedSeries;
import weir.fold.Timeline;
import weir.plan.KnownFigures;
import weir.row.Row;
import weir.time.Interval;
import weir.value.Fields;
import weir.value.Value;
import weir.window.WindowSpec;

/** A cycle ends at its counter's reset, within {@code drift} of its window's end, and the next one starts there. */
record CycleAssigner(Counter counter) implements WindowAssigner {
    /** After a window without any reading it starts on time. */
    @Override
    public long startOf(WindowedSeries series, Window window, CarryOver before) {
        Window previous = series.before(window);
        boolean adjacent = series.restorePoints().containsKey(window.start())
                || (previous != null && previous.carryOver() != null && previous.end() == window.start());
        return adjacent ? before.cycleEnd() : window.start();
    }

    @Override
    public Bounds boundsFrom(WindowedSeries series, Window window, long start) {
        Timeline timeline = series.timeline();
        OptionalLong reset = timeline == null ? OptionalLong.empty() : timeline.findReset(start, window.end());
        return new Bounds(new Interval(start, reset.orElse(window.end())), reset.isPresent());
    }

    @Override
    public Edges edgesOf(WindowedSeries series, Window window, Bounds bounds, KnownFigures known) {
        long earliestStartBefore = series.spec().windowOf(window.start() - 1).start()
                - series.spec().drift();
        return known.checkEdges(counter, earliestStartBefore)
                ? new Edges(bounds.range(), Fields.EMPTY.with(Row.RESET, Value.Bool.of(bounds.reset())))
                : new Edges(null, Fields.EMPTY.with(Row.RESET, Value.NULL));
    }

    @Override
    public List<Interval> neighboursOf(WindowSpec spec, Interval window, long time) {
        Interval next = spec.windowOf(window.end());
        return time <= window.start() + spec.drift() ? List.of(spec.windowOf(window.start() - 1), next) : List.of(next);
    }
}
