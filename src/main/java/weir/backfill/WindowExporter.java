package weir.backfill;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.engine.Engine;
import weir.engine.OperatorContext;
import weir.engine.operators.Operators;
import weir.engine.operators.window.WindowOperator;
import weir.engine.operators.window.WindowedSeries;
import weir.fold.Timeline;
import weir.message.Reading;
import weir.message.Rejection;
import weir.plan.Pipeline;
import weir.store.Store;
import weir.time.Interval;
import weir.time.Times;

/** Recomputes windows or spans, from those readings that bear on the range. */
final class WindowExporter implements SeriesExporter {
    /** Later readings can show that a counter's reading was false. */
    private static final long COUNTER_LOOK_AHEAD = 7 * Times.DAY;

    /** A local time may turn out to be of the second pass, and decides about those after it. */
    private static final long CLOCK_CHANGE = 3 * Times.HOUR;

    private final Pipeline pipeline;
    private final Interval asked;
    private final WindowOperator operator;
    private final Engine<WindowedSeries> engine;
    private Interval needed;
    private @Nullable Dependents dependents;

    WindowExporter(OperatorContext context, Interval range) {
        pipeline = context.pipeline();
        asked = range;
        operator = Operators.windowed(context);
        engine = new Engine<>(context, operator);
        Interval around = pipeline.widenForAll(range, pipeline.overlap() + 1);
        Interval ofRows = pipeline.widenForAll(range, pipeline.overlap() - 1);
        needed = new Interval(
                pipeline.carries()
                        ? -Times.NEVER
                        : pipeline.widenForAll(range, 0).start() - CLOCK_CHANGE,
                pipeline.plan().hasCounters() ? around.end() + COUNTER_LOOK_AHEAD : ofRows.end() + CLOCK_CHANGE);
    }

    @Override
    public void includeDependents(Store scratch) {
        needed = new Interval(needed.start(), Times.NEVER);
        dependents = new Dependents(pipeline, asked, scratch);
    }

    @Override
    public @Nullable Rejection accept(Reading reading, long now) {
        if (dependents != null) {
            dependents.accept(reading, now);
        }
        return needed.holds(reading.time()) ? engine.accept(reading, null, now) : null;
    }

    @Override
    public void finish() {
        engine.finish();
        if (dependents != null) {
            dependents.finish();
        }
    }

    @Override
    public void export(Interval range, boolean allSeries, long earliest, Consumer<Recomputation.Part> parts) {
        engine.cache().forEach(series -> {
            Interval whole = pipeline.widen(series.key(), range);
            Interval withDependents = dependents == null
                    ? new Interval(whole.start(), OverlappingRows.endOfRowsInFiles(series, whole.end()))
                    : new Interval(
                            startOfSharing(series, whole.start(), allSeries ? -Times.NEVER : earliest),
                            Math.max(whole.end(), dependents.endFor(series)));
            new Exporter(operator, series, parts).export(whole, withDependents, allSeries);
        });
    }

    /**
     * The first window that shares a counter's step with a reading from that edge on, if the source has it whole. Not where the
     * counter is decoded, since the catalog may have changed at the edge.
     */
    private long startOfSharing(WindowedSeries series, long edge, long sourceFrom) {
        Timeline timeline = series.timeline();
        if (timeline == null || pipeline.settings().sensors() != null) {
            return edge;
        }
        long start = series.spec().windowOf(timeline.sharedFrom(edge)).start();
        return sourceFrom < start ? start : edge;
    }
}
