package weir.query;

import java.util.LongSummaryStatistics;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weir.pipeline.LostRows;
import weir.pipeline.StateView;
import weir.value.Fields;
import weir.value.Interval;
import weir.value.Times;

/**
 * Something to ask of each partition that may hold one of the selector's series.
 *
 * @param archived the starts of the rows that it reads from the archive; null if it reads the state
 * @param nothing makes the part to which nobody has contributed yet
 */
public record Question<P extends Part<P>>(
        Selector selector, @Nullable Interval archived, Supplier<P> nothing, Function<Shard, P> ask) {
    /** Rows that are later than this are worth a look at which series they belong to. */
    private static final long SLIGHTLY_LATE = 2 * Times.SECOND;

    private static final int MOST_SERIES_VISITED = 10_000;

    /** @throws Mistake if the pipeline has no archive */
    public static Question<Partial> figures(Query query) {
        query.schema().requireArchive();
        Selector selector = query.selector();
        return new Question<>(selector, query.range(), () -> new Partial(query), shard -> {
            if (query.guard() == null) {
                return Partial.of(query, shard.archive());
            }
            long backfill = shard.state().lastBackfill();
            requireAllSent(shard, selector, query.range());
            Partial found = Partial.of(query, shard.archive());
            found.backfills.add(backfill);
            found.backfills.add(shard.state().lastBackfill());
            return found;
        });
    }

    /** For a pipeline below a guarded roll-up: its answer is empty, and all that counts is that it gives one. */
    public static Question<Page> allSent(Selector selector, Interval range) {
        return new Question<>(selector, null, () -> new Page(1), shard -> {
            requireAllSent(shard, selector, range);
            return new Page(1);
        });
    }

    /**
     * To be called before it is asked. Its answer will hold every reading that reached Kafka before this time, unless that
     * reading's window was not due by then.
     */
    public long asOf(Shard shard) {
        Interval range = archived;
        if (range == null) {
            return shard.readBefore();
        }
        if (shard.readBefore() - shard.sentBefore() <= SLIGHTLY_LATE) {
            return shard.sentBefore();
        }
        // One device with a wrong clock must not hold back the answers about all others.
        StateView state = shard.state();
        LongSummaryStatistics times = new LongSummaryStatistics();
        selector.walk(state::series, new byte[0], (series, head) -> {
            times.accept(times.getCount() < MOST_SERIES_VISITED ? state.unsentFrom(series, head, range) : -Times.NEVER);
            return times.getMin() > shard.sentBefore();
        });
        return Math.max(shard.sentBefore(), Math.min(shard.readBefore(), times.getMin()));
    }

    private static void requireNothingLost(StateView state, Selector selector, Interval range) {
        LostRows lost = state.lostRows(range);
        if (!lost.isEmpty()) {
            Schema schema = selector.schema();
            Gate.requireNone(lost.ofAllSeries(), schema, null);
            selector.walk(
                    state::series,
                    new byte[0],
                    (series, head) -> Gate.requireNone(lost.of(series, head), schema, series));
            selector.walk(
                    lost::dropped,
                    new byte[0],
                    (series, trace) -> Gate.requireNone(lost.ofDropped(series), schema, series));
        }
    }

    private static void requireAllSent(Shard shard, Selector selector, Interval range) {
        shard.requireCaughtUp();
        StateView state = shard.state();
        if (state.isBeingReplaced(range)) {
            throw new Unavailable("a backfill is replacing rows of the range");
        }
        requireNothingLost(state, selector, range);
        selector.walk(state::series, new byte[0], (series, head) -> {
            if (state.hasUnsent(series, head, range)) {
                Schema schema = selector.schema();
                throw new Unavailable("the pipeline " + schema.pipeline().name() + " has yet to send changes of "
                        + Gate.name(Fields.EMPTY.with("key", schema.keyOf(series))) + " that bear on the range");
            }
            return true;
        });
    }
}
