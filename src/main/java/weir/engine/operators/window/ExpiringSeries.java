package weir.engine.operators.window;

import org.jspecify.annotations.Nullable;
import weir.engine.OperatorContext;
import weir.engine.state.Series;
import weir.value.SeriesKey;
import weir.window.Ranges;

/** The state of a key whose rows can be revised until they expire. What is here outlasts the series, in {@link DroppedSeries}. */
public abstract class ExpiringSeries extends Series {
    protected final OperatorContext context;
    protected final Ranges expired = new Ranges();
    protected long revisionBound;
    protected @Nullable SeriesHistory history;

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

    /** It was dropped, and has been given what is remembered of it. Some of its time has expired. */
    protected abstract void onRestored();

    @Override
    protected long weight() {
        return super.weight() + (history == null ? 0 : 200 + history.rows().weight());
    }
}
