package weir.engine.operators.window;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import weir.engine.OperatorContext;
import weir.engine.state.Clocks;
import weir.engine.state.Timer;
import weir.engine.state.Timers;
import weir.message.Reading;
import weir.time.Times;

/**
 * Sorts a series' readings before they reach its timeline, if they come far out of order in a file or a backlog. The operator accepts
 * or rejects each as it comes. Those that it accepts are <i>deferred</i> until the input has been read as far as it went when the
 * first came, and are then given back in order of time. Meanwhile no timer starts to emit the series' rows, and nothing of it expires.
 */
public final class Reorderer<S extends ExpiringSeries> {
    /** Adding so many readings is about as much work as emitting a row. */
    private static final int READINGS_PER_WORK = 16;

    public interface Target<S> {
        /** @param parsedWith the aggregate fingerprint of the config that parsed it, if that was another */
        void addDeferred(S series, Reading reading, byte @Nullable [] parsedWith, long now);
    }

    private final OperatorContext context;
    private final Timers timers;
    private final Target<S> target;
    private final byte[] fingerprint;

    public Reorderer(OperatorContext context, Target<S> target) {
        this.context = context;
        this.target = target;
        timers = context.timers();
        fingerprint = context.pipeline().aggregateFingerprint();
    }

    /** Asked once for each reading. If so, and the operator accepts it, it goes to {@link #defer}. */
    public boolean shouldDefer(S series, Reading reading, byte @Nullable [] parsedWith, long now) {
        boolean rowsCanWait = switch (context.strategy()) {
            case AT_END -> true;
            case AS_DUE -> false;
            case LIVE -> context.clocks().isBehind(now);
        };
        if (!rowsCanWait || parsedWith != null) {
            return false;
        }
        if (series.deferred != null) {
            return Arrays.equals(series.deferred.parsedWith(), fingerprint);
        }
        series.disorder = series.disorder == null ? new DisorderDetector() : series.disorder;
        return series.disorder.note(reading.time());
    }

    public void defer(S series, Reading reading, long now) {
        if (series.deferred == null) {
            long staleFrom = context.isLive() ? context.clocks().inputCompleteBefore() : Times.NEVER;
            series.deferred = DeferredReadings.empty(series, now, staleFrom, fingerprint);
            series.disorder = null;
            context.dirtyWindows().add(staleFrom, 1);
            timers.emitAt(series, now);
        }
        series.deferred.buffer().add(reading, context.plan().unread());
    }

    /**
     * Takes the operator's place while the series {@linkplain ExpiringSeries#hasDeferredReadings has any}. Returns the work done.
     *
     * @param operator has the operator handle the timer
     */
    public int onTimer(S series, Timer timer, long now, IntSupplier operator) {
        long later = context.clocks().retentionTime() + Clocks.QUIET;
        switch (timer.kind()) {
            case EXPIRY -> timers.expireAt(series, Objects.requireNonNull(timer.window()), later);
            case IDLE -> timers.idleAt(series, later);
            case EMIT, TURN -> {
                return takeTurn(series, now, operator);
            }
        }
        return 0;
    }

    private int takeTurn(S series, long now, IntSupplier operator) {
        DeferredReadings deferred = Objects.requireNonNull(series.deferred);
        if (context.clocks().watermark() >= deferred.since()
                || deferred.buffer().hasBegunToMerge()) {
            timers.cancelEmit(series);
            return giveBackSome(series, now);
        }
        int work = 0;
        if (series.isQueued()) {
            // The rows of earlier readings are going out. Input that stays behind and out of order would hold them up
            // for ever.
            work = operator.getAsInt();
        } else {
            timers.cancelEmit(series);
        }
        timers.emitAt(series, deferred.since());
        return work;
    }

    /** Gives back as many as fit one turn, if the series has any. Returns the work done. */
    public int giveBackSome(S series, long now) {
        if (!series.hasDeferredReadings()) {
            return 0;
        }
        // A queued series closes no windows. The turn after the last reading is the operator's, and emits the rows.
        timers.queue(series, now);
        return (int) (giveBack(series, (long) Timers.WORK_OF_TURN * READINGS_PER_WORK, now) / READINGS_PER_WORK);
    }

    public void onEndOfInput(S series) {
        if (series.hasDeferredReadings()) {
            giveBack(series, Long.MAX_VALUE, 0);
        }
    }

    /** Returns how many it gave. */
    private long giveBack(S series, long most, long now) {
        DeferredReadings deferred = Objects.requireNonNull(series.deferred);
        byte[] parsedWith = Arrays.equals(deferred.parsedWith(), fingerprint) ? null : deferred.parsedWith();
        long given = 0;
        for (; given < most && !deferred.buffer().isEmpty(); given++) {
            target.addDeferred(series, deferred.buffer().takeNext(series.key()), parsedWith, now);
            series.compact();
        }
        if (deferred.buffer().isEmpty()) {
            series.deferred = null;
            context.dirtyWindows().add(deferred.staleFrom(), -1);
        }
        return given;
    }
}
