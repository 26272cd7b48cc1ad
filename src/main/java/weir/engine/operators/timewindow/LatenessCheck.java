package weir.engine.operators.timewindow;

import java.util.List;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.engine.operators.window.CarryOver;
import weir.engine.operators.window.Window;
import weir.engine.operators.window.WindowedSeries;
import weir.fold.AggregationPlan;
import weir.fold.PreviousValues;
import weir.fold.Timeline;
import weir.merge.Latest;
import weir.merge.Merger;
import weir.message.NoReading;
import weir.message.Reading;
import weir.time.Interval;
import weir.value.Fields;
import weir.value.Path;

/** Finds the readings that are too late although their own window has not expired: an expired one would inherit from them. */
record LatenessCheck(AggregationPlan plan, WindowAssigner assigner) {
    /** @param window the reading's; null if it is not there */
    boolean isTooLate(WindowedSeries series, @Nullable Window window, Reading reading) {
        if (series.expired().isEmpty()) {
            return false;
        }
        Interval later = series.expired().atOrAfter(reading.time());
        if (window == null
                ? wouldChangeExpiredRow(series, series.spec().windowOf(reading.time()), reading)
                : window.isExpired()) {
            return true;
        }
        if (later != null
                && reading.span() != null
                && plan.splitsSpans()
                && later.start() > reading.time()
                && reading.end() > firstRowFrom(series, later.start(), reading)) {
            return true;
        }
        if (later != null
                && later.start() > reading.time()
                && plan.looksBack()
                && isPreviousAt(firstRowFrom(series, later.start(), reading), series, reading)) {
            return true;
        }
        return plan.hasCounters() && reading.time() < series.newest() && splitsExpiredStep(series, reading);
    }

    /** Whether {@code prev} or {@code since} would see it from beyond the edge. A span may replace what they saw. */
    private boolean isPreviousAt(long edge, WindowedSeries series, Reading reading) {
        Timeline timeline = series.timeline();
        PreviousValues previous =
                timeline == null ? new PreviousValues(plan, new byte[0]) : timeline.previousValuesAt(edge);
        return reading.counts()
                && previous.wouldReach(
                        edge,
                        reading.time(),
                        field -> reading.span() != null
                                || !field.in(reading.fields()).isNull());
    }

    /** Where the first row begins of the expired stretch with that start. */
    private long firstRowFrom(WindowedSeries series, long start, Reading reading) {
        return assigner.firstRowFrom(series.spec(), start, reading.time());
    }

    /** Whether it lies within a step of which an expired window has had a share. */
    private boolean splitsExpiredStep(WindowedSeries series, Reading reading) {
        Timeline timeline = series.timeline();
        List<Interval> stretches = series.expired().stretches();
        OptionalLong before = stretches.stream()
                .mapToLong(Interval::end)
                .filter(end -> end <= reading.time())
                .max();
        OptionalLong after = stretches.stream()
                .mapToLong(Interval::start)
                .filter(start -> start > reading.time())
                .map(start -> firstRowFrom(series, start, reading))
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
        if (!keptBetween && reaches(reading, firstRowFrom(series, stretch.start(), reading))) {
            return true;
        }
        Window edge = series.firstFrom(stretch.start());
        if (edge == null || edge.start() > stretch.start()) {
            // A backfill has split the stretch, and what its first row showed is not known.
            return plan.merger() != null
                    && reading.counts()
                    && reading.time() + plan.holds().reach(Path.ROOT) > stretch.start();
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

    /** Whether a counter's step, a held value or the end of one goes on from the reading to that time. */
    private boolean reaches(Reading reading, long time) {
        Fields fields = reading.fields();
        if (plan.spans()) {
            return plan.readsCounter(fields);
        }
        long distance = time - reading.time();
        boolean renews = plan.holdsValues()
                && reading.counts()
                && distance < plan.holds().longestOnChange();
        Stream<Path> held = Stream.of(
                        plan.aggregates().heldValues(fields).keySet().stream(),
                        plan.statefulDerive().inputs().stream()
                                .filter(input -> !input.in(fields).isNull()),
                        NoReading.in(fields).fields().stream())
                .flatMap(paths -> paths);
        return plan.readsCounter(fields) || renews || held.anyMatch(field -> distance < reachOf(field));
    }

    /** That of the field, or of what is derived from it. */
    private long reachOf(Path field) {
        return plan.lineage().derived().stream()
                .filter(output -> plan.lineage().inputsOf(output).stream().anyMatch(field::overlaps))
                .mapToLong(plan.holds()::reach)
                .reduce(plan.holds().reach(field), Math::max);
    }

    private boolean changesMerged(Reading reading, Window later) {
        Merger merger = plan.merger();
        CarryOver carryOver = later.carryOver();
        if (merger == null || carryOver == null || !reading.counts()) {
            return false;
        }
        Latest changed = carryOver.latest().copy();
        merger.add(reading.fields(), reading.moment(), changed);
        long end = carryOver.cycleEnd() - 1;
        Latest unchanged = carryOver.latest().copy();
        if (!merger.shown(changed, end).equals(merger.shown(unchanged, end))) {
            return true;
        }
        // A value that is sent on change may show again in a later row, after the key's next record.
        merger.noteRecord(end, changed);
        merger.noteRecord(end, unchanged);
        return !merger.shown(changed, end).equals(merger.shown(unchanged, end));
    }
}
