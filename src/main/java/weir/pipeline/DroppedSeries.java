package weir.pipeline;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.Store;
import weir.value.Interval;
import weir.value.SeriesKey;
import weir.value.Times;
import weir.window.Ranges;

/**
 * Remembers when the series that {@code forget} has dropped had rows, so that one which returns replaces none of them
 * with a partial one. Each takes a small record. Past a limit the oldest are evicted, and all that stays of those is one
 * stretch of time, which every new series takes for forgotten.
 */
final class DroppedSeries {
    static final int LIMIT = 100_000;

    private final Workspace workspace;
    private final Store store;

    /** The number of the next one to be dropped, and one below which none is left. */
    private long serial;

    private long oldest;
    private long size;
    private @Nullable Interval evicted;

    DroppedSeries(Workspace workspace) {
        this.workspace = workspace;
        store = workspace.store();
        byte[] stored = store.get(Keys.droppedSummary());
        if (stored != null) {
            Decoder in = Decoder.versioned(stored);
            serial = in.count();
            oldest = in.count();
            size = in.count();
            evicted = in.flag() ? new Interval(in.signed(), in.signed()) : null;
        }
    }

    /** For a series whose windows are all forgotten and deleted. */
    void add(Series series) {
        Ranges forgotten = series.forgotten;
        if (forgotten.isEmpty() && series.history == null) {
            return;
        }
        if (workspace.recipe().carries() && !forgotten.isEmpty()) {
            // Without its values there is no telling which earlier reading those rows would have inherited.
            forgotten.add(new Interval(-Times.NEVER, forgotten.hull().end()));
        }
        Encoder out = Encoder.extended(64).count(serial);
        forgotten.write(out);
        series.history(workspace).write(out.signed(series.newest).count(series.revisionBound));
        store.put(Keys.dropped(series.key), out.toBytes());
        store.put(
                Keys.droppedAt(serial++),
                Encoder.extended(32).bytes(series.key.bytes()).toBytes());
        if (++size > LIMIT) {
            evictOldest();
        }
        save();
    }

    /** Gives a new series what is remembered of it. */
    void restore(Series series) {
        if (size > 0 && take(series)) {
            save();
        } else if (evicted != null) {
            series.forgotten.add(evicted);
        }
        if (!series.forgotten.isEmpty()) {
            series.inheritNothingAt(series.forgotten.hull().end(), workspace);
        }
    }

    /** Holds every row of the series that are no longer remembered; null if there are none. */
    @Nullable
    Interval evicted() {
        return evicted;
    }

    /** The first one after that series, or the very first. */
    @Nullable
    SeriesKey after(@Nullable SeriesKey last) {
        byte[] from = last == null ? Keys.dropped(SeriesKey.of()) : Store.justAfter(Keys.dropped(last));
        List<Store.Entry> next = size == 0 ? List.of() : store.first(from, Keys.afterDropped(), 1);
        return next.isEmpty() ? null : Keys.seriesOfDropped(next.get(0).key());
    }

    private boolean take(Series series) {
        byte[] stored = store.get(Keys.dropped(series.key));
        if (stored == null) {
            return false;
        }
        Decoder in = Decoder.versioned(stored);
        store.delete(Keys.dropped(series.key));
        store.delete(Keys.droppedAt(in.count()));
        size--;
        series.forgotten = Ranges.read(in);
        series.newest = in.signed();
        series.revisionBound = in.count();
        series.history(workspace).read(in);
        return true;
    }

    private void evictOldest() {
        Store.Entry first =
                store.first(Keys.droppedAt(oldest), Keys.droppedAt(serial), 1).get(0);
        oldest = Keys.serialOfDropped(first.key());
        Series series =
                new Series(new SeriesKey(Decoder.versioned(first.value()).bytes()), workspace);
        take(series);
        store.forEach(
                Keys.forgottenRows(series.key, 0),
                Keys.forgottenRows(series.key, Long.MAX_VALUE),
                page -> store.delete(page.key()));
        if (evicted != null) {
            series.forgotten.add(evicted);
        }
        evicted = series.forgotten.isEmpty() ? null : series.forgotten.hull();
    }

    private void save() {
        Encoder out =
                Encoder.extended(32).count(serial).count(oldest).count(size).flag(evicted != null);
        if (evicted != null) {
            out.signed(evicted.start()).signed(evicted.end());
        }
        store.put(Keys.droppedSummary(), out.toBytes());
    }
}
