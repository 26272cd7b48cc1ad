package weir.pipeline;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import weir.codec.Budget;
import weir.codec.Store;
import weir.codec.UnreadableState;
import weir.merge.Merger;
import weir.row.Row;
import weir.value.Fields;
import weir.value.Interval;
import weir.value.SeriesKey;
import weir.value.Times;

/** Looks at what an engine has stored, without changing it. The engine may go on meanwhile. It is not thread-safe. */
public final class StateView {
    private static final int MOST_TRIES = 5;
    private static final int MOST_UNSENT = 1000;
    private static final Interval LAST = Interval.at(Times.NEVER);

    /**
     * A row as it now stands.
     *
     * @param shaped null if there is none, or {@code output} drops it
     * @param sent false if it has changed since it was last sent
     */
    public record Standing(Interval time, @Nullable Fields shaped, boolean sent) {}

    /** @param time of the series' newest reading */
    public record Newest(long time, Standing row) {}

    private final Pipeline pipeline;
    private final Store store;
    private final Scratch scratch;
    private final Workspace workspace;
    private final Settler settler;

    public StateView(Pipeline pipeline, Store store) {
        this.pipeline = pipeline;
        this.store = store;
        scratch = new Scratch(store);
        workspace = new Workspace(
                pipeline,
                EmitStrategy.AT_END,
                scratch,
                new Budget(() -> Long.MAX_VALUE),
                new Clocks(scratch),
                Sink.NOWHERE);
        settler = new Settler(workspace);
    }

    /** The first series between those bytes, each with its head, which the other methods take. */
    public List<Store.Entry> series(byte[] from, byte[] to, int limit) {
        return store.first(Keys.head(new SeriesKey(from)), Keys.head(new SeriesKey(to)), limit).stream()
                .map(head -> new Store.Entry(Keys.seriesOfHead(head.key()).bytes(), head.value()))
                .toList();
    }

    /** Whether a backfill is halfway through replacing rows of the range. */
    public boolean isBeingReplaced(Interval range) {
        return new Engine(pipeline, new Scratch(store), Sink.NOWHERE, EmitStrategy.AT_END).isReplacing(range);
    }

    /** Names the last backfill that all partitions agreed to install; 0 if there was none. */
    public long lastBackfill() {
        return new Engine(pipeline, new Scratch(store), Sink.NOWHERE, EmitStrategy.AT_END).lastBackfill();
    }

    /** Whether a row that starts in the range waits to be sent, or may change once an earlier one is. */
    public boolean hasUnsent(SeriesKey key, byte[] head, Interval range) {
        return findsUnsent(key, head, range, window -> true);
    }

    /** The least {@link Window#unsentFrom} of those windows. Where they are many, it says that nothing is known. */
    public long unsentFrom(SeriesKey key, byte[] head, Interval range) {
        LongSummaryStatistics times = new LongSummaryStatistics();
        boolean many = findsUnsent(key, head, range, window -> {
            times.accept(window.unsentFrom);
            return times.getCount() == MOST_UNSENT;
        });
        return many || !Arrays.equals(head, store.get(Keys.head(key)))
                ? -Times.NEVER
                : Math.min(Times.NEVER, times.getMin());
    }

    private boolean findsUnsent(SeriesKey key, byte[] head, Interval range, Predicate<Window> wanted) {
        Series series = Series.read(key, workspace, head);
        long from = workspace.recipe().carries() ? -Times.NEVER : range.start();
        for (Interval stretch : series.unsent.stretches()) {
            long start = Math.max(from, stretch.start());
            long end = Math.min(range.end(), stretch.end());
            Window window = start < end ? series.windows.above(Interval.at(start), true) : null;
            for (; window != null && window.interval.start() < end; window = series.after(window)) {
                if (window.unsent && wanted.test(window)) {
                    return true;
                }
                series.trim();
            }
        }
        return false;
    }

    /** The losses of input that may bear on the range. */
    public LostRows lostRows(Interval range) {
        return new LostRows(workspace, scratch, range);
    }

    /** Of the series' newest reading. It costs far less than its row. */
    public long newestTime(SeriesKey key, byte[] head) {
        return Series.read(key, workspace, head).newest;
    }

    /** Its merged fields, or the row of its last window. Null if the series has just been forgotten. */
    public @Nullable Newest newest(SeriesKey key, byte[] head) {
        return steadily(key, head, series -> {
            Window last = series.windows.below(LAST, true);
            if (last == null) {
                return new Newest(series.newest, new Standing(Interval.at(series.newest), merged(series), true));
            }
            Window before = workspace.recipe().carries() ? series.before(last) : null;
            if (before != null && before.unsent) {
                settler.settle(series, before);
            }
            return new Newest(series.newest, standing(series, last));
        });
    }

    private @Nullable Fields merged(Series series) {
        Merger merger = workspace.recipe().merger();
        if (merger == null || series.latest == null) {
            return null;
        }
        series.latest.catchUp(workspace.history(), series.newest);
        Fields figures = series.latest
                .figures(workspace, merger, series.newest, Fields.EMPTY)
                .all();
        Interval time = Interval.at(series.newest);
        return pipeline.output()
                .shape(new Row(
                        series.key,
                        pipeline.keyOf(series.key, 0),
                        time,
                        null,
                        0,
                        pipeline.labelled(series.key, figures)));
    }

    /** The rows of the first so many windows that start in the range and can still be corrected. */
    public List<Standing> rows(SeriesKey key, byte[] head, Interval range, int most) {
        List<Standing> found = steadily(key, head, series -> {
            List<Standing> rows = new ArrayList<>();
            Window window = series.windows.above(Interval.at(range.start()), true);
            while (window != null && window.interval.start() < range.end() && rows.size() < most) {
                Standing row = window.forgotten ? null : standing(series, window);
                if (row != null && row.shaped() != null) {
                    rows.add(row);
                }
                series.trim();
                window = series.after(window);
            }
            return rows;
        });
        return found == null ? List.of() : found;
    }

    private Standing standing(Series series, Window window) {
        Row row = settler.settle(series, window).row();
        if (row == null) {
            return new Standing(window.interval, null, !window.unsent);
        }
        // A window may wait to be looked at again and yet have the same row. Only this copy of it is changed.
        boolean changed = window.unsent && new Publisher(workspace).publish(series, window, row);
        long revision = window.published && !changed ? row.revision() - 1 : row.revision();
        Row shown = new Row(row.series(), row.key(), row.time(), row.cycle(), revision, row.figures());
        return new Standing(window.interval, pipeline.output().shape(shown), !changed);
    }

    /** A series lies under several keys. Whenever one of them changes its head does, and then this reads it anew. */
    private <T> @Nullable T steadily(SeriesKey key, byte[] first, Function<Series, T> reader) {
        byte[] head = first;
        for (int tries = 0; head != null; tries++) {
            if (tries == MOST_TRIES) {
                throw new UnreadableState("a series changes faster than it can be read");
            }
            T result = null;
            RuntimeException failure = null;
            try {
                Series series = Series.read(key, workspace, head);
                if (series.timeline != null) {
                    series.timeline.settle(Times.NEVER, new Scheduler(workspace).windowsOf(series, 0));
                }
                result = reader.apply(series);
            } catch (RuntimeException e) {
                failure = e;
            }
            scratch.discard();
            byte[] now = store.get(Keys.head(key));
            if (!Arrays.equals(now, head)) {
                head = now;
            } else if (failure != null) {
                throw failure;
            } else {
                return result;
            }
        }
        return null;
    }
}
