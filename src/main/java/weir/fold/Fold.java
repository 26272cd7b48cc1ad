package weir.fold;

import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import weir.aggregate.Counter;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.counter.Verdict;
import weir.message.Span;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Path;
import weir.window.TumblingWindows;

/** The second pass over a timeline, which adds reviewed entries to a partial aggregate, and held values for as long as they hold. */
final class Fold {
    private static final Verdict REPEATED = new Verdict(Verdict.Kind.CLIMB, Num.ZERO);
    private static final Verdict REPEATED_GLITCH = new Verdict(Verdict.Kind.GLITCH, Num.ZERO);

    private final AggregationPlan plan;
    private final TumblingWindows grid;
    private final HeldValues held = new HeldValues();
    private final Set<Counter> glitching = new HashSet<>(2);

    /** How far the spans of one window reach, so that overlaps are covered once. */
    private long coveredUntil = -Times.NEVER;

    private long coveredWindowEnd = -Times.NEVER;

    /** @param before what {@link #toBytes} gave; empty at the start of a series */
    Fold(AggregationPlan plan, TumblingWindows grid, byte[] before) {
        this.plan = plan;
        this.grid = grid;
        if (before.length > 0) {
            Decoder in = new Decoder(before);
            held.read(in);
            in.repeat(() -> glitching.add(Counter.read(in)));
            if (in.flag()) {
                coveredWindowEnd = in.signed();
                coveredUntil = coveredWindowEnd + in.signed();
            }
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
            }
        }
        held.forEach((field, since) -> credit(field, since, range.start(), holdUntil, partial));
        held.dropBefore(holdUntil - plan.hold() + 1);
    }

    private void add(Entry entry, long from, PartialAggregate partial) {
        Fields fields = entry.figured();
        partial.add(plan, entry.moment, entry.unquoted, entry.fields, fields);
        Span span = entry.span;
        if (plan.holdsValues()) {
            hold(entry, from, partial);
        }
        if (plan.hasCounters()) {
            List<Counter> counters = plan.countersOf(fields);
            for (int at = 0; at < counters.size(); at++) {
                if (counters.get(at).valueIn(fields) != null) {
                    partial.figures().judged(counters.get(at), verdictOn(entry, counters.get(at)));
                }
            }
        }
        if (span != null) {
            cover(entry.time(), span, partial);
        }
    }

    private void hold(Entry entry, long from, PartialAggregate partial) {
        Span span = entry.span;
        plan.aggregates().heldValues(entry.figured()).forEach((field, value) -> {
            HeldValues.Since before = span == null ? held.put(field, value, entry.time()) : null;
            if (span != null) {
                partial.figures().hold(field, value, span.covered());
            } else if (before != null) {
                credit(field, before, from, entry.time(), partial);
            }
        });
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

    private void credit(Path field, HeldValues.Since since, long from, long until, PartialAggregate partial) {
        long micros = Math.min(until, since.time() + plan.hold()) - Math.max(from, since.time());
        if (micros > 0) {
            partial.figures().hold(field, since.value(), micros);
        }
    }

    private void cover(long start, Span span, PartialAggregate partial) {
        if (start >= coveredWindowEnd) {
            coveredWindowEnd = grid.windowOf(start).end();
            coveredUntil = start;
        }
        long end = start + span.length();
        partial.cover(Math.max(0, Math.min(span.covered(), end - Math.max(start, coveredUntil))), end);
        coveredUntil = Math.max(coveredUntil, end);
    }

    long heldSince(Path field) {
        return held.timeOf(field);
    }

    byte[] toBytes() {
        Encoder out = new Encoder();
        held.write(out);
        out.count(glitching.size());
        Counter.inOrder(glitching).forEach(counter -> counter.write(out));
        out.flag(plan.spans());
        if (plan.spans()) {
            out.signed(coveredWindowEnd).signed(coveredUntil - coveredWindowEnd);
        }
        return out.toBytes();
    }
}
