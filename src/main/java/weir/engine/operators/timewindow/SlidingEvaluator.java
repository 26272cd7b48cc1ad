package weir.engine.operators.timewindow;

import static weir.engine.operators.timewindow.SlidingSeries.panesOf;

import java.util.List;
import weir.engine.OperatorContext;
import weir.engine.operators.window.CarryOver;
import weir.engine.operators.window.Evaluation;
import weir.engine.operators.window.Evaluator;
import weir.engine.operators.window.Window;
import weir.engine.operators.window.WindowedSeries;
import weir.fold.AggregationPlan;
import weir.fold.CarriedSpans;
import weir.fold.PaneAggregate;
import weir.fold.PartialAggregate;
import weir.fold.Timeline;
import weir.lineage.ConfigHistory;
import weir.lineage.Provenance;
import weir.plan.KnownFigures;
import weir.row.Row;

/** Works out a pane as a tumbling window is, and its row from that and the stored panes before it. */
final class SlidingEvaluator implements Evaluator {
    private final AggregationPlan plan;
    private final ConfigHistory history;
    private final WindowAssigner assigner;
    private final Inheritance inheritance;
    private final TimeWindowEvaluator tumbling;

    SlidingEvaluator(OperatorContext context, WindowAssigner assigner) {
        this.assigner = assigner;
        plan = context.plan();
        history = context.history();
        inheritance = new Inheritance(plan, history);
        tumbling = new TimeWindowEvaluator(context, assigner);
    }

    @Override
    public Evaluation evaluate(WindowedSeries series, Window window) {
        CarryOver before = inheritance.into(series, window);
        Timeline timeline = series.timeline();
        PartialAggregate total = new PartialAggregate(plan);
        total.merge(window.aggregate());
        int segments = timeline == null ? 0 : timeline.addTo(total, window.key());
        CarriedSpans spans = CarriedSpans.NONE;
        if (plan.spans()) {
            total.holdSpansBefore(plan, before.spans(), window.key());
            spans = total.spansAfter(plan, before.spans(), window.key());
        }
        Provenance own = TimeWindowEvaluator.provenanceOf(series, window, total);
        CarryOver after = tumbling.carryOver(before, total, window.key(), spans, own);
        total.dropCarried();

        List<PaneAggregate> parts = panesOf(series).before(window.start());
        long start = series.spec().rowOf(window.key()).start();
        // The pane also answers for what was held between it and the last one stored.
        long since =
                parts.isEmpty() ? start : parts.get(parts.size() - 1).time().end();
        if (!history.isUniform()) {
            total.figures().markUnknownExcept(tumbling.known(series, own, before, since)::shows);
        }
        PaneAggregate pane = paneOf(series, window, before, total, own);
        parts.add(pane);
        PaneAggregate whole = PaneAggregate.concat(plan, series.spec(), start, parts);
        Row row = null;
        if (whole.hasRow() && !whole.lacksReadings()) {
            CarryOver atEnd = after.with(whole.addEdges(plan, series.spec(), timeline));
            KnownFigures known = tumbling.known(series, whole.provenance(), before, since);
            row = tumbling.rowOf(series, window, whole.time(), WindowAssigner.Edges.PLAIN, whole.total(), atEnd, known);
        }
        long inherited =
                inheritance.digest(series, window, before, window.start()) + assigner.digestOfEarlier(series, window);
        // With spans, even an empty pane tells a row that starts there which members to expect.
        PaneAggregate kept = pane.isOccupied() || plan.spans() ? pane : null;
        return new Evaluation(row, after, inherited, own, segments, kept, whole.lacksReadings());
    }

    private PaneAggregate paneOf(
            WindowedSeries series, Window window, CarryOver before, PartialAggregate total, Provenance own) {
        boolean hasRow = tumbling.hasRow(series, before, total, window.key());
        // Held values and shares are as this config has them, which a later one cannot tell from the pane's readings.
        Provenance provenance =
                hasRow && window.readings() == 0 ? own.with(plan.lineage().id(), window.start()) : own;
        PaneAggregate.Before inherited = PaneAggregate.Before.of(series.timeline(), window.start(), before.spans());
        return PaneAggregate.of(window.key(), inherited, total, provenance, window.readings(), hasRow);
    }
}
