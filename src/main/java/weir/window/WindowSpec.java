package weir.window;

import weir.time.Interval;
import weir.time.Times;

/**
 * One series' windows and how long they wait.
 *
 * @param overlap how many windows of the grid a row has: the one that emits it and, if it slides, those before
 * @param drift how far a cycle's end may lie from its window's; 0 without cycles
 */
public record WindowSpec(TumblingWindows grid, int overlap, long drift, long grace, long corrections) {
    public Interval windowOf(long time) {
        return grid.windowOf(time);
    }

    public boolean slides() {
        return overlap > 1;
    }

    /** The time of the row that the window emits. With a size of 5m every 1m, that of 08:04 has 08:00 to 08:05. */
    public Interval rowOf(Interval window) {
        return slides()
                ? new Interval(grid.startOf(grid.numberOf(window.start()) - overlap + 1), window.end())
                : window;
    }

    /** The windows whose rows hold the time. */
    public Interval windowsHolding(long time) {
        long number = grid.numberOf(time);
        return new Interval(grid.startOf(number), grid.startOf(number + overlap));
    }

    /** The range in which the windows start whose rows start in the given one. */
    public Interval windowsOfRows(Interval starts) {
        return slides() ? new Interval(firstWithRowFrom(starts.start()), firstWithRowFrom(starts.end())) : starts;
    }

    private long firstWithRowFrom(long time) {
        return time < Times.EARLIEST || time > Times.LATEST
                ? time
                : windowsHolding(time - 1).end();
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
