package weir.engine.operators.window;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.engine.OperatorContext;
import weir.engine.state.StateKeys;
import weir.store.Store;
import weir.time.Interval;
import weir.time.Times;
import weir.value.SeriesKey;
import weir.window.Ranges;

/**
 * Remembers when the series that {@code forget} has dropped had rows, so that one which returns replaces none of them
 * with a partial one. Each takes a small record. Past a limit the oldest are evicted, and all that stays of those is one
 * stretch of time, which every new series takes for expired.
 */
public final class DroppedSeries {
    public static final int LIMIT = 100_000;

    private final OperatorContext context;
    private final Store store;

    /** The number of the next one to be dropped, and one below which none is left. */
    private long serial;

    private long oldest;
    private long size;
    private @Nullable Interval evicted;

    public DroppedSeries(OperatorContext context) {
        this.context = context;
        store = context.store();
        Decoder in = store.open(StateKeys.droppedSummary());
        if (in != null) {
            serial = in.count();
            oldest = in.count();
            size = in.count();
            evicted = in.optional(Decoder::interval);
        }
    }

    /** For a series whose windows are all expired and deleted. */
    public void add(ExpiringSeries series) {
        Ranges expired = series.expired();
        if (expired.isEmpty() && !series.hasHistory()) {
            return;
        }
        if (context.plan().carries() && !expired.isEmpty()) {
            // Without its values there is no telling which earlier reading those rows would have inherited.
            expired.add(new Interval(-Times.NEVER, expired.hull().end()));
        }
        Encoder out = Encoder.extended(64).count(serial);
        expired.write(out);
        series.history().write(out.signed(series.newest()).count(series.revisionBound()));
        store.put(StateKeys.dropped(series.key()), out.toBytes());
        Encoder key = Encoder.extended(32).bytes(series.key().bytes());
        store.put(StateKeys.droppedAt(serial++), key.toBytes());
        if (++size > LIMIT) {
            evictOldest();
        }
        save();
    }

    /** Gives a new series what is remembered of it. */
    public void restore(ExpiringSeries series) {
        if (size > 0 && take(series)) {
            save();
        } else if (evicted != null) {
            series.expired().add(evicted);
        }
        if (!series.expired().isEmpty()) {
            series.onRestored();
        }
    }

    /** Holds every row of the series that are no longer remembered; null if there are none. */
    public @Nullable Interval evicted() {
        return evicted;
    }

    /** The first one after that series, or the very first. */
    public @Nullable SeriesKey after(@Nullable SeriesKey last) {
        byte[] from = last == null ? StateKeys.dropped(SeriesKey.of()) : Store.justAfter(StateKeys.dropped(last));
        List<Store.KeyValue> next = size == 0 ? List.of() : store.first(from, StateKeys.afterDropped(), 1);
        return next.isEmpty() ? null : StateKeys.seriesOfDropped(next.get(0).key());
    }

    private boolean take(ExpiringSeries series) {
        Decoder in = store.open(StateKeys.dropped(series.key()));
        if (in == null) {
            return false;
        }
        store.delete(StateKeys.dropped(series.key()));
        store.delete(StateKeys.droppedAt(in.count()));
        size--;
        series.expired().read(in);
        series.advanceTo(in.signed());
        series.raiseRevisionBound(in.count());
        series.history().read(in);
        return true;
    }

    private void evictOldest() {
        Store.KeyValue first = store.first(StateKeys.droppedAt(oldest), StateKeys.droppedAt(serial), 1)
                .get(0);
        oldest = StateKeys.serialOfDropped(first.key());
        WindowedSeries series =
                new WindowedSeries(Decoder.versioned(first.value()).series(), context);
        take(series);
        store.deleteAll(StateKeys.expiredRows(series.key(), 0), StateKeys.expiredRows(series.key(), Long.MAX_VALUE));
        if (evicted != null) {
            series.expired().add(evicted);
        }
        evicted = series.expired().isEmpty() ? null : series.expired().hull();
    }

    private void save() {
        Encoder out = Encoder.extended(32).count(serial).count(oldest).count(size);
        store.put(StateKeys.droppedSummary(), out.optional(evicted).toBytes());
    }
}
