package weir.engine.operators;

import weir.engine.Engine;
import weir.engine.Operator;
import weir.engine.OperatorContext;
import weir.engine.operators.episode.EpisodeOperator;
import weir.engine.operators.record.RecordOperator;
import weir.engine.operators.span.SpanOperator;
import weir.engine.operators.timewindow.SlidingWindowOperator;
import weir.engine.operators.timewindow.TimeWindowOperator;
import weir.engine.operators.window.WindowOperator;
import weir.window.WindowSettings;

/** The one place that knows every operator. */
public final class Operators {
    private Operators() {}

    public static Operator<?> of(OperatorContext context) {
        if (context.pipeline().settings().hasEpisodes()) {
            return new EpisodeOperator(context);
        }
        return context.pipeline().settings().hasWindowedRows() ? windowed(context) : new RecordOperator(context);
    }

    /** For a pipeline with spans, or with windows that have a size. */
    public static WindowOperator windowed(OperatorContext context) {
        WindowSettings window = context.pipeline().settings().window();
        if (window == null) {
            return new SpanOperator(context);
        }
        return window.slides() ? new SlidingWindowOperator(context) : new TimeWindowOperator(context);
    }

    public static Engine<?> engine(OperatorContext context) {
        return new Engine<>(context, of(context));
    }
}
