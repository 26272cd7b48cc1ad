package weir.engine.operators.timewindow;

import weir.engine.operators.window.Window;
import weir.engine.operators.window.WindowedSeries;
import weir.fold.PaneAggregate;

/** Each window is a pane, and emits the sliding window that ends with it. */
final class SlidingAssigner implements WindowAssigner {
    @Override
    public boolean reachesInto(WindowedSeries series, long start) {
        return series.panes().reachesInto(start);
    }

    @Override
    public long digestOfEarlier(WindowedSeries series, Window window) {
        long digest = 0;
        for (PaneAggregate part : series.panes().before(window.start())) {
            digest += part.digest();
        }
        return digest;
    }
}
