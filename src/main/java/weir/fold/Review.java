package weir.fold;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.aggregate.Counter;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.counter.Classifier;
import weir.counter.CounterRule;
import weir.counter.CycleSettings;
import weir.counter.Verdict;
import weir.lineage.Mismatches;
import weir.merge.Merger;
import weir.time.Moment;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Path;
import weir.window.WindowSpec;

/**
 * The first pass over a timeline, which writes onto its entries: what is derived from merged values, and then the
 * verdict on each reading of a counter. A verdict may come many readings after the one that it is about.
 */
final class Review {
    interface Rulings {
        void accept(Counter counter, Moment reading, @Nullable Verdict verdict);
    }

    private final AggregationPlan plan;
    private final WindowSpec spec;

    private final HeldValues inputs = new HeldValues();
    private final Map<Counter, Classifier> classifiers = new HashMap<>(4);
    private final Map<Counter, Long> mismatchedUntil = new HashMap<>(0);
    private Mismatches mismatches = Mismatches.NONE;

    /** @param before what {@node #toBytes} gave; empty at the start of a series */
    Review(AggregationPlan plan, WindowSpec spec, byte[] before) {
        this.plan = plan;
        this.spec = spec;

        if (before.length > 0) {
            Decoder in = new Decoder(before);
            inputs.read(in);
            for (int left = in.size(); left > 0; left--) {
                Counter counter = Counter.read(in);
                Classifier classifier = Classifier.read(in, ruleOf(counter));
                if (plan.aggregates().judges(counter) || plan.followsCycles(counter)) {
                    classifiers.put(counter, classifier);
                }
            }
        }
    }

    /**
     * Keeps it from building on readings that another config made otherwise. A counter then begins anew after them, since a
     * step from one formula's value to another's is no growth.
     *
     * @param checkpointTime that of the last reading before those that it will read
     */
    void leaveOut(Mismatches others, long checkpointTime, Rulings rulings) {
        mismatches = others;
        for (Counter counter : others.isEmpty() ? List.<Counter>of() : List.copyOf(classifiers.keySet())) {
            if (isMismatched(counter, checkpointTime)) {
                end(counter, rulings);
            }
        }
    }

    private void end(Counter counter, Rulings rulings) {
        Classifier classifier = classifiers.remove(counter);
        if (classifier != null) {
            classifier.provisional((reading, verdict) -> rulings.accept(counter, reading, verdict));
        }
    }

    private boolean isMismatched(Counter counter, long time) {
        return !mismatches.isEmpty()
                && time
                        <= mismatchedUntil.computeIfAbsent(
                                counter,
                                absent -> mismatches.until(plan.lineage().needs(counter)));
    }

    boolean judges(Counter counter) {
        return classifiers.containsKey(counter);
    }

    long inputSince(Path field) {
        return inputs.timeOf(field);
    }

    private CounterRule ruleOf(Counter counter) {
        CycleSettings cycles = plan.followsCycles(counter) ? plan.cycles() : null;
        return cycles == null
                ? new CounterRule(counter.wrap().number(), null)
                : new CounterRule(counter.wrap().number(), spec::cycleDeadline, cycles.threshold());
    }

    /**
     * Returns whether a derived value changed.
     *
     * @param timeGoesOn whether the next segment opens with the time on which this one ends
     */
    boolean read(List<Entry> entries, boolean timeGoesOn, Rulings rulings) {
        Merger merger = plan.merger();
        boolean changed = merger != null && !plan.afterMerge().isEmpty() && derive(merger, entries, timeGoesOn);
        if (plan.hasCounters()) {
            judge(entries, rulings);
        }
        return changed;
    }

    private void judge(List<Entry> entries, Rulings rulings) {
        for (Entry entry : entries) {
            List<Counter> counters = plan.countersOf(entry.figured());
            for (int at = 0; at < counters.size(); at++) {
                Counter counter = counters.get(at);
                Num number = counter.valueIn(entry.figured());
                if (isMismatched(counter, entry.time())) {
                    end(counter, rulings);
                } else if (number != null
                        && !classifierOf(counter)
                                .read(
                                        entry.moment,
                                        number,
                                        (reading, verdict) -> rulings.accept(counter, reading, verdict))) {
                    rulings.accept(counter, entry.moment, null);
                }
            }
        }
    }

    private Classifier classifierOf(Counter counter) {
        Classifier classifier = classifiers.get(counter);
        if (classifier == null) {
            classifier = new Classifier(ruleOf(counter));
            classifiers.put(counter, classifier);
        }
        return classifier;
    }

    /** Withdrawn entries add nothing to a row, so they cannot take the results. */
    private static boolean endsTime(List<Entry> entries, int at, boolean timeGoesOn) {
        if (entries.get(at).isWithdrawn()) {
            return false;
        }
        int next = at + 1;
        while (next < entries.size() && entries.get(next).isWithdrawn()) {
            next++;
        }
        long time = entries.get(at).time();
        return next < entries.size()
                ? entries.get(next).time() != time
                : !timeGoesOn || entries.get(next - 1).time() != time;
    }

    /** The last entry of each time gets the results. */
    private boolean derive(Merger merger, List<Entry> entries, boolean timeGoesOn) {
        MergedInputs merged = new MergedInputs(plan, merger, inputs, mismatches);
        boolean changed = false;
        for (int at = 0; at < entries.size(); at++) {
            Entry entry = entries.get(at);
            merged.read(entry.fields, entry.time());
            Fields derived = endsTime(entries, at, timeGoesOn)
                    ? merged.derive(entry.fields, entry.time())
                    : plan.afterMerge().withoutResults(entry.fields);
            changed = changed || !derived.equals(entry.figured());
            entry.derived = derived == entry.fields ? null : derived;
        }
        merged.store();
        return changed;
    }

    /** The verdicts that stand if nothing more comes. */
    void conclude(Rulings rulings) {
        classifiers.forEach((counter, classifier) ->
                classifier.provisional((reading, verdict) -> rulings.accept(counter, reading, verdict)));
    }

    byte[] toBytes() {
        Encoder out = new Encoder();
        inputs.write(out);
        out.count(classifiers.size());
        for (Counter counter : Counter.inOrder(classifiers.keySet())) {
            counter.write(out);
            classifierOf(counter).write(out);
        }
        return out.toBytes();
    }
}
