package weir.engine;

import java.util.Map;
import java.util.Objects;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import weir.engine.state.Clocks;
import weir.engine.state.DirtyWindows;
import weir.engine.state.Footprint;
import weir.engine.state.OpenEpisodes;
import weir.engine.state.Series;
import weir.engine.state.StateKeys;
import weir.engine.state.Timers;
import weir.fold.AggregationPlan;
import weir.lineage.ConfigHistory;
import weir.message.Reading;
import weir.message.Rejection;
import weir.plan.FieldSizer;
import weir.plan.Pipeline;
import weir.store.HeapBudget;
import weir.store.OverlayStore;
import weir.store.Store;

/**
 * What an engine and its operator share.
 *
 * @param partitioned whether one key's readings may come through several partitions, which are read at different speeds
 */
public record OperatorContext(
        Pipeline pipeline,
        EmitStrategy strategy,
        boolean partitioned,
        Store store,
        Sink sink,
        HeapBudget budget,
        Clocks clocks,
        Timers timers,
        DirtyWindows dirtyWindows,
        OpenEpisodes openEpisodes,
        ConfigHistory history) {
    /** @param heapBytes about how much heap its state may take; asked again from time to time */
    public static OperatorContext of(
            Pipeline pipeline,
            EmitStrategy strategy,
            boolean partitioned,
            Store store,
            Sink sink,
            LongSupplier heapBytes) {
        Clocks clocks = new Clocks(store);
        long forget = pipeline.settings().forget().longest();
        HeapBudget budget = new HeapBudget(heapBytes);
        Timers timers = new Timers(store, clocks, budget, strategy == EmitStrategy.LIVE, forget);
        ConfigHistory history =
                new ConfigHistory(store, StateKeys.CONFIGS, pipeline.plan().lineage());
        DirtyWindows dirty = new DirtyWindows(store);
        return new OperatorContext(
                pipeline,
                strategy,
                partitioned,
                store,
                sink,
                budget,
                clocks,
                timers,
                dirty,
                new OpenEpisodes(store),
                history);
    }

    public static OperatorContext atEnd(Pipeline pipeline, Store store, Sink sink, LongSupplier heapBytes) {
        return of(pipeline, EmitStrategy.AT_END, false, store, sink, heapBytes);
    }

    /** For looking at state that another engine owns. */
    public static OperatorContext readOnly(Pipeline pipeline, OverlayStore store) {
        return atEnd(pipeline, store, Sink.NOWHERE, () -> Long.MAX_VALUE);
    }

    public AggregationPlan plan() {
        return pipeline.plan();
    }

    public boolean isLive() {
        return strategy == EmitStrategy.LIVE;
    }

    /** For a series whose fields all count towards one row: takes on those of the reading, or says why not. */
    public @Nullable Rejection makeRoom(Series series, FieldSizer sizer, Reading reading) {
        Map<Long, Integer> sizes = sizer.measure(reading.fields(), series.footprint() != null);
        if (sizes.isEmpty()) {
            return null;
        }
        budget.spend(4 * reading.fields().weight());
        Footprint footprint = Objects.requireNonNullElseGet(series.footprint(), Footprint::new);
        series.setFootprint(footprint);
        return footprint.admit(sizes, pipeline.roomFor(series.key()));
    }

    void flush() {
        timers.flush();
        dirtyWindows.flush();
        openEpisodes.flush();
        clocks.flush();
        history.flush();
    }
}
