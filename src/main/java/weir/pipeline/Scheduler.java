package weir.pipeline;

import org.jspecify.annotations.Nullable;
import weir.fold.Tally;
import weir.fold.Timeline;
import weir.lineage.Mismatches;
import weir.lineage.Provenance;
import weir.value.Interval;
import weir.value.Times;
import weir.window.Grid;

/** Notes that windows have changed, and when the wall clock is to send them if no record does. */
final class Scheduler {
    /** How long a window that is already due must be left alone for its key to count as quiet. */
    static final long QUIET = 3 * Times.SECOND;

    private static final int MOST_DOUBLINGS = 16;
    private static final int MOST_CAUSES = 64;

    /** As {@link Series#wakeAt}: the series waits for its next turn, and for no time. */
    static final long HAS_TURN = -Times.NEVER;

    private final Workspace workspace;
    private final long delayBelow;

    Scheduler(Workspace workspace) {
        this.workspace = workspace;
        delayBelow = workspace.pipeline().delayBelow();
    }

    Window open(Series series, Interval interval) {
        Window window = new Window(interval, new Tally(workspace.recipe()));
        window.nextRevision = series.firstRevision(interval);
        series.windows.put(window);
        return window;
    }

    /** @param lead how far the clock of the device that caused the change runs ahead */
    void changed(Series series, Window window, long lead, long now) {
        window.unsentSince = window.unsent && window.unsentSince != 0 ? window.unsentSince : now;
        markUnsent(series, window, now);
        if (workspace.isLive()) {
            window.lead = lead;
            long natural = naturalDue(series, window);
            int doublings = Math.min(window.quietSends, MOST_DOUBLINGS);
            // A key whose clock is stuck is never quiet, and never moves past its window either.
            long stuck = Math.min(2 * (window.interval.length() + series.rhythm.delay()) + Times.MINUTE, Times.DAY);
            long quiet = Math.min(now + (QUIET << doublings), Math.max(now, window.unsentSince + (stuck << doublings)));
            window.dueAt = natural > now && window.quietSends == 0 ? natural : Math.max(natural, quiet);
            wake(series, window.dueAt);
        }
    }

    /** For a change that comes from a window which the wall clock has just sent: the key is known to be quiet. */
    void changedWhileQuiet(Series series, Window window, long lead) {
        if (!window.unsent) {
            markUnsent(series, window, workspace.clocks().horizon());
            window.lead = lead;
            window.dueAt = naturalDue(series, window);
            window.unsentSince = 0;
        }
    }

    long naturalDue(Series series, Window window) {
        return endOfWait(series, window) - window.lead;
    }

    /** For a window that has changed because an earlier one did, whose readings may have waited for some time. */
    void causedBy(Series series, Window window, long unsentFrom) {
        long from = Math.max(unsentFrom, endOfWait(series, window));
        if (window.unsent && from < window.unsentFrom) {
            workspace.clocks().open.closed(window);
            window.unsentFrom = from;
            workspace.clocks().open.opened(window);
            series.windows.put(window);
        }
    }

    private long endOfWait(Series series, Window window) {
        return window.interval.end() + series.rhythm.delay() + delayBelow;
    }

    private void markUnsent(Series series, Window window, long now) {
        if (!window.isChanged()) {
            series.windows.put(window);
        }
        if (!window.unsent) {
            window.unsent = true;
            long due = endOfWait(series, window);
            window.unsentFrom = !workspace.isLive()
                    ? Times.NEVER
                    : due > now ? due : workspace.clocks().inputCompleteBefore();
            workspace.clocks().open.opened(window);
            markPending(series, window);
        }
    }

    static void markPending(Series series, Window window) {
        series.pending.add(window.interval);
        series.unsent.add(window.interval);
        series.nextDue = Math.min(series.nextDue, window.interval.end() + series.rhythm.delay());
    }

    void wake(Series series, long horizon) {
        if (horizon < series.wakeAt && workspace.isLive()) {
            series.wakeAt = horizon;
            workspace.clocks().sends.add(horizon, series.key, null);
        }
    }

    /** The series goes on once the others that wait have had their turn. */
    void giveTurn(Series series, long now) {
        if (series.wakeAt != HAS_TURN) {
            series.wakeAt = HAS_TURN;
            workspace.clocks().turns.add(now, series.key, null);
        }
    }

    /** What the series' timeline may ask of its windows. */
    Timeline.Windows windowsOf(Series series, long now) {
        return new Timeline.Windows() {
            private @Nullable Interval last;

            @Override
            public boolean isForgotten(long time) {
                if (!series.forgotten.holds(time)) {
                    return false;
                }
                Window window = series.windows.get(series.rhythm.grid().windowOf(time));
                return window == null || window.forgotten;
            }

            @Override
            public Mismatches mismatches(long from, long to, Provenance more) {
                return new Inheritance(workspace).mismatches(series, from, to, more);
            }

            @Override
            public void changed(long time) {
                if (last == null || !last.holds(time)) {
                    last = series.rhythm.grid().windowOf(time);
                    Window window = series.windows.get(last);
                    if (window != null && !window.forgotten && !window.unsent) {
                        long cause = workspace.isLive() ? unsentFromNear(series, window) : Times.NEVER;
                        alsoChanged(series, window, now);
                        causedBy(series, window, cause);
                    }
                    neighboursChanged(series, last, last.start(), now);
                }
            }
        };
    }

    /** A timeline looks at its readings late, so the one that has changed a window may be in any that is unsent. */
    private static long unsentFromNear(Series series, Window window) {
        Interval stretch = series.unsent.atOrAfter(-Times.NEVER);
        Window other = stretch == null ? null : series.windows.above(Interval.at(stretch.start()), true);
        long least = Times.NEVER;
        for (int left = MOST_CAUSES; other != null && left > 0; left--) {
            least = other.unsent ? Math.min(least, other.unsentFrom) : least;
            other = other.interval.start() > window.interval.start() ? null : series.after(other);
        }
        return least;
    }

    /** A cycle reaches into the windows on either side of its own. */
    void neighboursChanged(Series series, Interval window, long time, long now) {
        if (workspace.recipe().cycles() != null) {
            Grid grid = series.rhythm.grid();
            if (time <= window.start() + series.rhythm.drift()) {
                alsoChanged(series, series.windows.get(grid.windowOf(window.start() - 1)), now);
            }
            alsoChanged(series, series.windows.get(grid.windowOf(window.end())), now);
        }
    }

    /** For a window that had no reading of its own, and so keeps the time for which it is already due. */
    void alsoChanged(Series series, @Nullable Window window, long now) {
        if (window != null && !window.forgotten && !window.unsent) {
            changed(series, window, window.lead, now);
        }
    }
}
