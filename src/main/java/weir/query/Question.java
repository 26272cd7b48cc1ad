package weir.query;

import java.util.LongSummaryStatistics;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weir.backfill.BackfillState;
import weir.backfill.LostRows;
import weir.engine.StateView;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Fields;

/**
 * Something to ask of each partition that may hold one of the selector's series.
 *
 * @param archived the starts of the rows that it reads from the archive; null if it reads the state
 * @param nothing makes an empty part
 */
public record Question<P extends AnswerPart<P>>(
        Selector selector, @Nullable Interval archived, Supplier<P> nothing, Function<PartitionView, P> ask) {
    /** If emission lags by more than this, {@link #asOf} checks whether the chosen series are affected. */
    private static final long SLIGHTLY_LATE = 2 * Times.SECOND;

    private static final int MOST_SERIES_VISITED = 10_000;

    /** @throws UserError if the pipeline has no archive */
    public static Question<Partial> figures(Query query) {
        query.schema().requireArchive();
        Selector selector = query.selector();
        return new Question<>(selector, query.range(), () -> new Partial(query), partition -> {
            if (query.guard() == null) {
                return Partial.of(query, partition.archive());
            }
            long backfill = BackfillState.in(partition.store()).lastAgreed();
            requireAllSent(partition, selector, query);
            Partial found = Partial.of(query, partition.archive());
            found.backfills.add(backfill);
            found.backfills.add(BackfillState.in(partition.store()).lastAgreed());
            return found;
        });
    }

    /**
     * For a pipeline below a guarded roll-up. The answer is empty: the question only fails if changes are yet to be
     * emitted.
     */
    public static Question<Page> allSent(Selector selector, Query query) {
        return new Question<>(selector, null, () -> new Page(1), partition -> {
            requireAllSent(partition, selector, query);
            return new Page(1);
        });
    }

    /**
     * Call this before {@link #ask}. The answer then holds every reading that reached Kafka before the returned time,
     * unless that reading's window was not yet due.
     */
    public long asOf(PartitionView partition) {
        Interval range = archived;
        if (range == null) {
            return partition.readBefore();
        }
        if (partition.readBefore() - partition.sentBefore() <= SLIGHTLY_LATE) {
            return partition.sentBefore();
        }
        // One device with a wrong clock must not hold back the answers about all others.
        StateView state = partition.state();
        LongSummaryStatistics times = new LongSummaryStatistics();
        selector.walk(state::series, (series, head) -> {
            times.accept(times.getCount() < MOST_SERIES_VISITED ? state.staleFrom(series, head, range) : -Times.NEVER);
            return times.getMin() > partition.sentBefore();
        });
        return Math.max(partition.sentBefore(), Math.min(partition.readBefore(), times.getMin()));
    }

    private static void requireNothingLost(LostRows lost, StateView state, Selector selector) {
        if (!lost.isEmpty()) {
            Schema schema = selector.schema();
            GapGuard.requireNone(lost.ofAllSeries(), schema, null);
            selector.walk(state::series, (series, head) -> GapGuard.requireNone(lost.of(series, head), schema, series));
            selector.walk(
                    lost::dropped, (series, trace) -> GapGuard.requireNone(lost.ofDropped(series), schema, series));
        }
    }

    private static void requireAllSent(PartitionView partition, Selector selector, Query query) {
        Interval range = query.range();
        partition.requireCaughtUp();
        StateView state = partition.state();
        if (BackfillState.in(partition.store()).isReplacing(partition.pipeline(), range)) {
            throw new Unavailable("a backfill is replacing rows of the range");
        }
        requireNothingLost(new LostRows(partition.pipeline(), partition.store(), range), state, selector);
        if (query.marksGaps() && range.end() > partition.readBefore()) {
            // A range that is not over always has open windows. They count as missing.
            return;
        }
        selector.walk(state::series, (series, head) -> {
            if (state.hasDirty(series, head, range)) {
                Schema schema = selector.schema();
                throw new Unavailable("the pipeline " + schema.pipeline().name() + " has yet to send changes of "
                        + GapGuard.name(Fields.EMPTY.with("key", schema.keyOf(series))) + " that bear on the range");
            }
            return true;
        });
    }
}
