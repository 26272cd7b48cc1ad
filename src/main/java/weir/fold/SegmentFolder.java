package weir.fold;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import weir.aggregate.Counter;
import weir.counter.CycleFinder;
import weir.counter.Verdict;
import weir.time.Interval;
import weir.time.Moment;
import weir.time.Times;
import weir.value.Num;
import weir.window.WindowSpec;

/** Runs the {@link Fold} over ranges of a timeline, from each segment's stored partial aggregate wherever that still stands. */
record SegmentFolder(AggregationPlan plan, WindowSpec spec, Segments segments) {
    private static final byte[] START = {};

    private interface Visitor {
        void visit(Segment segment, Segment.Folded folded);
    }

    /** Adds the range to the partial aggregate, and returns how many segments that took. */
    int addTo(PartialAggregate partial, Interval range) {
        Segment first = plan.foldsAlone() ? segments.from(Moment.startOf(range.start())) : null;
        if (first != null && first.folded == null && first.fills(range)) {
            fold(START).run(segments.entries(first), range, range.start(), partial);
            return 1;
        }
        return addSegments(partial, range);
    }

    /** Folds the segment ahead of time, unless it is all of its window and no other depends on that. */
    void prepare(Segment segment) {
        if (!plan.foldsAlone() || !segment.fills(spec.windowOf(segment.from.time()))) {
            current(segment);
        }
    }

    private int addSegments(PartialAggregate partial, Interval range) {
        class Adder implements Visitor {
            long reached = range.start();
            int visited;

            @Override
            public void visit(Segment segment, Segment.Folded folded) {
                long first = Math.max(reached, Math.min(segment.firstTime, range.end()));
                hold(folded.before(), reached, first, partial);
                reached = Math.max(first, Math.min(segment.lastTime, range.end()));
                if (range.holds(segment.firstTime) && range.holds(segment.lastTime)) {
                    partial.merge(PartialAggregate.ofSegment(plan, folded.partial()));
                } else if (segment.lastTime >= range.start() && segment.firstTime < range.end()) {
                    fold(folded.before())
                            .run(segments.entries(segment), new Interval(first, range.end()), reached, partial);
                }
                visited++;
            }
        }
        Adder adder = new Adder();
        byte[] after = walk(range, adder);
        hold(after, adder.reached, range.end(), partial);
        if (plan.hasCounters()) {
            fold(after).counters().values().forEach(counter -> counter.addShares(range, partial));
        }
        return adder.visited;
    }

    private void hold(byte[] state, long from, long until, PartialAggregate partial) {
        if (plan.holdsValues() && from < until) {
            fold(state).run(List.of(), new Interval(from, until), until, partial);
        }
    }

    /** The drop that ends the cycle which has that start and belongs to the window with that end. */
    OptionalLong drop(long start, long windowEnd) {
        Counter counter = Objects.requireNonNull(plan.cycleCounter());
        Interval range = new Interval(start, windowEnd + spec.drift() + 1);
        CycleFinder finder = new CycleFinder(
                windowEnd, spec.drift(), Objects.requireNonNull(plan.cycles()).threshold());
        walk(range, new Visitor() {
            private boolean begun;

            @Override
            public void visit(Segment segment, Segment.Folded folded) {
                Segment.Steady steady = folded.steady();
                if (!begun || steady == null || !range.holds(segment.lastTime)) {
                    visitEach(segment, fold(folded.before()));
                } else if (!Double.isNaN(steady.top())) {
                    finder.steady(steady.firstTime(), steady.growth(), steady.top());
                }
            }

            private void visitEach(Segment segment, Fold fold) {
                for (Entry entry : segments.entries(segment)) {
                    Num value = counter.field().in(entry.figured()).number();
                    Verdict verdict = value == null ? null : fold.verdictOn(entry, counter);
                    if (value != null && verdict != null && range.holds(entry.time())) {
                        boolean glitch = verdict.kind() == Verdict.Kind.GLITCH;
                        if (entry.verdict(counter) != null || !(begun || glitch)) {
                            finder.reading(entry.time(), value, verdict);
                        }
                        begun |= !glitch;
                    }
                }
            }
        });
        // A fall between two readings of the cycle's first time is the one that opened it.
        OptionalLong drop = finder.drop();
        return drop.orElse(start) > start ? drop : OptionalLong.empty();
    }

