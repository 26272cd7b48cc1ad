package weir.engine.operators.window;

import weir.engine.OperatorContext;
import weir.time.Interval;
import weir.time.Times;
import weir.window.Ranges;

/** Lets go of a key that has been idle for {@code forget}, once all of its windows have expired. */
record Expiry(OperatorContext context, DroppedSeries dropped) {
    /** Bounds the work for one timer. */
    private static final int MOST_WINDOWS = 1000;

    /** Closes the windows that the key's time never passed, so that their corrections start. Returns the work done. */
    int onIdle(WindowedSeries series, long now) {
        Ranges pending = series.trigger().pending;
        int work = 0;
        for (; work < MOST_WINDOWS && !pending.isEmpty(); work++) {
            Window first = series.firstFrom(pending.hull().start());
            long next = first == null ? Times.NEVER : first.start() + 1;
            // Spans may share a start.
            for (Window window : series.windowsIn(new Interval(next - 1, next))) {
                if (!window.isClosed()) {
                    window.close();
                    window.startCorrections(now);
                }
            }
            Window following = series.firstFrom(next);
            pending.cutBefore(following == null ? Times.NEVER : following.start());
        }
        Window last = series.lastBefore(Times.NEVER);
        if (!pending.isEmpty()) {
            context.timers().idleAt(series, context.clocks().retentionTime() + 1);
        } else if (last != null) {
            series.inheritNothingAt(last.end());
        }
        return work;
    }

    /** Returns whether no window is left that can be corrected, and then deletes the rest. */
    boolean release(WindowedSeries series) {
        for (Window window : series.windowsNewestFirst()) {
            if (!window.isExpired()) {
                return false;
            }
        }
        series.windowsIn(Interval.ALL).forEach(series::delete);
        context.clocks().raiseRevisionBound(series.revisionBound());
        dropped.add(series);
        return true;
    }
}
