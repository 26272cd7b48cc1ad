package weir.engine.state;

import java.util.List;
import java.util.function.BooleanSupplier;
import weir.store.HeapBudget;
import weir.store.Store;
import weir.time.Interval;
import weir.time.Times;

/** An engine's stored timers. None is ever deleted: one that has been overtaken is skipped when it is due. */
public final class Timers {
    /** The most work for one series in one go, so that no transaction times out and other keys go on. */
    public static final int WORK_OF_TURN = 1000;

    /** Several reports of a device that sends one each quarter of an hour. */
    private static final long EXPIRY_DELAY = 2 * Times.HOUR;

    private final Clocks clocks;
    private final boolean enabled;
    private final long forget;
    private final TimerQueue emits;
    private final TimerQueue expiries;
    private final TimerQueue turns;
    private boolean delaysExpiry;
    private BooleanSupplier expirySuspended = () -> false;

    /** @param enabled false for a run over files, in which no wall time passes */
    public Timers(Store store, Clocks clocks, HeapBudget budget, boolean enabled, long forget) {
        this.clocks = clocks;
        this.enabled = enabled;
        this.forget = forget;
        emits = new TimerQueue(
                store, StateKeys.EMIT_TIMERS, Timer.TimerKind.EMIT, 100 * Times.MILLISECOND, clocks, budget);
        expiries = new TimerQueue(store, StateKeys.EXPIRY_TIMERS, Timer.TimerKind.IDLE, Times.SECOND, clocks, budget);
        turns = new TimerQueue(store, StateKeys.TURNS, Timer.TimerKind.TURN, 1, clocks, budget);
    }

    /** A series has one such timer, the earliest, and needs none while it is queued. */
    public void emitAt(Series series, long watermark) {
        if (watermark < series.emitAt && !series.queued && enabled) {
            series.emitAt = watermark;
            emits.add(watermark, series.key(), null);
        }
    }

    /** The series goes on once the others that are queued have had their turn. */
    public void queue(Series series, long now) {
        if (!series.queued) {
            series.queued = true;
            turns.add(now, series.key(), null);
        }
    }

    /** The series is about to emit what is due, and will then ask anew for a timer or a turn. */
    public void cancelEmit(Series series) {
        series.emitAt = Times.NEVER;
        series.queued = false;
    }

    public void expireAt(Series series, Interval window, long retentionTime) {
        if (enabled) {
            expiries.add(retentionTime, series.key(), window);
        }
    }

    public void suspendExpiryWhile(BooleanSupplier condition) {
        expirySuspended = condition;
    }

    public boolean mayExpire() {
        return !expirySuspended.getAsBoolean();
    }

    /** @param fleetIsLarge whether the series do not fit the heap, so that waking one is dear */
    public void delayExpiry(boolean fleetIsLarge) {
        delaysExpiry = fleetIsLarge;
    }

    /** For how long a timer may leave expiring to the series' next rows. A series that is about to be dropped gets no delay. */
    public long expiryDelay(Series series) {
        return delaysExpiry && series.hasIdleTimer ? EXPIRY_DELAY : 0;
    }

    /** A record of the series has come, so {@code forget} starts again. */
    public void seen(Series series, long now) {
        series.lastSeen = clocks.retentionTimeAt(now);
        if (!series.hasIdleTimer && enabled) {
            idleAt(series, series.lastSeen + forget);
        }
    }

    public void idleAt(Series series, long retentionTime) {
        series.hasIdleTimer = true;
        expiries.add(retentionTime, series.key(), null);
    }

    /** The next batch of timers that are due; empty if there is none. */
    public List<Timer> takeDue() {
        List<Timer> due = emits.takeDue(clocks.watermark());
        return due.isEmpty() && mayExpire() ? expiries.takeDue(clocks.retentionTime()) : due;
    }

    /** No timer that emits rows is due before this watermark. */
    public long nextEmit() {
        return emits.earliest();
    }

    /** Nor one that expires state, as long as the retention clock runs. */
    public long nextExpiry() {
        return clocks.watermark() + expiries.earliest() - clocks.retentionTime();
    }

    public List<Timer> takeTurns() {
        return turns.takeDue(Times.NEVER - 1);
    }

    /** For one that was taken and could not be fired. A turn stays ahead of the series that have just had theirs. */
    public void putBack(Timer timer, long now) {
        switch (timer.kind()) {
            case EMIT -> emits.add(clocks.watermark(), timer.series(), null);
            case TURN -> turns.add(now - 1, timer.series(), null);
            case EXPIRY, IDLE -> expiries.add(clocks.retentionTime(), timer.series(), timer.window());
        }
    }

    /** Whether a timer that was taken is still to be fired. */
    public boolean claim(Timer timer, Series series) {
        return switch (timer.kind()) {
            case EMIT -> series.emitAt <= clocks.watermark() && !series.queued;
            case TURN -> series.queued;
            case EXPIRY -> true;
            case IDLE -> claimIdle(series);
        };
    }

    /** It is set again if the series has had a record since, or may have rows to emit. */
    private boolean claimIdle(Series series) {
        long idleAt = series.lastSeen + forget;
        series.hasIdleTimer = false;
        if (idleAt > clocks.retentionTime() || series.emitAt != Times.NEVER || series.queued) {
            idleAt(series, Math.max(idleAt, clocks.retentionTime() + Clocks.QUIET));
        }
        return !series.hasIdleTimer;
    }

    public void flush() {
        emits.flush();
        expiries.flush();
        turns.flush();
    }
}
