package weir.engine.operators.window;

import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.engine.OperatorContext;
import weir.engine.state.Series;
import weir.time.Times;
import weir.value.SeriesKey;
import weir.window.Ranges;

/** The state of a key whose rows can be revised until they expire. What is here outlasts the series, in {@link DroppedSeries}. */
public abstract class ExpiringSeries extends Series {
    private static final int HAS_HISTORY = 1;
    private static final int HAS_DEFERRED = 2;

    protected final OperatorContext context;
    protected final Ranges expired = new Ranges();
    protected long revisionBound;
    protected @Nullable SeriesHistory history;

    // For the Reorderer. The detector is not stored.
    @Nullable
    DisorderDetector disorder;

    @Nullable
    DeferredReadings deferred;

    protected ExpiringSeries(SeriesKey key, OperatorContext context) {
        super(key);
        this.context = context;
    }

    public final OperatorContext context() {
        return context;
    }

    /** Higher than every revision that was emitted. */
    public final long revisionBound() {
        return revisionBound;
    }

    public final void raiseRevisionBound(long bound) {
        revisionBound = Math.max(revisionBound, bound);
    }

    /** Where a row with that start may have been withdrawn, its revisions go on above all earlier ones. */
    public final long firstRevisionAt(long start) {
        return history != null && history.reopened().holds(start) ? revisionBound : 0;
    }

    /** The times whose rows are final. */
    public final Ranges expired() {
        return expired;
    }

    /** Whether that time or a later one has expired, as far as a backfill that is running can tell. */
    public boolean hasExpiredFrom(long time) {
        return expired.atOrAfter(time) != null;
    }

    public final boolean hasHistory() {
        return history != null;
    }

    public final SeriesHistory history() {
        history = history == null
                ? new SeriesHistory(new ExpiredRows(context.store(), key()), new Ranges(), new Ranges())
                : history;
        return history;
    }

    /** Whether the {@link Reorderer} holds readings that have yet to reach its rows. */
    @Override
    public final boolean hasDeferredReadings() {
        return deferred != null;
    }

    /** The wall time from which those make answers stale; never, if it has none. */
    public final long deferredStaleFrom() {
        return deferred == null ? Times.NEVER : deferred.staleFrom();
    }

    /** Every reading that reached Kafka before this wall time has been added to it. */
    public final long inputCompleteBefore() {
        return Math.min(context.clocks().inputCompleteBefore(), deferredStaleFrom());
    }

    /** The engine's, but not past its deferred readings: a key that has any has not been quiet. */
    public final long watermark() {
        return Math.min(context.clocks().watermark(), deferredStaleFrom());
    }

    /** Its history and its deferred readings. */
    protected final void writeRareParts(Encoder out) {
        out.count((history == null ? 0 : HAS_HISTORY) | (deferred == null ? 0 : HAS_DEFERRED));
        if (history != null) {
            history.write(out);
        }
        if (deferred != null) {
            deferred.write(out);
        }
    }

    protected final void readRareParts(Decoder in) {
        int parts = in.below(2 * HAS_DEFERRED);
        if ((parts & HAS_HISTORY) != 0) {
            history().read(in);
        }
        deferred = (parts & HAS_DEFERRED) != 0 ? DeferredReadings.read(this, in) : null;
    }

    @Override
    protected abstract void compact();

    /** It was dropped, and has been given what is remembered of it. Some of its time has expired. */
    protected abstract void onRestored();

    @Override
    protected long weight() {
        return super.weight()
                + (history == null ? 0 : 200 + history.rows().weight())
                + (deferred == null ? 0 : deferred.buffer().weight());
    }
}
