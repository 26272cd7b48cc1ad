package weir.pipeline;

import org.jspecify.annotations.Nullable;
import weir.value.Interval;
import weir.value.Times;

/** Lets go of windows once {@code corrections} has run out, and of keys once {@code forget} has. */
final class Forgetter {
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

    void watch(Series series, long now) {
        if (workspace.isLive()) {
            clocks.forgets.add(clocks.ageAt(now) + forget, series.key, null);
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

    void wake(Series series, @Nullable Interval interval, long now) {
        if (interval == null) {
            wakeSeries(series);
            return;
        }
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

    private void wakeSeries(Series series) {
        long silentAt = series.lastSeen + forget;
        // A timer for the horizon means that something may be unsent.
        if (silentAt > clocks.age() || series.wakeAt != Times.NEVER) {
            clocks.forgets.add(Math.max(silentAt, clocks.age() + Scheduler.QUIET), series.key, null);
        } else {
            clocks.forgot(series);
            cache.delete(series);
        }
    }

    private void forget(Series series, Window window, long now) {
        if (series.timeline != null
                && series.timeline.unsettled() > 0
                && workspace.recipe().hasCounters()) {
            // Waiting readings may still have something to say about it.
            series.timeline.settle(Times.NEVER, scheduler.windowsOf(series, now));
            wake(series, window.interval, now);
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

    private static void delete(Series series, Window window) {
        series.windows.remove(window.interval);
        if (series.timeline != null) {
            series.timeline.delete(window.interval);
        }
    }
}
