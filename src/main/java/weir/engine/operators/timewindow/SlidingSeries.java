package weir.engine.operators.timewindow;

import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.engine.OperatorContext;
import weir.engine.operators.window.WindowedSeries;
import weir.engine.state.StateKeys;
import weir.fold.PaneTree;
import weir.value.SeriesKey;

/** The state of one key in a pipeline with sliding windows: its panes as windows, and what they add up to. */
public final class SlidingSeries extends WindowedSeries {
    private final PaneTree panes;

    SlidingSeries(SeriesKey key, OperatorContext context) {
        super(key, context);
        panes = new PaneTree(context.plan(), spec(), context.store(), context.budget(), StateKeys.panesOf(key));
    }

    /** @param series one that a {@link SlidingWindowOperator} has made */
    public static PaneTree panesOf(WindowedSeries series) {
        return ((SlidingSeries) series).panes;
    }

    @Override
    protected long weight() {
        return super.weight() + panes.weight();
    }

    @Override
    protected void writeState(Encoder out) {
        super.writeState(out);
        panes.write(out);
    }

    @Override
    protected void readState(Decoder in) {
        super.readState(in);
        panes.read(in);
    }
}
