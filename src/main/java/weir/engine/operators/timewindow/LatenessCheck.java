package weir.engine.operators.timewindow;

import java.util.List;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import weir.engine.operators.window.CarryOver;
import weir.engine.operators.window.Window;
import weir.engine.operators.window.WindowedSeries;
import weir.fold.AggregationPlan;
import weir.fold.Timeline;
import weir.merge.Latest;
import weir.merge.Merger;
import weir.message.Reading;
import weir.message.Span;
import weir.time.Interval;
import weir.value.Fields;

/** Finds the readings that are too late although their own window has not expired: an expired one would inherit from them. */
record LatenessCheck(AggregationPlan plan, WindowAssigner assigner) {
    /** @param window the reading's; null if it is not there */
    boolean isTooLate(WindowedSeries series, @Nullable Window window, Reading reading) {
        if (series.expired().isEmpty()) {
            return false;
        }
        Interval later = series.expired().atOrAfter(reading.time());
        Span span = reading.span();
        if (window == null
                ? wouldChangeExpiredRow(series, series.spec().windowOf(reading.time()), reading)
                : window.isExpired()) {
            return true;
        }
        if (later != null
                && span != null
                && later.start() > reading.time()
                && reading.time() + span.length() > later.start()) {
            return true;
        }
        return plan.hasCounters()
                && reading.time() < series.newest()
                && (window == null || window.isClosed())
                && splitsExpiredStep(series, reading);
    }

    /** Whether it lies within a step of which an expired window has had a share. */
    private static boolean splitsExpiredStep(WindowedSeries series, Reading reading) {
        Timeline timeline = series.timeline();
        List<Interval> stretches = series.expired().stretches();
        OptionalLong before = stretches.stream()
                .mapToLong(Interval::end)
                .filter(end -> end <= reading.time())
                .max();
        OptionalLong after = stretches.stream()
                .mapToLong(Interval::start)
                .filter(start -> start > reading.time())
                .min();
        return timeline != null
                && LongStream.concat(before.stream(), after.stream())
                        .anyMatch(edge -> timeline.wouldSplitStep(edge, reading));
    }

    private boolean wouldChangeExpiredRow(WindowedSeries series, Interval interval, Reading reading) {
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
