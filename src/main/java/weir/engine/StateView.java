package weir.engine;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import weir.codec.UnreadableState;
import weir.engine.state.OpenEpisodes;
import weir.engine.state.Series;
import weir.engine.state.StateKeys;
import weir.plan.Pipeline;
import weir.store.OverlayStore;
import weir.store.Store;
import weir.time.Interval;
import weir.time.Times;
import weir.value.SeriesKey;

/** Looks at what an engine has stored, without changing it. The engine may go on meanwhile. It is not thread-safe. */
public final class StateView {
    private static final int MOST_TRIES = 5;
    private static final int MOST_DIRTY = 1000;

    /** @param time of the series' newest reading */
    public record Newest(long time, SeriesView.CurrentRow row) {}

    private final Store store;

    /** Readings that wait in a timeline must be sorted in before a row can be worked out, and that writes. */
    private final OverlayStore overlay;

    private final Operator<?> operator;
    private final OpenEpisodes openEpisodes;

    public StateView(Pipeline pipeline, Store store, Function<OperatorContext, Operator<?>> operators) {
        this.store = store;
        overlay = new OverlayStore(store);
        OperatorContext context = OperatorContext.readOnly(pipeline, overlay);
        operator = operators.apply(context);
        openEpisodes = context.openEpisodes();
    }

    /** The first series between those bytes, each with its head, which the other methods take. */
    public List<Store.KeyValue> series(byte[] from, byte[] to, int limit) {
        return store.first(StateKeys.head(new SeriesKey(from)), StateKeys.head(new SeriesKey(to)), limit).stream()
                .map(head ->
                        new Store.KeyValue(StateKeys.seriesOfHead(head.key()).bytes(), head.value()))
                .toList();
    }

    /** The same for those with an episode that was emitted as open. It reads no others. */
    public List<Store.KeyValue> seriesWithOpenEpisode(byte[] from, byte[] to, int limit) {
        List<Store.KeyValue> heads = new ArrayList<>();
        for (SeriesKey key : openEpisodes.series(from, to, limit)) {
            byte[] head = store.get(StateKeys.head(key));
            if (head == null) {
                throw new UnreadableState("a series was dropped while it was being read");
            }
            heads.add(new Store.KeyValue(key.bytes(), head));
        }
        return heads;
    }

    /** Whether a row that starts in the range waits to be emitted, or may change once an earlier one is. */
    public boolean hasDirty(SeriesKey key, byte[] head, Interval range) {
        return view(operator, key, head).staleFrom(range).findAny().isPresent();
    }

    /** The wall time from which the emitted rows of the range are stale. Where many are dirty, it says "always". */
    public long staleFrom(SeriesKey key, byte[] head, Interval range) {
        LongSummaryStatistics times =
                view(operator, key, head).staleFrom(range).limit(MOST_DIRTY).summaryStatistics();
        boolean unknown = times.getCount() == MOST_DIRTY || !Arrays.equals(head, store.get(StateKeys.head(key)));
        return unknown ? -Times.NEVER : Math.min(Times.NEVER, times.getMin());
    }

    /** Of the series' newest reading. It costs far less than its row. */
    public long newestTime(SeriesKey key, byte[] head) {
        return read(operator, key, head).newest();
    }

    /** Null if the series has just been dropped. */
    public @Nullable Newest newest(SeriesKey key, byte[] head) {
        return consistently(
                key,
                head,
                same -> new Newest(
                        newestTime(key, same), view(operator, key, same).latest()));
    }

    /** The first so many rows that start in the range and can still be revised. */
    public List<SeriesView.CurrentRow> rows(SeriesKey key, byte[] head, Interval range, int most) {
        return Objects.requireNonNullElse(
                consistently(key, head, same -> view(operator, key, same).rows(range, most)), List.of());
    }

    /** See {@link SeriesView#lastRows}. */
    public SeriesView.LastRows lastRows(SeriesKey key, byte[] head, Interval range, int most, boolean onlyUnsent) {
        return Objects.requireNonNullElse(
                consistently(key, head, same -> view(operator, key, same).lastRows(range, most, onlyUnsent)),
                SeriesView.LastRows.NONE);
    }

    private static <S extends Series> SeriesView view(Operator<S> operator, SeriesKey key, byte[] head) {
        return operator.view(read(operator, key, head));
    }

    private static <S extends Series> S read(Operator<S> operator, SeriesKey key, byte[] head) {
        S series = operator.newSeries(key);
        series.read(head);
        return series;
    }

    /** A series lies under several keys. Whenever one of them changes its head does, and then this reads it anew. */
    private <T> @Nullable T consistently(SeriesKey key, byte[] first, Function<byte[], T> reader) {
        byte[] head = first;
        for (int tries = 0; head != null; tries++) {
            if (tries == MOST_TRIES) {
                throw new UnreadableState("a series changes faster than it can be read");
            }
            T result = null;
            RuntimeException failure = null;
            try {
                result = reader.apply(head);
            } catch (RuntimeException e) {
                failure = e;
            }
            overlay.discard();
            byte[] now = store.get(StateKeys.head(key));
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
