package weir.query;

import java.util.function.Function;
import java.util.function.Supplier;
import weir.pipeline.StateView;
import weir.value.Fields;
import weir.value.Interval;

/**
 * Something to ask of each partition that may hold one of the selector's series.
 *
 * @param nothing makes the part to which nobody has contributed yet
 */
public record Question<P extends Part<P>>(Selector selector, Supplier<P> nothing, Function<Shard, P> ask) {
    /** @throws Mistake if the pipeline has no archive */
    public static Question<Partial> figures(Query query) {
        query.schema().requireArchive();
        Selector selector = query.selector();
        return new Question<>(selector, () -> new Partial(query), shard -> {
            if (query.guard() != null) {
                requireAllSent(shard, selector, query.range());
            }
            return Partial.of(query, shard.archive());
        });
    }

    /** For a pipeline below a guarded roll-up: its answer is empty, and all that counts is that it gives one. */
    public static Question<Page> allSent(Selector selector, Interval range) {
        return new Question<>(selector, () -> new Page(1), shard -> {
            requireAllSent(shard, selector, range);
            return new Page(1);
        });
    }

    private static void requireAllSent(Shard shard, Selector selector, Interval range) {
        shard.requireCaughtUp();
        StateView state = shard.state();
        if (state.isBeingReplaced(range)) {
            throw new Unavailable("a backfill is replacing rows of the range");
        }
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
