package weir.engine.state;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import weir.store.HeapBudget;
import weir.store.Store;
import weir.value.SeriesKey;

/**
 * Keeps the active series on the heap, within a budget, and writes their changes at a flush.
 *
 * <p>Once it is full, it admits only some of the series that it reads from the store, and writes the others back at once. In
 * a fleet that is far larger, most would be evicted before their next use, after the garbage collector has had to copy them.
 * A series in frequent use soon gets in.
 */
public final class SeriesCache<S extends Series> {
    private static final int ADMITS_ONE_IN = 16;

    private final Store store;
    private final HeapBudget budget;
    private final Function<SeriesKey, S> factory;
    private final ThrashDetector thrashing = new ThrashDetector();
    private final Map<SeriesKey, S> active = new HashMap<>();
    private final List<S> changed = new ArrayList<>();

    /** Spares a pipeline that began with an empty store a read for each new key. Null for any other. */
    private final @Nullable BloomFilter evicted;

    /** The last series found with each hash. It is one read of memory away, where the map needs three. */
    private @Nullable Series[] byHash = new Series[64];

    private boolean full;
    private final SplittableRandom random = new SplittableRandom(0);

    /** The series that is in use and was not admitted, and what the budget stood at before it was read. */
    private @Nullable S unadmitted;

    private long usedBeforeUnadmitted;

    /** A series that is read twice in a row is admitted. */
    private @Nullable SeriesKey lastRead;

    public SeriesCache(Store store, HeapBudget budget, Function<SeriesKey, S> factory) {
        this.store = store;
        this.budget = budget;
        this.factory = factory;
        evicted = storedAfter(null) == null ? new BloomFilter(budget) : null;
    }

    public @Nullable S find(SeriesKey key) {
        S series = likely(key.hashCode());
        if (series != null && series.key().equals(key)) {
            return series;
        }
        series = active.get(key);
        byte[] head =
                series == null && (evicted == null || evicted.mayHold(key)) ? store.get(StateKeys.head(key)) : null;
        if (head != null) {
            series = read(key, head);
        }
        byHash[slotOf(key)] = series;
        return series;
    }

    private S read(SeriesKey key, byte[] head) {
        S series = factory.apply(key);
        if (full && !key.equals(lastRead) && random.nextInt(ADMITS_ONE_IN) > 0) {
            unadmitted = series;
            usedBeforeUnadmitted = budget.used();
        }
        lastRead = key;
        series.read(head);
        add(series);
        return series;
    }

    public @Nullable S onHeap(SeriesKey key) {
        S series = active.get(key);
        if (series != null) {
            byHash[slotOf(key)] = series;
        }
        return series;
    }

    /** Most often the series whose key has that hash, if that is on the heap; but it may be another. */
    @SuppressWarnings("unchecked")
    public @Nullable S likely(int hash) {
        return (S) byHash[slotOf(hash)];
    }

    private int slotOf(SeriesKey key) {
        return slotOf(key.hashCode());
    }

    private int slotOf(int hash) {
        return hash & byHash.length - 1;
    }

    public void add(S series) {
        active.put(series.key(), series);
        if (byHash.length < 16 * active.size()) {
            byHash = new Series[2 * byHash.length];
        }
        budget.spend(series.weight());
    }

    /** After each change. The series may leave the heap, and must be found again for the next. */
    public void changed(S series) {
        series.compact();
        if (series == unadmitted) {
            write(series);
            thrashing.wrote(1);
        } else if (!series.changed) {
            series.changed = true;
            series.recentlyUsed = true;
            changed.add(series);
        }
        keepToBudget();
    }

    /** Deletes it with all that it has stored. */
    public void drop(S series) {
        active.remove(series.key());
        byHash[slotOf(series.key())] = null;
        series.changed = false;
        unadmitted = null;
        store.delete(StateKeys.head(series.key()));
        store.deleteAll(StateKeys.partsOf(series.key()).toBytes(), StateKeys.afterPartsOf(series.key()));
    }

    /** In order of their keys. The action may change them. */
    public void forEach(Consumer<S> action) {
        Consumer<SeriesKey> visit = key -> {
            S series = Objects.requireNonNull(find(key));
            action.accept(series);
            changed(series);
        };
        if (storedAfter(null) == null) {
            // All are on the heap, where they can stay.
            active.keySet().stream().sorted().toList().forEach(visit);
        } else {
            flush();
            store.forEach(
                    StateKeys.FIRST_HEAD,
                    StateKeys.AFTER_HEADS,
                    head -> visit.accept(StateKeys.seriesOfHead(head.key())));
        }
    }

    /** The first series in the store after that one, or the very first. */
    public @Nullable SeriesKey storedAfter(@Nullable SeriesKey last) {
        byte[] from = last == null ? StateKeys.FIRST_HEAD : Store.justAfter(StateKeys.head(last));
        List<Store.KeyValue> next = store.first(from, StateKeys.AFTER_HEADS, 1);
        return next.isEmpty() ? null : StateKeys.seriesOfHead(next.get(0).key());
    }

    public void flush() {
        // What was spent since is mostly garbage by now. Left in the budget, it would bring on a needless eviction.
        boolean worthWeighing = 4 * changed.size() > active.size();
        writeChanged();
        if (worthWeighing) {
            budget.reset(weight());
            full &= budget.used() > budget.limit() / 2;
        }
    }

    private long weight() {
        return active.values().stream().mapToLong(Series::weight).sum();
    }

    private void writeChanged() {
        for (Series series : changed) {
            if (series.changed) {
                write(series);
            }
        }
        thrashing.wrote(changed.size());
        changed.clear();
    }

    private void write(Series series) {
        store.put(StateKeys.head(series.key()), series.toBytes());
        series.changed = false;
    }

    public void evictAll() {
        writeChanged();
        unadmitted = null;
        full = false;
        active.keySet().forEach(this::noteEvicted);
        active.clear();
        budget.reset(0);
        thrashing.reset();
    }

    /** Any series may leave the heap. */
    public void keepToBudget() {
        if (unadmitted != null) {
            active.remove(unadmitted.key());
            noteEvicted(unadmitted.key());
            unadmitted = null;
            budget.reset(usedBeforeUnadmitted);
        }
        if (budget.isSpent()) {
            evict();
        }
    }

    /**
     * Evicts the series that were idle since last time, and then any. Devices report in turn, so the one that was used least
     * recently is the most likely to be next: evicting at random does better.
     */
    private void evict() {
        writeChanged();
        long used = weight();
        full = used > budget.limit() * 3 / 4;
        for (boolean onlyIdle : new boolean[] {true, false}) {
            for (Iterator<S> all = active.values().iterator(); all.hasNext(); ) {
                Series series = all.next();
                if (used > budget.limit() * 3 / 4 && !(onlyIdle && series.recentlyUsed)) {
                    used -= series.weight();
                    all.remove();
                    noteEvicted(series.key());
                }
                series.recentlyUsed = false;
            }
        }
        budget.reset(used);
    }

    private void noteEvicted(SeriesKey key) {
        byHash[slotOf(key)] = null;
        if (evicted != null) {
            evicted.add(key);
        }
    }

    public boolean isFull() {
        return full;
    }

    public ThrashDetector thrashing() {
        return thrashing;
    }

    public int size() {
        return active.size();
    }
}
