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
import weir.value.Fields;
import weir.value.Interval;
import weir.value.Num;
import weir.value.Path;
import weir.value.Times;
import weir.window.Grid;

/** The second pass over a timeline, which adds reviewed entries to a tally, and held values for as long as they hold. */
final class Fold {
    private static final Verdict REPEATED = new Verdict(Verdict.Kind.CLIMB, Num.ZERO);
    private static final Verdict REPEATED_GLITCH = new Verdict(Verdict.Kind.GLITCH, Num.ZERO);

    private final Recipe recipe;
    private final Grid grid;
    private final Held held = new Held();
    private final Set<Counter> glitching = new HashSet<>(2);

    /** How far the spans of one window reach, so that overlaps are covered once. */
    private long coveredUntil = -Times.NEVER;

    private long coveredWindowEnd = -Times.NEVER;

    /** @param before what {@link #toBytes} gave; empty at the start of a series */
    Fold(Recipe recipe, Grid grid, byte[] before) {
        this.recipe = recipe;
        this.grid = grid;
        if (before.length > 0) {
            Decoder in = new Decoder(before);
            held.read(in);
            for (int left = in.size(); left > 0; left--) {
                glitching.add(Counter.read(in));
            }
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
    void run(List<Entry> entries, Interval range, long holdUntil, Tally tally) {
        Tally discarded = null;
        for (Entry entry : entries) {
            if (entry.time() >= range.end()) {
                break;
            }
            if (entry.time() < range.start() && discarded == null) {
                discarded = new Tally(recipe);
            }
            if (!entry.isWithdrawn()) {
                add(entry, range.start(), entry.time() < range.start() ? Objects.requireNonNull(discarded) : tally);
            } else if (entry.time() >= range.start()) {
                tally.noteRow(recipe, entry.fields, entry.time());
            }
        }
        held.forEach((field, since) -> credit(field, since, range.start(), holdUntil, tally));
        held.dropBefore(holdUntil - recipe.hold() + 1);
    }

    private void add(Entry entry, long from, Tally tally) {
        Fields fields = entry.figured();
        tally.add(recipe, entry.moment, entry.unquoted, entry.fields, fields);
        Span span = entry.span;
        if (recipe.holdsValues()) {
            hold(entry, from, tally);
        }
        if (recipe.hasCounters()) {
            List<Counter> counters = recipe.countersOf(fields);
            for (int at = 0; at < counters.size(); at++) {
                if (counters.get(at).valueIn(fields) != null) {
                    tally.figures().judged(counters.get(at), verdictOn(entry, counters.get(at)));
                }
            }
        }
        if (span != null) {
            cover(entry.time(), span, tally);
        }
    }

    private void hold(Entry entry, long from, Tally tally) {
        Span span = entry.span;
        recipe.aggregates().heldValues(entry.figured()).forEach((field, value) -> {
            Held.Since before = span == null ? held.put(field, value, entry.time()) : null;
            if (span != null) {
                tally.figures().hold(field, value, span.covered());
            } else if (before != null) {
                credit(field, before, from, entry.time(), tally);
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

    private void credit(Path field, Held.Since since, long from, long until, Tally tally) {
        long micros = Math.min(until, since.time() + recipe.hold()) - Math.max(from, since.time());
        if (micros > 0) {
            tally.figures().hold(field, since.value(), micros);
        }
    }

    private void cover(long start, Span span, Tally tally) {
        if (start >= coveredWindowEnd) {
            coveredWindowEnd = grid.windowOf(start).end();
            coveredUntil = start;
        }
        long end = start + span.length();
        tally.cover(Math.max(0, Math.min(span.covered(), end - Math.max(start, coveredUntil))), end);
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
        out.flag(recipe.spans());
        if (recipe.spans()) {
            out.signed(coveredWindowEnd).signed(coveredUntil - coveredWindowEnd);
        }
        return out.toBytes();
    }
}
