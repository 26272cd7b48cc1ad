package weir.engine.operators.timewindow;

import static weir.engine.operators.timewindow.SlidingSeries.panesOf;

import weir.engine.OperatorContext;
import weir.engine.operators.window.Evaluation;
import weir.engine.operators.window.Window;
import weir.engine.operators.window.WindowedSeries;
import weir.fold.PaneAggregate;
import weir.time.Interval;
import weir.time.Times;
import weir.value.SeriesKey;
import weir.window.WindowSpec;

/**
 * Sliding windows. A reading goes into one pane, which is a tumbling window of the length {@code every}. Each pane emits the
 * row that ends with it, so it is due, revised and expired when that row is. What the panes add up to is kept in a
 * {@link PaneTree}, for as long as a row that holds them is.
 */
public final class SlidingWindowOperator extends TimeWindowOperator {
    private static final WindowAssigner PANES = new SlidingAssigner();

    public SlidingWindowOperator(OperatorContext context) {
        super(context, PANES, new SlidingEvaluator(context, PANES));
    }

    @Override
    public WindowedSeries newSeries(SeriesKey key) {
        return new SlidingSeries(key, context);
    }

    /** A change in an earlier pane makes this one dirty only once the panes between them have fired. */
    @Override
    protected boolean mayHaveChanged(Window window, Evaluation result) {
        return window.isDirty() || result.inherited() != window.inherited();
    }

    /** It must count in all of its rows, or in none. */
    @Override
    protected boolean isTooLate(WindowedSeries series, long time) {
        if (series.expired().atOrAfter(time) != null
                && hasExpired(series, series.spec().windowsHolding(time))) {
            return true;
        }
        return series.hasHistory()
                && series.history().reopened().holds(time)
                && panesOf(series).before(time).stream().anyMatch(PaneAggregate::lacksReadings);
    }

    /** An expired stretch may have closed over windows that are kept. */
    private static boolean hasExpired(WindowedSeries series, Interval windows) {
        for (Interval stretch : series.expired().stretches()) {
            Interval both = stretch.intersection(windows);
            for (long start = both.start(); start < both.end(); ) {
                Window window = series.fetch(series.spec().windowOf(start));
                if (window == null || window.isExpired()) {
                    return true;
                }
                start = window.end();
            }
        }
        return false;
    }

    /**
     * A pane of an earlier config stays unless its figures have changed. Else each row that is revised would change its own
     * pane, and one late reading would have all later rows emitted again, without the figures that this config does not know.
     */
    @Override
    protected int keep(WindowedSeries series, Window window, Evaluation result) {
        PaneAggregate pane = result.pane();
        PaneAggregate stored = context.history().predatesChange(result.provenance())
                ? panesOf(series).get(window.key())
                : null;
        return pane != null && stored != null && pane.agreesWith(stored)
                ? 0
                : panesOf(series).put(window.key(), pane);
    }

    @Override
    protected int expire(WindowedSeries series, Window window, long now) {
        if (series.mayBeDirty(new Interval(series.spec().rowOf(window.key()).start(), window.start()))) {
            // A reading that was accepted has yet to reach it.
            window.postponeExpiry();
            return 0;
        }
        super.expire(series, window, now);
        return window.isExpired() ? deleteUnusedPanes(series, window) : 0;
    }

    /** Of the blocks that the window's row held, deletes those that no kept row does. */
    private static int deleteUnusedPanes(WindowedSeries series, Window expired) {
        WindowSpec spec = series.spec();
        Window next = series.after(expired);
        long nextKept = next == null || next.isExpired() ? Times.NEVER : next.start();
        int work = 0;
        for (long time = spec.rowOf(expired.key()).start(); time < expired.end(); ) {
            Interval block = panesOf(series).blockOf(time);
            Interval users = new Interval(
                    block.start(), spec.windowsHolding(block.end() - 1).end());
            if (!users.holds(nextKept) && series.streamIn(users).allMatch(Window::isExpired)) {
                work += panesOf(series).delete(block);
            }
            time = block.end();
        }
        return work;
    }
}
