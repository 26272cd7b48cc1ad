package weir.pipeline;

import org.jspecify.annotations.Nullable;
import weir.value.Interval;
import weir.value.Times;

/** Lets go of windows once {@code corrections} has run out, and of keys once {@code forget} and all their windows have. */
final class Forgetter {
    private static final Interval LAST = Interval.at(Times.NEVER);

    /** Bounds the work for one timer. */
    private static final int MOST_WINDOWS = 1000;

    private final Workspace workspace;
    private final Clocks clocks;
    private final SeriesCache cache;
    private final Scheduler scheduler;
    private final long forget;

    Forgetter(Workspace workspace, SeriesCache cache, Scheduler scheduler) {
        this.workspace = workspace;
        this.cache = cache;
        this.scheduler = scheduler;
        clocks = workspace.clocks();
        forget = workspace.pipeline().settings().forget().longest();
    }

    /** A record of the series has come, so {@code forget} starts again. */
    void heard(Series series, long now) {
        series.lastSeen = clocks.ageAt(now);
        if (!series.watched && workspace.isLive()) {
            series.watched = true;
            clocks.forgets.add(series.lastSeen + forget, series.key, null);
        }
    }

    /** A window in the future waits for it, or one wrong timestamp would make the good readings of that time late. */
    void startCorrections(Series series, Window window, long now) {
        if (workspace.isLive()) {
            long ahead = Math.max(0, window.interval.end() + series.rhythm.delay() - now);
            window.forgetAt = clocks.ageAt(now) + ahead + series.rhythm.corrections();
            if (!window.timed) {
                window.timed = true;
                clocks.forgets.add(window.forgetAt, series.key, window.interval);
            }
        }
    }

    /** Returns about how many windows it looked at. */
    int wake(Series series, @Nullable Interval interval, long now) {
        if (interval == null) {
            return wakeSeries(series, now);
        }
        wakeWindow(series, interval, now);
        dropIfDone(series);
        return 0;
    }

    private void wakeWindow(Series series, Interval interval, long now) {
        series.dropCurrent();
        series.trim();
        Window window = series.windows.get(interval);
        if (window == null) {
            workspace.store().delete(Keys.claimsOf(series.key, interval.start()));
        } else if (window.isPending()) {
            window.timed = false;
            series.windows.put(window);
        } else if (window.forgetAt > clocks.age()) {
            clocks.forgets.add(window.forgetAt, series.key, interval);
        } else if (!window.forgotten) {
            forget(series, window, now);
        }
    }

    private int wakeSeries(Series series, long now) {
        long silentAt = series.lastSeen + forget;
        // A timer for the horizon means that something may be unsent.
        if (silentAt > clocks.age() || series.wakeAt != Times.NEVER) {
            clocks.forgets.add(Math.max(silentAt, clocks.age() + Scheduler.QUIET), series.key, null);
            return 0;
        }
        int seen = passSome(series, now);
        if (!series.pending.isEmpty()) {
            clocks.forgets.add(clocks.age() + 1, series.key, null);
        } else {
            series.watched = false;
            Window last = series.windows.below(LAST, true);
            if (!dropIfDone(series) && last != null) {
                series.inheritNothingAt(last.interval.end(), workspace);
            }
        }
        return seen;
    }

    /** Starts the corrections of the windows that a silent key never moved past. Returns how many it got to. */
    private int passSome(Series series, long now) {
        series.dropCurrent();
        int seen = 0;
        for (; seen < MOST_WINDOWS && !series.pending.isEmpty(); seen++) {
            series.trim();
            long from = series.pending.hull().start();
            Window window = series.windows.above(Interval.at(from), true);
            long start = window == null ? Times.NEVER : window.interval.start();
            // Records that are rows of their own may share a start.
            for (; window != null && window.interval.start() == start; window = series.after(window)) {
                if (!window.passed) {
                    window.passed = true;
                    startCorrections(series, window, now);
                    series.windows.put(window);
                }
            }
            series.pending.cutBefore(window == null ? Times.NEVER : window.interval.start());
        }
        return seen;
    }

    /** Drops a silent series that has no window left which can be corrected. Returns whether it did. */
    boolean dropIfDone(Series series) {
        if (series.watched) {
            return false;
        }
        Window window = series.windows.below(LAST, true);
        while (window != null && window.forgotten) {
            window = series.before(window);
        }
        if (window != null) {
            return false;
        }
        while ((window = series.windows.above(Interval.at(-Times.NEVER), true)) != null) {
            delete(series, window);
        }
        clocks.forgot(series);
        cache.drop(series);
        return true;
    }

    private void forget(Series series, Window window, long now) {
        if (series.timeline != null
                && series.timeline.unsettled() > 0
                && workspace.recipe().hasCounters()) {
            // Waiting readings may still have something to say about it.
            series.timeline.settle(Times.NEVER, scheduler.windowsOf(series, now));
            wakeWindow(series, window.interval, now);
            return;
        }
        Interval closedGap = series.forgotten.add(window.interval);
        if (!workspace.recipe().carries()) {
            delete(series, window);
            return;
        }
        window.forgotten = true;
        Window before = series.baselines.isEmpty() ? null : series.before(window);
        series.dropBaselines(before == null ? -Times.NEVER : before.interval.start() + 1, window.interval.end());
        series.windows.put(window);
        deleteIfInside(series, series.before(window));
        deleteIfInside(series, series.after(window));
        deleteIfInside(series, window);
        // The edge that has just gone may have hidden one that was kept for its readings.
        deleteIfInside(series, series.before(window));
        if (closedGap != null) {
            Interval start = Interval.at(closedGap.start());
            deleteIfInside(series, series.windows.below(start, false));
            deleteIfInside(series, series.windows.above(Interval.at(closedGap.end()), true));
            deleteIfInside(series, series.windows.below(start, false));
        }
    }

    /**
     * The first and last window of a forgotten stretch stay: the windows around it inherit from them or hand on to them.
     * So does the last one with readings in the timeline, from which that goes on.
     */
    private void deleteIfInside(Series series, @Nullable Window window) {
        if (window == null || !window.forgotten) {
            return;
        }
        Interval stretch = series.forgotten.atOrAfter(window.interval.start());
        if (stretch != null
                && isInside(series.before(window), stretch)
                && isInside(series.after(window), stretch)
                && !endsTimeline(series, window, stretch)) {
            delete(series, window);
        }
    }

    private static boolean endsTimeline(Series series, Window window, Interval stretch) {
        if (series.timeline == null || window.readings == 0) {
            return false;
        }
        Window later = series.after(window);
        while (later != null && isInside(later, stretch) && later.readings == 0) {
            later = series.after(later);
        }
        return !isInside(later, stretch);
    }

    private static boolean isInside(@Nullable Window window, Interval stretch) {
        return window != null && window.forgotten && stretch.holds(window.interval.start());
    }

    private void delete(Series series, Window window) {
        if (window.sent != 0) {
            series.history(workspace).rows.add(window.interval, window.groups);
        }
        series.windows.remove(window.interval);
        if (series.timeline != null) {
            series.timeline.delete(window.interval);
        }
    }
}
