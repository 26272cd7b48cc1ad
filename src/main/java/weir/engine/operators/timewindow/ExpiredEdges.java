package weir.engine.operators.timewindow;

import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.engine.operators.window.Window;
import weir.engine.operators.window.WindowedSeries;
import weir.time.Interval;
import weir.time.Times;

/**
 * Expires windows that others inherit from. Of each expired stretch the first and the last window stay, since the windows around
 * it hand on to them or inherit from them. So does the last one with readings in the timeline, from which that goes on, and
 * so do those on either side of an outage, which a backfill from files goes on from and revises.
 */
final class ExpiredEdges {
    private ExpiredEdges() {}

    /** No window is opened in a gap that has closed, and a reading that was accepted there may have yet to reach some. */
    static boolean mayCloseDirtyGap(WindowedSeries series, Window window) {
        if (!series.expired().isFull()) {
            return false;
        }
        Interval hull = series.expired().hull();
        return series.mayBeDirty(
                new Interval(Math.min(hull.start(), window.start()), Math.max(hull.end(), window.start())));
    }

    static void expire(WindowedSeries series, Window window) {
        Interval closedGap = series.expired().add(window.key());
        boolean inOutage = window.readings() == 0 && series.context().plan().sharesSteps();
        Interval closedOutage = inOutage ? null : series.expiredWithReadings().add(window.key());
        window.expire();
        Window before = series.restorePoints().isEmpty() ? null : series.before(window);
        series.dropRestorePoints(before == null ? -Times.NEVER : before.start() + 1, window.end());
        deleteIfInside(series, series.before(window));
        deleteIfInside(series, series.after(window));
        deleteIfInside(series, window);
        // The edge that has just gone may have hidden one that was kept for its readings.
        deleteIfInside(series, series.before(window));
        Stream.of(closedGap, closedOutage).filter(Objects::nonNull).forEach(gap -> {
            deleteIfInside(series, series.lastBefore(gap.start()));
            deleteIfInside(series, series.firstFrom(gap.end()));
            deleteIfInside(series, series.lastBefore(gap.start()));
        });
    }

    private static void deleteIfInside(WindowedSeries series, @Nullable Window window) {
        if (window == null || !window.isExpired()) {
            return;
        }
        Interval stretch = series.expired().atOrAfter(window.start());
        if (stretch != null
                && isInside(series.before(window), stretch)
                && isInside(series.after(window), stretch)
                && !endsTimeline(series, window, stretch)
                && !bordersOutage(series, window)) {
            series.delete(window);
        }
    }

    private static boolean bordersOutage(WindowedSeries series, Window window) {
        Interval read = series.expiredWithReadings().atOrAfter(window.start());
        return read != null && (read.start() == window.start() || read.end() == window.end());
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
