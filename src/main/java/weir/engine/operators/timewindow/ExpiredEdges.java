package weir.engine.operators.timewindow;

import org.jspecify.annotations.Nullable;
import weir.engine.operators.window.Window;
import weir.engine.operators.window.WindowedSeries;
import weir.time.Interval;
import weir.time.Times;

/**
 * Expires windows that others inherit from. Of each expired stretch the first and the last window stay, since the windows around
 * it hand on to them or inherit from them. So does the last one with readings in the timeline, from which that goes on.
 */
final class ExpiredEdges {
    private ExpiredEdges() {}

    static void expire(WindowedSeries series, Window window) {
        Interval closedGap = series.expired().add(window.key());
        window.expire();
        Window before = series.restorePoints().isEmpty() ? null : series.before(window);
        series.dropRestorePoints(before == null ? -Times.NEVER : before.start() + 1, window.end());
        deleteIfInside(series, series.before(window));
        deleteIfInside(series, series.after(window));
        deleteIfInside(series, window);
        // The edge that has just gone may have hidden one that was kept for its readings.
        deleteIfInside(series, series.before(window));
        if (closedGap != null) {
            deleteIfInside(series, series.lastBefore(closedGap.start()));
            deleteIfInside(series, series.firstFrom(closedGap.end()));
            deleteIfInside(series, series.lastBefore(closedGap.start()));
        }
    }

    private static void deleteIfInside(WindowedSeries series, @Nullable Window window) {
        if (window == null || !window.isExpired()) {
            return;
        }
        Interval stretch = series.expired().atOrAfter(window.start());
        if (stretch != null
                && isInside(series.before(window), stretch)
                && isInside(series.after(window), stretch)
                && !endsTimeline(series, window, stretch)) {
            series.delete(window);
        }
    }

    private static boolean endsTimeline(WindowedSeries series, Window window, Interval stretch) {
        if (series.timeline() == null || window.readings() == 0) {
            return false;
        }
        Window later = series.after(window);
        while (later != null && isInside(later, stretch) && later.readings() == 0) {
            later = series.after(later);
        }
        return !isInside(later, stretch);
    }

    private static boolean isInside(@Nullable Window window, Interval stretch) {
        return window != null && window.isExpired() && stretch.holds(window.start());
    }
}
