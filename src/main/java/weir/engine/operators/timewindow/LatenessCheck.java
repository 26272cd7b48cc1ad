package weir.engine.operators.timewindow;

import weir.engine.operators.window.CarryOver;
import weir.engine.operators.window.Window;
import weir.engine.operators.window.WindowedSeries;
import weir.fold.AggregationPlan;
import weir.merge.Latest;
import weir.merge.Merger;
import weir.message.Reading;
import weir.time.Interval;
import weir.value.Fields;

/** Finds the readings that are too late although their own window has not expired: an expired one would inherit from them. */
record LatenessCheck(AggregationPlan plan, WindowAssigner assigner) {
    /** For a reading whose window is not there. */
    boolean wouldChangeExpiredRow(WindowedSeries series, Interval interval, Reading reading) {
        if (series.expired().isEmpty()) {
            return false;
        }
        if (series.expired().holds(reading.time()) || reachesBack(series, interval, reading.time())) {
            return true;
        }
        Interval stretch = plan.carries() ? series.expired().atOrAfter(interval.end()) : null;
        if (stretch == null) {
            return false;
        }
        // Kept windows in between take up a counter's step, but hand on the merged fields that they lack.
        Window next = series.firstFrom(interval.end());
        boolean keptBetween = next != null && !next.isExpired() && next.start() <= stretch.start();
        if (!keptBetween && reaches(reading, stretch.start())) {
            return true;
        }
        Window edge = series.firstFrom(stretch.start());
        if (edge == null || edge.start() > stretch.start()) {
            // A backfill has split the stretch, and what its first row showed is not known.
            return plan.merger() != null && reading.time() + plan.hold() > stretch.start();
        }
        return edge.isExpired() && changesMerged(reading, edge);
    }

    private boolean reachesBack(WindowedSeries series, Interval interval, long time) {
        boolean reaches = assigner.neighboursOf(series.spec(), interval, time).stream()
                .anyMatch(other -> other.end() == interval.start());
        Window before =
                reaches && series.expired().holds(interval.start() - 1) ? series.lastBefore(interval.start()) : null;
        return before != null && before.isExpired();
    }

    /** Whether a counter's step or a held value goes on from the reading to that time. */
    private boolean reaches(Reading reading, long time) {
        Fields fields = reading.fields();
        boolean stillHeld = !plan.spans() && reading.time() + plan.hold() > time;
        if (plan.readsCounter(fields)
                || (stillHeld && !plan.aggregates().heldValues(fields).isEmpty())) {
            return true;
        }
        return stillHeld
                && plan.afterMerge().inputs().stream()
                        .anyMatch(input -> !input.in(fields).isNull());
    }

    private boolean changesMerged(Reading reading, Window later) {
        Merger merger = plan.merger();
        CarryOver carryOver = later.carryOver();
        if (merger == null || carryOver == null) {
            return false;
        }
        Latest changed = carryOver.latest().copy();
        merger.add(reading.fields(), reading.moment(), changed);
        long end = carryOver.cycleEnd() - 1;
        return !merger.shown(changed, end).equals(merger.shown(carryOver.latest(), end));
    }
}
