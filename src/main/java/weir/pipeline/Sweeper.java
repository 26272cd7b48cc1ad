package weir.pipeline;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weir.fold.Recipe;
import weir.value.Interval;
import weir.value.Times;

/**
 * Sends a series' windows when they are due, in order of time. A window that leaves something new behind marks the next
 * as changed, so a late reading travels forward one window at a time and only as far as it makes a difference.
 */
final class Sweeper {
    /** Bounds one call, so that a transaction does not time out. The wall clock sends the rest. */
    private static final int MOST_WINDOWS_LIVE = 10_000;

    /** A window of more segments is costly to settle, and rests between revisions. */
    private static final int FEW_SEGMENTS = 64;

    private final Workspace workspace;
    private final Recipe recipe;
    private final Scheduler scheduler;
    private final Settler settler;
    private final Publisher publisher;
    private final Forgetter forgetter;
    private final int mostWindows;

    Sweeper(Workspace workspace, Scheduler scheduler, Forgetter forgetter) {
        this.workspace = workspace;
        this.scheduler = scheduler;
        this.forgetter = forgetter;
        recipe = workspace.recipe();
        settler = new Settler(workspace);
        publisher = new Publisher(workspace);
        mostWindows = workspace.isLive() ? MOST_WINDOWS_LIVE : Integer.MAX_VALUE;
    }

    /** A record of that time has arrived: sends what lies a grace before it. */
    void movePast(Series series, long time, long now) {
        if (series.timeline != null) {
            long end = time < Times.NEVER
                    ? series.rhythm
                            .grid()
                            .windowOf(time - series.rhythm.delay())
                            .start()
                    : time;
            series.timeline.close(end, time, scheduler.windowsOf(series, now));
        }
        List<Window> resting = new ArrayList<>(0);
        Window window = nextPending(series, null);
        for (int left = mostWindows;
                window != null && window.interval.end() + series.rhythm.delay() <= time && left > 0;
                left--) {
            if (window.unsent && series.records < window.restsUntil && time < Times.NEVER) {
                resting.add(window);
            } else if (window.isPending()) {
                window.passed = true;
                send(series, window, now, false);
            }
            window = nextPending(series, window);
        }
        series.pending.cutBefore(window == null ? Times.NEVER : window.interval.start());
        series.nextDue = window == null ? Times.NEVER : window.interval.end() + series.rhythm.delay();
        resting.forEach(large -> Scheduler.markPending(series, large));
    }

    /** Sends what the horizon has made due, and returns how many windows it looked at. */
    int sendQuiet(Series series, long now) {
        if (series.withheld) {
            series.withheld = false;
            movePast(series, series.newest, now);
        }
        series.wakeAt = Times.NEVER;
        settleTimeline(series, Times.NEVER, now);
        long horizon = workspace.clocks().horizon();
        long wakeAt = Times.NEVER;
        Interval waiting = null;
        int seen = 0;
        int sent = 0;
        for (Window window = nextPending(series, null); window != null; window = nextPending(series, window), seen++) {
            if (window.unsent && window.dueAt <= horizon && sent++ < mostWindows) {
                window = afterSettling(series, waiting, window);
                waiting = null;
                window.quietSends += send(series, window, now, true) ? 1 : 0;
            } else if (window.unsent) {
                wakeAt = Math.min(wakeAt, Math.max(window.dueAt, horizon + 1));
                waiting = waiting == null ? window.interval : waiting;
            }
            if (sent > mostWindows) {
                break;
            }
        }
        scheduler.wake(series, wakeAt);
        return seen;
    }

    /** Earlier windows that are not due yet must still be settled for this one to inherit from them. */
    private Window afterSettling(Series series, @Nullable Interval waiting, Window due) {
        if (waiting == null || !recipe.carries()) {
            return due;
        }
        Window window = series.windows.get(waiting);
        while (window != null && !window.interval.equals(due.interval)) {
            if (window.unsent) {
                settler.settle(series, window);
                Window next = heir(series, window);
                if (next != null) {
                    scheduler.changedWhileQuiet(series, next, window.lead);
                }
            }
            series.trim();
            window = series.after(window);
        }
        return Objects.requireNonNull(window);
    }

    void settleTimeline(Series series, long until, long now) {
        if (series.timeline != null) {
            series.timeline.settle(until, scheduler.windowsOf(series, now));
        }
    }

    /** Returns whether there was a new row. */
    boolean send(Series series, Window window, long now, boolean quiet) {
        series.windows.put(window);
        boolean news = false;
        if (window.unsent) {
            window.unsent = false;
            workspace.clocks().open.closed();
            Settler.Settled settled = settler.settle(series, window);
            news = publisher.publish(series, window, settled.row());
            window.restsUntil = settled.segments() > FEW_SEGMENTS ? series.records + 8L * settled.segments() : 0;
            Window next = heir(series, window);
            if (next != null && quiet) {
                scheduler.changedWhileQuiet(series, next, window.lead);
            } else if (next != null && !next.unsent) {
                scheduler.changed(series, next, window.lead, now);
            }
        }
        if (window.passed) {
            forgetter.startCorrections(series, window, now);
        }
        return news;
    }

    /** The later window whose row may have changed with this one. It is opened if a value or a cycle reaches into it. */
    private @Nullable Window heir(Series series, Window window) {
        Carried carried = window.carried;
        if (carried == null) {
            return null;
        }
        long end = window.interval.end();
        Window next = series.after(window);
        boolean reachesOn = (recipe.fills() && carried.heldUntil() > end) || carried.cycleEnd() < end;
        if (reachesOn && (next == null || next.interval.start() > end) && !series.forgotten.holds(end)) {
            return scheduler.open(series, series.rhythm.grid().windowOf(end));
        }
        // Forgotten rows are final, but a merged value still reaches the kept ones behind them.
        while (next != null && next.forgotten) {
            Carried before = next.carried;
            next.carried = before == null ? null : before.with(carried.latest());
            if (Objects.equals(before, next.carried)) {
                return null;
            }
            series.windows.put(next);
            next = series.after(next);
        }
        return next != null && !next.unsent && settler.inheritsAnew(series, next) ? next : null;
    }

    /** The next window in the stretches that may be pending. Windows fetched before must be fetched again. */
    private static @Nullable Window nextPending(Series series, @Nullable Window after) {
        series.trim();
        Interval from = after == null ? Interval.at(-Times.NEVER) : after.interval;
        for (Interval stretch = series.pending.atOrAfter(from.start());
                stretch != null;
                stretch = series.pending.atOrAfter(from.start())) {
            if (stretch.start() > from.start()) {
                from = Interval.at(stretch.start());
            } else if (after != null && from == after.interval && stretch.end() == from.end() && after.record == null) {
                // The stretch ends with this window, so the store need not be asked for more of it.
                from = Interval.at(stretch.end());
                continue;
            }
            Window window = series.windows.above(from, false);
            if (window == null || window.interval.start() < stretch.end()) {
                return window;
            }
            from = Interval.at(window.interval.start());
        }
        return null;
    }
}
