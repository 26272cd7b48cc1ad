package weir.engine.operators.timewindow;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.engine.OperatorContext;
import weir.engine.operators.window.CarryOver;
import weir.engine.operators.window.Evaluation;
import weir.engine.operators.window.Evaluator;
import weir.engine.operators.window.Window;
import weir.engine.operators.window.WindowedSeries;
import weir.fold.AggregationPlan;
import weir.fold.CarriedSpans;
import weir.fold.PartialAggregate;
import weir.fold.Timeline;
import weir.lineage.ConfigHistory;
import weir.lineage.Provenance;
import weir.merge.Latest;
import weir.merge.Merger;
import weir.plan.KnownFigures;
import weir.plan.Pipeline;
import weir.row.Row;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Fields;
import weir.value.TreeBuilder;

/** Works out a window's row from its readings and from what the windows before it carry over. */
final class TimeWindowEvaluator implements Evaluator {
    private final AggregationPlan plan;
    private final Pipeline pipeline;
    private final ConfigHistory history;
    private final WindowAssigner assigner;
    private final Inheritance inheritance;

    TimeWindowEvaluator(OperatorContext context, WindowAssigner assigner) {
        this.assigner = assigner;
        plan = context.plan();
        pipeline = context.pipeline();
        history = context.history();
        inheritance = new Inheritance(plan, context.history());
    }

    @Override
    public Evaluation evaluate(WindowedSeries series, Window window) {
        CarryOver before = plan.carries() ? inheritance.into(series, window) : CarryOver.NOTHING;
        WindowAssigner.Bounds bounds = assigner.boundsFrom(series, window, assigner.startOf(series, window, before));
        Interval range = bounds.range();
        Timeline timeline = series.timeline();
        PartialAggregate total = window.aggregate();
        int segments = 0;
        if (timeline != null || plan.spans()) {
            total = new PartialAggregate(plan);
            total.merge(window.aggregate());
        }
        if (timeline != null) {
            segments = timeline.addTo(total, range);
            total.markEstimated(
                    !isSure(series, timeline, range.start(), range) || !isSure(series, timeline, range.end(), range));
        }
        CarriedSpans spans = plan.spans() ? total.addSpansBefore(plan, before.spans(), range) : CarriedSpans.NONE;
        Provenance own = provenanceOf(series, window, total);
        CarryOver after = carryOver(before, total, range, spans, own);
        Row row = null;
        if (hasRow(series, before, total, range)) {
            KnownFigures known = known(series, withBorrowed(own, series, window), before, range.start());
            WindowAssigner.Edges edges = assigner.edgesOf(series, window, bounds, known);
            row = rowOf(series, window, range, edges, total, after, known);
        }
        return plan.carries()
                ? new Evaluation(row, after, inheritance.digest(series, window, before, range.start()), own, segments)
                : new Evaluation(row, null, 0, own, segments);
    }

    /** A cycle's edge that is not its window's lies on a reading. */
    private static boolean isSure(WindowedSeries series, Timeline timeline, long edge, Interval range) {
        return series.spec().windowOf(edge).start() != edge || timeline.isSureAt(edge, range.start());
    }

    static Provenance provenanceOf(WindowedSeries series, Window window, PartialAggregate total) {
        return series.timeline() == null
                ? window.provenance()
                : total.provenance(window.key()).with(window.provenance());
    }

    CarryOver carryOver(CarryOver before, PartialAggregate total, Interval range, CarriedSpans spans, Provenance own) {
        return new CarryOver(
                plan.merger() == null
                        ? before.latest()
                        : before.with(total.latest()).latest(),
                Math.max(before.heldUntil(), total.heldUntil()),
                total.isEmpty() ? before.unquoted() : total.unquoted(),
                range.end(),
                spans,
                before.provenance().with(own));
    }

    /** Unless {@code merge} withholds it. */
    boolean hasRow(WindowedSeries series, CarryOver before, PartialAggregate total, Interval range) {
        Timeline timeline = series.timeline();
        return total.hasContent()
                || (plan.fills() && before.heldUntil() > range.start())
                || (timeline != null && timeline.fillsFrom(range.start()));
    }

    KnownFigures known(WindowedSeries series, Provenance own, CarryOver before, long start) {
        return new KnownFigures(
                pipeline,
                history.mismatches(own),
                history.mismatches(before.provenance()),
                series.timeline(),
                start,
                before.spans().since());
    }

    /**
     * @param total of the range
     * @param after what the range hands on
     * @return null if {@code merge} withholds it
     */
    @Nullable
    Row rowOf(
            WindowedSeries series,
            Window window,
            Interval range,
            WindowAssigner.Edges edges,
            PartialAggregate total,
            CarryOver after,
            KnownFigures known) {
        Fields first = plan.spans()
                ? edges.fields().with(Row.COVERED, Times.seconds(total.coveredIn(range, after.spans(), known::shows)))
                : edges.fields();
        Interval time = series.spec().rowOf(window.key());
        Fields key = pipeline.keyOf(series.key(), total.isEmpty() ? after.unquoted() : total.unquoted());
        Fields figures = figures(total, after.latest(), range, first, known, key, time.start());
        return figures == null
                ? null
                : pipeline.computed(new Row(
                        series.key(),
                        key,
                        time,
                        edges.cycle(),
                        window.emission().nextRevision(),
                        pipeline.fitted(series.key(), figures),
                        known.rowLineage(),
                        total.isEstimated()));
    }

    /** Where a row's end depends on the first readings of the next window, their configs count too. */
    private Provenance withBorrowed(Provenance own, WindowedSeries series, Window window) {
        Provenance all = own;
        for (Interval interval : history.isUniform()
                ? List.<Interval>of()
                : assigner.neighboursOf(series.spec(), window.key(), Times.NEVER)) {
            Window next = series.get(interval);
            all = next == null ? all : all.with(next.provenance());
        }
        return all;
    }

    /** Null if {@code merge} withholds the row. */
    private @Nullable Fields figures(
            PartialAggregate total,
            Latest latest,
            Interval range,
            Fields own,
            KnownFigures known,
            Fields key,
            long start) {
        TreeBuilder figures = new TreeBuilder(plan.aggregates().columns().size() + 2).putAll(own);
        Merger merger = plan.merger();
        if (merger != null) {
            Fields merged = known.merged(merger, latest, range.end() - 1);
            // A window within an outage has no reading that could let its row out, and its share must not be lost.
            if (!total.hasShareWithoutReading()
                    && !known.hasRow(merger, merged, total.triggered() || merger.triggers(Fields.EMPTY))) {
                return null;
            }
            figures.putAll(known.withDerived(merger, merged, Fields.EMPTY, key, start));
        }
        known.putAggregates(total.figures(), figures);
        return pipeline.withEstimated(figures.putAll(own).build(), total.isEstimated());
    }
}
