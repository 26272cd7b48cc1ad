package weir.engine.operators.timewindow;

import static weir.engine.operators.timewindow.SlidingSeries.panesOf;

import weir.engine.operators.window.Window;
import weir.engine.operators.window.WindowedSeries;
import weir.fold.PaneAggregate;
import weir.window.WindowSpec;

/** Each window is a pane, and emits the sliding window that ends with it. */
final class SlidingAssigner implements WindowAssigner {
    @Override
    public boolean sharesFields() {
        return true;
    }

    /** A row that holds the reading itself is left to {@link SlidingWindowOperator#isTooLate}. */
    @Override
    public long firstRowFrom(WindowSpec spec, long start, long time) {
        long rowStart = spec.rowOf(spec.windowOf(start)).start();
        return rowStart > time ? rowStart : start;
    }

    @Override
    public boolean reachesInto(WindowedSeries series, long start) {
        return panesOf(series).reachesInto(start);
    }

    @Override
    public long digestOfEarlier(WindowedSeries series, Window window) {
        long digest = 0;
        for (PaneAggregate part : panesOf(series).before(window.start())) {
            digest += part.digest();
        }
        return digest;
    }
}
