package weir.pipeline;

import weir.codec.Budget;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.Shelf;
import weir.codec.Store;
import weir.fold.Recipe;
import weir.lineage.ConfigHistory;
import weir.value.Interval;

/** What the parts of one engine share. */
record Workspace(
        Pipeline pipeline,
        EmitStrategy pace,
        Store store,
        Budget budget,
        Clocks clocks,
        Sink sink,
        ConfigHistory history)
        implements Shelf.Format<Interval, Window> {
    Workspace(Pipeline pipeline, EmitStrategy pace, Store store, Budget budget, Clocks clocks, Sink sink) {
        this(
                pipeline,
                pace,
                store,
                budget,
                clocks,
                sink,
                new ConfigHistory(store, Keys.CONFIGS, pipeline.recipe().lineage()));
    }

    Recipe recipe() {
        return pipeline.recipe();
    }

    boolean isLive() {
        return pace == EmitStrategy.LIVE;
    }

    @Override
    public void writeKey(Interval key, Encoder out) {
        out.sortable(key.start()).sortable(key.end());
    }

    @Override
    public Interval readKey(Decoder in) {
        return new Interval(in.sortable(), in.sortable());
    }

    @Override
    public Encoder newValue(int room) {
        return Encoder.extended(room);
    }

    @Override
    public void write(Window window, Encoder out) {
        window.write(out);
    }

    @Override
    public Window read(Interval key, Decoder in) {
        return Window.read(key, recipe(), in);
    }
}
