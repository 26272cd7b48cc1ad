package weir.window;

import weir.time.Interval;
import weir.time.Times;

/**
 * One series' windows and how long they wait.
 *
 * @param drift how far a cycle's end may lie from its window's; 0 without cycles
 */
public record WindowSpec(TumblingWindows grid, long drift, long grace, long corrections) {
    public Interval windowOf(long time) {
        return grid.windowOf(time);
    }

    /** The whole windows that the range touches, with that many more on either side. */
    public Interval widen(Interval range, int more) {
        Interval first = windowOf(range.start());
        Interval last = windowOf(range.end() - 1);
        for (int added = 0; added < more; added++) {
            first = windowOf(first.start() - 1);
            last = windowOf(last.end());
        }
        return new Interval(first.start(), last.end());
    }

    /** How long past its end a window is due. */
    public long delay() {
        return drift + grace;
    }

    /** For a time within the drift of a window's end, the last time at which that cycle can end; else never. */
    public long cycleDeadline(long time) {
        Interval window = grid.windowOf(time);
        if (time <= window.start() + drift) {
            return window.start() + drift;
        }
        return time >= window.end() - drift ? window.end() + drift : Times.NEVER;
    }
}
