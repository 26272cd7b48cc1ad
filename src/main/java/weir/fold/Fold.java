package weir.fold;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import weir.aggregate.Counter;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.counter.Verdict;
import weir.time.Interval;
import weir.value.Fields;
import weir.value.Num;
import weir.window.WindowSpec;

/**
 * The second pass over a timeline. It adds reviewed entries to a partial aggregate, held values for as long as they hold, and
 * each window's share of a counter's steps.
 */
final class Fold {
    private static final Verdict REPEATED = new Verdict(Verdict.Kind.CLIMB, Num.ZERO);
    private static final Verdict REPEATED_GLITCH = new Verdict(Verdict.Kind.GLITCH, Num.ZERO);

    private final AggregationPlan plan;
    private final WindowSpec spec;
    private final HoldFold held;
    private final Set<Counter> glitching = new HashSet<>(2);
    private final Map<Counter, CounterFold> counters = new HashMap<>(2);

    /** Of the last entry. */
    private Interval window = Interval.at(0);

    /** @param before what {@link #toBytes} gave; empty at the start of a series */
    Fold(AggregationPlan plan, WindowSpec spec, byte[] before) {
        this.plan = plan;
        this.spec = spec;
        held = new HoldFold(plan);
        if (before.length > 0) {
            read(new Decoder(before));
        }
    }

    /**
     * Adds the entries within the range, and what was held in it. Those before it only move the state on.
     *
     * @param range no entry of another segment lies inside it
     */
    void run(List<Entry> entries, Interval range, long holdUntil, PartialAggregate partial) {
        PartialAggregate discarded = null;
        for (Entry entry : entries) {
            if (entry.time() >= range.end()) {
                break;
            }
            if (entry.time() < range.start() && discarded == null) {
                discarded = new PartialAggregate(plan);
            }
            if (!entry.isWithdrawn()) {
                add(entry, range.start(), entry.time() < range.start() ? Objects.requireNonNull(discarded) : partial);
            } else if (entry.time() >= range.start()) {
                partial.noteRow(plan, entry.fields, entry.time());
                partial.noteDeparture(entry.time(), Objects.requireNonNull(entry.span));
            }
        }
        held.finish(range.start(), holdUntil, partial);
    }

    private void add(Entry entry, long from, PartialAggregate partial) {
        Fields fields = entry.figured();
        partial.add(plan, entry.moment, entry.unquoted, entry.fields, fields);
        if (!window.holds(entry.time())) {
            window = spec.windowOf(entry.time());
            counters.values().removeIf(counter -> counter.isSilentAt(window.start()));
        }
        if (entry.span != null) {
            partial.addSpan(plan, new Interval(entry.time(), entry.readAt()), window.end(), entry.span, fields);
        } else if (plan.holdsValues()) {
            held.add(entry, from, partial);
        }
        List<Counter> read = plan.hasCounters() ? plan.countersOf(fields) : List.of();
        for (int at = 0; at < read.size(); at++) {
            Num value = read.get(at).valueIn(fields);
            if (value != null) {
                count(entry, read.get(at), value, partial);
            }
        }
    }

    private void count(Entry entry, Counter counter, Num value, PartialAggregate partial) {
        Verdict verdict = verdictOn(entry, counter);
        if (verdict.doubtful() || verdict.kind() == Verdict.Kind.NEW_BASELINE) {
            partial.markEstimated(plan.aggregates().addsStepsOf(counter));
        }
        CounterFold steps = counters.get(counter);
        if (steps == null && plan.interpolates(counter)) {
            steps = new CounterFold(plan, spec, counter);
            counters.put(counter, steps);
        }
        Verdict counted = steps == null ? verdict : steps.add(entry, window, value, verdict, partial);
        partial.figures().judged(counter, counted, entry.time(), value);
    }

    /** A reading that repeats the one before it is false if that one was, and never growth. */
    Verdict verdictOn(Entry entry, Counter counter) {
        Verdict verdict = entry.verdict(counter);
        if (verdict == null) {
            return glitching.contains(counter) ? REPEATED_GLITCH : REPEATED;
        }
        if (verdict.kind() == Verdict.Kind.GLITCH) {
            glitching.add(counter);
        } else if (!glitching.isEmpty()) {
            glitching.remove(counter);
        }
        return verdict;
    }

    /** After all entries before the edge. A counter that was forgotten before the row has no value to know. */
    boolean isSureAt(long edge, long rowStart) {
        for (CounterFold counter : counters.values()) {
            if (!counter.isSilentAt(rowStart) && !counter.isSureAt(edge)) {
                return false;
            }
        }
        return true;
    }

    /** Takes that for the window of the entries in it, in place of one of the grid. */
    void within(Interval episode) {
        window = episode;
    }

    /** Those whose steps are shared. */
    Map<Counter, CounterFold> counters() {
        return counters;
    }

    HoldFold held() {
        return held;
    }

    byte[] toBytes() {
        Encoder out = new Encoder();
        held.writeValues(out);
        out.list(Counter.inOrder(glitching), Counter::write);
        // Not the released layout, which read() tells by this flag.
        out.flag(false).count(counters.size());
        for (Counter counter : Counter.inOrder(counters.keySet())) {
            counter.write(out);
            Objects.requireNonNull(counters.get(counter)).write(out);
        }
        if (plan.holdsUntilNext()) {
            held.writeRest(out);
        }
        return out.toBytes();
    }

    /** The released formats end after the glitches, or with a flag and how far spans had covered. */
    private void read(Decoder in) {
        held.readValues(in);
        glitching.addAll(in.list(Counter::read));
        if (in.flag() || !in.hasMore()) {
            return;
        }
        for (int left = in.size(); left > 0; left--) {
            Counter counter = plan.aggregates().readCounter(in);
            CounterFold steps = new CounterFold(plan, spec, counter);
            steps.read(in);
            if (plan.interpolates(counter)) {
                counters.put(counter, steps);
            }
        }
        if (in.hasMore()) {
            held.readRest(in);
        }
    }
}