    /** The state that readings before the time leave behind. */
    byte[] stateAt(long time) {
        if (plan.foldsAlone()) {
            return START;
        }
        Moment moment = Moment.startOf(time);
        Segment segment = segments.before(moment);
        RestorePoints.State restorePoint = segments.restorePoints.between(segment, time);
        if (restorePoint != null) {
            return restorePoint.folded();
        }
        if (segment == null) {
            return START;
        }
        Segment.Folded folded = current(segment);
        return segment.until.isAfter(moment) ? folded.before() : folded.after();
    }

    /** Visits the segments that overlap the range, each folded from the one before it; returns the state after them. */
    private byte[] walk(Interval range, Visitor visitor) {
        byte[] state = stateAt(range.start());
        Moment end = Moment.startOf(range.end());
        long reached = range.start();
        Segment segment = segments.from(Moment.startOf(range.start()));
        while (segment != null && end.isAfter(segment.from)) {
            RestorePoints.State restorePoint = segments.restorePoints.between(reached, segment.from.time());
            state = restorePoint == null ? state : restorePoint.folded();
            reached = segment.from.time();
            Segment.Folded folded = segment.folded;
            if (folded == null || segment.outdated || !(plan.foldsAlone() || Arrays.equals(folded.before(), state))) {
                folded = refold(segment, state);
            }
            visitor.visit(segment, folded);
            state = folded.after();
            segments.trim();
            segment = end.isAfter(segment.until) ? segments.after(segment) : null;
        }
        return state;
    }

    /** Folds the segment if it has changed, after any changed ones just before it. */
    private Segment.Folded current(Segment segment) {
        Segment.Folded known = segment.folded;
        if (known != null) {
            return segment.outdated ? refold(segment, known.before()) : known;
        }
        if (plan.foldsAlone()) {
            return refold(segment, START);
        }
        Moment first = segment.from;
        Segment before = segments.before(first);
        for (; before != null && before.folded == null; before = segments.before(first)) {
            first = before.from;
            segments.trim();
        }
        byte[] state = before == null || before.folded == null
                ? START
                : current(before).after();
        for (Segment next = segments.map.get(first); ; next = segments.after(next)) {
            Segment.Folded folded = refold(Objects.requireNonNull(next), state);
            if (next.from.equals(segment.from)) {
                return folded;
            }
            state = folded.after();
            segments.trim();
        }
    }

    private Segment.Folded refold(Segment segment, byte[] before) {
        List<Entry> entries = segments.entries(segment);
        Fold fold = fold(before);
        PartialAggregate partial = new PartialAggregate(plan);
        fold.run(entries, new Interval(segment.firstTime, Times.NEVER), segment.lastTime, partial);

        Counter counter = plan.cycleCounter();
        Segment.Folded folded = new Segment.Folded(
                before, fold.toBytes(), partial.toSegmentBytes(), counter == null ? null : steady(entries, counter));
        segment.folded = folded;
        segment.outdated = false;
        segments.map.put(segment);
        return folded;
    }

    private static Segment.@Nullable Steady steady(List<Entry> entries, Counter counter) {
        long firstTime = entries.get(0).time();
        double growth = 0;
        double top = Double.NaN;
        for (Entry entry : entries) {
            Verdict verdict = entry.verdict(counter);
            Verdict.Kind kind = verdict == null ? Verdict.Kind.JITTER : verdict.kind();
            Num value = counter.field().in(entry.figured()).number();
            if (verdict != null && value != null && kind == Verdict.Kind.CLIMB) {
                firstTime = Double.isNaN(top) ? entry.time() : firstTime;
                top = Double.isNaN(top) ? value.toDouble() : Math.max(top, value.toDouble());
                growth += verdict.growth().toDouble();
            } else if (kind != Verdict.Kind.JITTER && kind != Verdict.Kind.GLITCH) {
                return null;
            }
        }
        return new Segment.Steady(firstTime, growth, top);
    }

    private Fold fold(byte[] before) {
        return new Fold(plan, spec, before);
    }
}
