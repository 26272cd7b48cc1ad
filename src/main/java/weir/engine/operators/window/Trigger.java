package weir.engine.operators.window;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weir.engine.OperatorContext;
import weir.engine.state.Clocks;
import weir.engine.state.Timers;
import weir.message.Reading;
import weir.time.Interval;
import weir.time.Times;
import weir.window.Ranges;

/**
 * Decides when a series' windows fire, which is in order of time. A window is closed and fires when its key has a reading
 * past its end and grace. If the key falls quiet first, or a late reading makes it dirty again, the watermark fires it.
 */
final class Trigger {
    /** A reading may always fire that many. More come out of what all readings between two ticks share. */
    private static final int FOR_EACH_READING = 4;

    private static final int FOR_ALL_READINGS = 10_000;

    /** Past that many windows whose grace has not ended, the later ones are taken to wait too. */
    private static final int MOST_IN_GRACE = 16;

    /** How long after a start the readings of other partitions may take to show up. */
    private static final long FIRST_REPARTITIONED = 5 * Times.SECOND;

    private final OperatorContext context;
    private final Timers timers;
    private final WindowOperator operator;
    private final int turn;
    private int spare = FOR_ALL_READINGS;
    private long firstReadingAt = Times.NEVER;

    Trigger(OperatorContext context, WindowOperator operator) {
        this.context = context;
        this.operator = operator;
        timers = context.timers();
        turn = context.isLive() ? Timers.WORK_OF_TURN : Integer.MAX_VALUE;
    }

    void onTick() {
        spare = FOR_ALL_READINGS;
    }

    void onReading(WindowedSeries series, Reading reading, long now) {
        advance(series, reading.moment().partition(), reading.time(), now);
        if (reading.time() >= series.trigger().nextDue) {
            onDueReading(series, reading, now);
        }
    }

    /** All there is to do for a reading that makes no window due. */
    void advance(WindowedSeries series, int partition, long time, long now) {
        if (context.partitioned()) {
            notePartition(series, partition, time, now);
        }
        series.advanceTo(time);
    }

    private void notePartition(WindowedSeries series, int partition, long time, long now) {
        TriggerState state = series.trigger();
        if (state.partitionTimes == null
                && state.partition != partition
                && state.partition >= 0
                && context.clocks().isBehind(now)) {
            state.partitionTimes = new PartitionTimes(state.partition, series.newest());
        }
        if (state.partitionTimes != null) {
            state.partitionTimes.note(partition, time);
        }
        state.partition = partition;
        firstReadingAt = Math.min(firstReadingAt, now);
    }

    /** In a backlog, a key's time moves only as far as all of its partitions have. The watermark sees to the rest. */
    private void onDueReading(WindowedSeries series, Reading reading, long now) {
        TriggerState state = series.trigger();
        long time = reading.time();
        if (!context.partitioned() || !context.clocks().isBehind(now)) {
            state.partitionTimes = null;
        } else if (state.partitionTimes != null) {
            time = Math.min(time, state.partitionTimes.slowest());
        } else if (reading.origin().key() == null && now - firstReadingAt < FIRST_REPARTITIONED) {
            time = -Times.NEVER;
        }
        if (state.partitionTimes == null
                && time < series.newest()
                && context.isLive()
                && context.clocks().isBehind(now)) {
            // Where one late reading follows another, each would have the same rows revised again.
            time = -Times.NEVER;
        }
        if (time < reading.time() || series.isQueued()) {
            state.closingDeferred = true;
            timers.emitAt(series, now + Clocks.QUIET);
        }
        if (time >= state.nextDue && !series.isQueued()) {
            int most = context.isLive() ? Math.min(turn, FOR_EACH_READING + spare) : turn;
            spare = Math.max(0, spare - Math.max(0, closeUpTo(series, time, now, most) - FOR_EACH_READING));
        }
    }

    void onEndOfInput(WindowedSeries series) {
        closeUpTo(series, Times.NEVER, 0, Integer.MAX_VALUE);
    }

