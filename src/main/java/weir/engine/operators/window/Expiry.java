package weir.engine.operators.window;

import weir.engine.OperatorContext;
import weir.engine.state.Timers;
import weir.time.Interval;
import weir.time.Times;
import weir.window.Ranges;

/**
 * Expires a series' windows when their corrections have run out, and lets go of a key that has been idle for {@code forget}. In a
 * fleet that does not fit the heap, each timer costs a read and a write of its series. So there the timer of the {@link ExpiryQueue}
 * is late, and windows mostly expire when their series has been fetched to emit a row, which goes in order of keys.
 */
record Expiry(OperatorContext context, WindowOperator operator, DroppedSeries dropped) {
    /** Stands for the queue in a timer. */
    private static final Interval QUEUE = Interval.ALL;

    /** Bounds the work for one timer. */
    private static final int MOST_WINDOWS = Timers.WORK_OF_TURN;

    /** Bounds the work for one reading. */
    private static final int MOST_FOR_LATE_READING = 64;

    /** A window in the future waits for it first, or one wrong timestamp would make the good readings of that time late. */
    void startCorrections(WindowedSeries series, Window window, long now) {
        if (!window.isClosed() || !context.isLive()) {
            return;
        }
        long ahead = Math.max(0, window.end() + series.spec().delay() - now);
        long expiresAt =
                context.clocks().retentionTimeAt(now) + ahead + series.spec().corrections();
        window.setExpiresAt(expiresAt);
        if (window.hasExpiryTimer()) {
            return;
        }
        if (!operator.windowsOverlap() && series.expiryQueue().offer(window.key(), expiresAt)) {
            setTimer(series);
        } else {
            window.setExpiryTimer(expiresAt);
        }
    }

    private void setTimer(WindowedSeries series) {
        ExpiryQueue queue = series.expiryQueue();
        long due = queue.isEmpty()
                ? Times.NEVER
                : queue.firstDue() + context.timers().expiryDelay(series);
        if (due < queue.timerAt) {
            queue.timerAt = due;
            context.timers().expireAt(series, QUEUE, due);
        }
    }

    /** Returns the work done. */
    int onTimer(WindowedSeries series, Interval interval, long now) {
        if (!interval.equals(QUEUE)) {
            Window window = series.fetch(interval);
            return window != null && window.confirmExpiry() ? operator.expire(series, window, now) : 0;
        }
        ExpiryQueue queue = series.expiryQueue();
        if (queue.timerAt > context.clocks().retentionTime()) {
            return 0;
        }
        queue.timerAt = Times.NEVER;
        int work = expireQueued(series, MOST_WINDOWS, now);
        setTimer(series);
        return work;
    }

    /**
     * One window for each that is emitted mostly keeps pace, and spares the read of one that is not due. Returns the work done.
     */
    int afterEmitting(WindowedSeries series, long now) {
        ExpiryQueue queue = series.expiryQueue();
        int work = expireQueued(series, 1, now);
        long overdue = context.clocks().retentionTime() - queue.firstDue();
        boolean isBehind =
                overdue > 0 && overdue > series.spec().windowOf(queue.start()).length();
        return isBehind ? work + expireQueued(series, MOST_WINDOWS, now) : work;
    }

    /** A reading for an overdue window is too late, however late the timer is. */
    void beforeReading(WindowedSeries series, long time, long now) {
        Window recent = series.recentAt(time);
        if ((recent == null || recent.isClosed())
                && time < series.expiryQueue().end()
                && expireQueued(series, MOST_FOR_LATE_READING, now) >= MOST_FOR_LATE_READING) {
            Window own = series.fetch(series.spec().windowOf(time));
            if (own != null
                    && isQueued(own)
                    && own.expiresAt() <= context.clocks().retentionTime()) {
                operator.expire(series, own, now);
            }
        }
    }

    private static boolean isQueued(Window window) {
        return !window.isPending() && !window.hasExpiryTimer() && !window.isExpired();
    }

    /** Returns the work done. */
    private int expireQueued(WindowedSeries series, int most, long now) {
        ExpiryQueue queue = series.expiryQueue();
        long retentionTime = context.clocks().retentionTime();
        int work = 0;
        for (; work < most && queue.firstDue() <= retentionTime && mayExpire(series); work++) {
            // Mostly the next one follows on, and a read of one key costs far less than a scan.
            Window window = series.fetch(series.spec().windowOf(queue.start()));
            window = window != null ? window : series.firstFrom(queue.start());
            if (window == null || window.start() >= queue.end()) {
                queue.removeBefore(queue.end());
            } else if (!isQueued(window)) {
                queue.removeBefore(window.end());
            } else {
                queue.noneDueBefore(window.expiresAt());
                if (window.expiresAt() <= retentionTime) {
                    queue.removeBefore(window.end());
                    work += operator.expire(series, window, now);
                }
            }
        }
        return work;
    }

    private boolean mayExpire(WindowedSeries series) {
        return context.timers().mayExpire() && !series.hasDeferredReadings();
    }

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
                    startCorrections(series, window, now);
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
        setTimer(series);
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
