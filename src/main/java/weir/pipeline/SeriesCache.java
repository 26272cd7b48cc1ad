package weir.pipeline;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.codec.Budget;
import weir.codec.Store;
import weir.message.Reading;
import weir.value.SeriesKey;

/** Keeps the active series on the heap, within a budget, and writes their changes when asked. */
final class SeriesCache {
    private final Workspace workspace;
    private final Scatter scatter;

    /** Only keeps the compiler from dropping the reads of {@link #prefetch}. */
    long prefetched;

    private final Map<SeriesKey, Series> active = new HashMap<>();

    /** The last series found with each hash: one step to it where the map takes three. */
    private @Nullable Series[] shortcuts = new Series[64];

    private final List<Series> changed = new ArrayList<>();

    /** Null if the store had series before, which only it knows of. */
    private final @Nullable Departed departed;

    private final DroppedSeries dropped;

    SeriesCache(Workspace workspace, Scatter scatter) {
        dropped = new DroppedSeries(workspace);
        this.scatter = scatter;
        this.workspace = workspace;
        departed = storedAfter(null) == null ? new Departed(workspace.budget()) : null;
    }

    @Nullable
    Series find(SeriesKey key) {
        Series series = shortcuts[placeOf(key)];
        if (series != null && series.key.equals(key)) {
            return series;
        }
        series = active.get(key);
        if (series == null && (departed == null || departed.mayHold(key))) {
            byte[] stored = workspace.store().get(Keys.head(key));
            series = stored == null ? null : admit(Series.read(key, workspace, stored));
        }
        shortcuts[placeOf(key)] = series;
        return series;
    }

    private int placeOf(SeriesKey key) {
        return key.hashCode() & shortcuts.length - 1;
    }

    /**
     * Reads the state that these readings are about to change. With many devices it is rarely in the processor's cache,
     * and in short loops that do nothing else the waits for memory overlap.
     */
    void prefetch(List<Reading> readings) {
        @Nullable Series[] found = new Series[readings.size()];
        for (int at = 0; at < found.length; at++) {
            found[at] = shortcuts[placeOf(readings.get(at).key())];
        }
        boolean timelines = workspace.recipe().needsTimeline();
        long sum = 0;
        for (Series series : found) {
            sum += series == null ? 0 : series.key.prefetch() + series.nextDue + series.partition;
        }
        for (Series series : found) {
            Window window = series == null ? null : series.current;
            sum += window == null ? 0 : window.interval.end() + window.dueAt + window.tally.covered();
            sum += series == null || series.previous == null ? 0 : series.previous.interval.end();
        }
        for (int depth = 0; timelines && depth < 3; depth++) {
            for (Series series : found) {
                sum += series == null || series.timeline == null ? 0 : series.timeline.prefetch(depth);
            }
        }
        for (int at = 0; !timelines && at < found.length; at++) {
            Series series = found[at];
            sum += series == null || series.current == null
                    ? 0
                    : series.current.tally.figures().prefetch();
        }
        prefetched = sum;
    }

    Series create(SeriesKey key) {
        Series series = new Series(key, workspace);
        dropped.restore(series);
        return admit(series);
    }

    private Series admit(Series series) {
        active.put(series.key, series);
        if (shortcuts.length < 16 * active.size()) {
            shortcuts = new Series[2 * shortcuts.length];
        }
        workspace.budget().spend(series.weight());
        return series;
    }

    void willChange(Series series) {
        if (!series.changed) {
            series.changed = true;
            series.recentlyUsed = true;
            changed.add(series);
        }
    }

    /** For a series whose windows are all forgotten and deleted. */
    void drop(Series series) {
        dropped.add(series);
        active.remove(series.key);
        shortcuts[placeOf(series.key)] = null;
        series.changed = false;
        Store store = workspace.store();
        store.delete(Keys.head(series.key));
        store.forEach(
                Keys.partsOf(series.key).toBytes(), Keys.afterPartsOf(series.key), part -> store.delete(part.key()));
    }

    /** In order of their keys. */
    void forEach(Consumer<Series> action) {
        Consumer<SeriesKey> visit = key -> {
            Series series = Objects.requireNonNull(find(key));
            willChange(series);
            action.accept(series);
            series.rest();
            keepToBudget();
        };
        if (storedAfter(null) == null) {
            // All are on the heap, where they can stay.
            active.keySet().stream().sorted().toList().forEach(visit);
        } else {
            flush();
            workspace
                    .store()
                    .forEach(Keys.FIRST_HEAD, Keys.AFTER_HEADS, head -> visit.accept(Keys.seriesOfHead(head.key())));
        }
    }

    /** The first series in the store after that one, or the very first. */
    @Nullable
    SeriesKey storedAfter(@Nullable SeriesKey last) {
        byte[] from = last == null ? Keys.FIRST_HEAD : Store.justAfter(Keys.head(last));
        List<Store.Entry> next = workspace.store().first(from, Keys.AFTER_HEADS, 1);
        return next.isEmpty() ? null : Keys.seriesOfHead(next.get(0).key());
    }

    /** The same among the series that were dropped. */
    @Nullable
    SeriesKey droppedAfter(@Nullable SeriesKey last) {
        return dropped.after(last);
    }

    void flush() {
        for (Series series : changed) {
            if (series.changed) {
                workspace.store().put(Keys.head(series.key), series.toBytes());
                series.changed = false;
            }
        }
        scatter.wrote(changed.size());
        changed.clear();
    }

    void empty() {
        flush();
        active.values().forEach(this::depart);
        active.clear();
        workspace.budget().reset(0);
    }

    /**
     * Lets go of series that were idle since last time, and then of any. Devices report in turn, so the one that was
     * used least recently is the one most likely to be next: dropping at random does better.
     */
    void keepToBudget() {
        Budget budget = workspace.budget();
        if (!budget.isSpent()) {
            return;
        }
        flush();
        long used = active.values().stream().mapToLong(Series::weight).sum();
        for (boolean onlyIdle : new boolean[] {true, false}) {
            for (Iterator<Series> all = active.values().iterator(); all.hasNext(); ) {
                Series series = all.next();
                if (used > budget.limit() * 3 / 4 && !(onlyIdle && series.recentlyUsed)) {
                    used -= series.weight();
                    all.remove();
                    depart(series);
                }
                series.recentlyUsed = false;
            }
        }
        budget.reset(used);
    }

    private void depart(Series series) {
        shortcuts[placeOf(series.key)] = null;
        if (departed != null) {
            departed.add(series.key);
        }
    }

    int size() {
        return active.size();
    }
}