    /** Closes and fires the windows whose grace ends by that time, and queues the series for any beyond the most. */
    private int closeUpTo(WindowedSeries series, long time, long now, int most) {
        TriggerState state = series.trigger();
        long delay = series.spec().delay();
        operator.beforeClosing(series, time, now);
        List<Window> throttled = new ArrayList<>(0);
        Window window = next(series, state.pending, null);
        int work = 0;
        for (; window != null && window.end() + delay <= time; work++) {
            if (work >= most) {
                state.closingDeferred = true;
                timers.queue(series, now);
                break;
            }
            if (window.isThrottled() && time < Times.NEVER) {
                throttled.add(window);
            } else if (window.isPending()) {
                window.close();
                work += operator.fire(series, window, now, false);
            }
            window = next(series, state.pending, window);
        }
        state.dirty.cutBefore(window == null ? Times.NEVER : window.start());
        state.pending.cutBefore(window == null ? Times.NEVER : window.start());
        state.nextDue = window == null ? Times.NEVER : window.end() + delay;
        throttled.forEach(series::markPending);
        return work;
    }

    /** Goes on where the series' last turn ended. */
    int onTurn(WindowedSeries series, long now) {
        TriggerState state = series.trigger();
        if (!state.closingDeferred
                || state.partitionTimes == null
                || !context.clocks().isBehind(now)) {
            return onWatermark(series, now);
        }
        timers.cancelEmit(series);
        int work = closeUpTo(series, Math.min(series.newest(), state.partitionTimes.slowest()), now, turn);
        timers.emitAt(series, now + Clocks.QUIET);
        return work;
    }

    /** Fires what the watermark has made due. */
    int onWatermark(WindowedSeries series, long now) {
        timers.cancelEmit(series);
        int work = 0;
        if (series.trigger().closingDeferred) {
            series.trigger().closingDeferred = false;
            work = closeUpTo(series, series.newest(), now, turn);
        }
        if (series.isQueued()) {
            return work;
        }
        operator.catchUp(series, now);
        // Those changes may have set a timer for a window that is about to fire.
        timers.cancelEmit(series);
        return work + fireDue(series, now);
    }

    private int fireDue(WindowedSeries series, long now) {
        Ranges dirty = series.trigger().dirty;
        long watermark = series.watermark();
        long nextDueAt = Times.NEVER;
        List<Interval> waiting = new ArrayList<>(0);
        Window window = next(series, dirty, null);
        int work = 0;
        int inGrace = 0;
        for (; window != null && work < turn && inGrace < MOST_IN_GRACE; work++) {
            if (window.isDirty() && window.dueAt() > watermark) {
                inGrace += window.graceEndsAt() > watermark ? 1 : 0;
                nextDueAt = Math.min(nextDueAt, window.dueAt());
                waiting.add(window.key());
            } else if (window.isDirty() && context.plan().carries() && !waiting.isEmpty()) {
                // It inherits from those that wait, so they go first.
                waiting.forEach(earlier -> fetch(series, earlier).makeDueAt(watermark));
                waiting.clear();
                window = null;
            } else if (window.isDirty()) {
                work += operator.fire(series, window, now, true);
            }
            window = next(series, dirty, window);
        }
        dirty.cutBefore(window == null ? Times.NEVER : window.start());
        waiting.forEach(dirty::add);
        if (window != null && inGrace < MOST_IN_GRACE) {
            // The turn ended early. Windows whose grace is over become due now, so that the next turn gets past them.
            waiting.removeIf(interval -> fetch(series, interval).graceEndsAt() > watermark);
            waiting.forEach(interval -> fetch(series, interval).makeDueAt(watermark));
            timers.queue(series, now);
        }
        timers.emitAt(series, nextDueAt);
        return work;
    }

    private static Window fetch(WindowedSeries series, Interval interval) {
        return Objects.requireNonNull(series.fetch(interval));
    }

    /** The next window in those stretches, as by {@link WindowedSeries#fetch}. */
    private @Nullable Window next(WindowedSeries series, Ranges stretches, @Nullable Window after) {
        series.trim();
        Interval from = after == null ? Interval.at(-Times.NEVER) : after.key();
        for (Interval stretch; (stretch = stretches.atOrAfter(from.start())) != null; ) {
            if (stretch.start() > from.start()) {
                from = Interval.at(stretch.start());
            } else if (from.length() > 0 && stretch.end() == from.end() && !operator.windowsOverlap()) {
                // The stretch ends with this window, so the store need not be asked for more of it.
                from = Interval.at(stretch.end());
                continue;
            }
            Window window = series.after(from);
            if (window == null || window.start() < stretch.end()) {
                return window;
            }
            from = Interval.at(window.start());
        }
        return null;
    }
}
