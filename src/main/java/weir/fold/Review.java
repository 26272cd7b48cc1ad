package weir.fold;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import weir.aggregate.Counter;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.counter.Classifier;
import weir.counter.CounterRule;
import weir.counter.CounterSettings;
import weir.counter.CycleSettings;
import weir.fold.CounterReview.Findings;
import weir.lineage.Mismatches;
import weir.merge.Merger;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Path;
import weir.window.WindowSpec;

/**
 * The first pass over a timeline, which writes onto its entries: what is derived from merged or previous values, and then what it finds about
 * each reading of a counter. That may come many readings after the one that it is about.
 */
final class Review {
    private final AggregationPlan plan;
    private final WindowSpec spec;
    private final LastValues inputs = new LastValues();
    private final Map<Counter, CounterReview> counters = new HashMap<>(4);
    private final Map<Counter, Long> mismatchedUntil = new HashMap<>(0);
    private Mismatches mismatches = Mismatches.NONE;

    /** The stored {@link PreviousValues}. A config that has no use for them hands them on. */
    private byte[] previous = {};

    /** @param before what {@link #toBytes} gave; empty at the start of a series */
    Review(AggregationPlan plan, WindowSpec spec, byte[] before) {
        this.plan = plan;
        this.spec = spec;
        if (before.length > 0) {
            Decoder in = new Decoder(before);
            inputs.read(in);
            List<CounterReview> stored = in.list(this::readCounter);
            if (in.hasMore()) {
                stored.forEach(review -> review.readReadings(in));
            }
            previous = in.hasMore() ? in.bytes() : previous;
        }
    }

    private CounterReview readCounter(Decoder in) {
        Counter counter = plan.aggregates().readCounter(in);
        CounterReview review = new CounterReview(plan, spec, counter, Classifier.read(in, ruleOf(counter)));
        if (plan.aggregates().judges(counter) || plan.followsCycles(counter)) {
            counters.put(counter, review);
        }
        return review;
    }

    /**
     * Keeps it from building on readings that another config made otherwise. A counter then begins anew after them, since a step
     * from one formula's value to another's is no growth.
     *
     * @param checkpointTime that of the last reading before those that it will read
     */
    void leaveOut(Mismatches others, long checkpointTime, Findings findings) {
        mismatches = others;
        for (Counter counter : others.isEmpty() ? List.<Counter>of() : List.copyOf(counters.keySet())) {
            if (isMismatched(counter, checkpointTime)) {
                end(counter, findings, false);
            }
        }
    }

    /** @param atEnd false to leave the step from its last reading as an earlier config has found it */
    private void end(Counter counter, Findings findings, boolean atEnd) {
        CounterReview review = counters.remove(counter);
        if (review != null) {
            review.conclude(findings, atEnd);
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
        return counters.containsKey(counter);
    }

    long inputSince(Path field) {
        return inputs.timeOf(field);
    }

    PreviousValues previousValues() {
        return new PreviousValues(plan, previous);
    }

    private CounterRule ruleOf(Counter counter) {
        CycleSettings cycles = plan.followsCycles(counter) ? plan.cycles() : null;
        CounterSettings settings = plan.settingsOf(counter);
        return new CounterRule(
                counter.isSigned() ? null : counter.wrap().number(),
                cycles == null ? null : spec::cycleDeadline,
                cycles == null ? CycleSettings.DEFAULT_THRESHOLD : cycles.threshold(),
                settings.maxRate(),
                settings.restarts());
    }

    /**
     * Returns whether a derived value changed.
     *
     * @param timeGoesOn whether the next segment opens with the time on which this one ends
     */
    boolean read(List<Entry> entries, boolean timeGoesOn, Findings findings) {
        boolean changed = !plan.statefulDerive().isEmpty() && derive(entries, timeGoesOn);
        for (int at = 0; plan.hasCounters() && at < entries.size(); at++) {
            judge(entries.get(at), findings);
        }
        return changed;
    }

    private void judge(Entry entry, Findings findings) {
        List<Counter> read = plan.countersOf(entry.figured());
        for (int at = 0; at < read.size(); at++) {
            Counter counter = read.get(at);
            Num value = counter.valueIn(entry.figured());
            if (isMismatched(counter, entry.time())) {
                end(counter, findings, false);
            } else if (value != null) {
                reviewOf(counter, entry.time(), findings).read(entry, value, findings);
            }
        }
    }

    /** After a silence of more than {@code forget} it begins anew, as it would have if its key had been dropped. */
    private CounterReview reviewOf(Counter counter, long time, Findings findings) {
        CounterReview review = counters.get(counter);
        if (review == null || review.isSilentAt(time, plan.forget())) {
            end(counter, findings, true);
            review = new CounterReview(plan, spec, counter, new Classifier(ruleOf(counter)));
            counters.put(counter, review);
        }
        return review;
    }

    /** Entries that do not count add nothing to a row, so they cannot take the results. */
    private static boolean endsTime(List<Entry> entries, int at, boolean timeGoesOn) {
        if (!entries.get(at).counts()) {
            return false;
        }
        int next = at + 1;
        while (next < entries.size() && !entries.get(next).counts()) {
            next++;
        }
        long time = entries.get(at).time();
        return next < entries.size()
                ? entries.get(next).time() != time
                : !timeGoesOn || entries.get(next - 1).time() != time;
    }

    /** After a merge the last entry of each time gets the results. Without one, each entry gets its own. */
    private boolean derive(List<Entry> entries, boolean timeGoesOn) {
        Derivation derivation = plan.statefulDerive();
        Merger merger = plan.merger();
        MergedInputs merged = merger == null ? null : new MergedInputs(plan, merger, inputs, mismatches);
        PreviousValues past = plan.looksBack() ? previousValues() : null;
        boolean changed = false;
        for (int at = 0; at < entries.size(); at++) {
            Entry entry = entries.get(at);
            Fields derived;
            if (merged == null) {
                derived = past != null && entry.counts() ? past.derive(entry.fields, entry.time()) : entry.fields;
            } else {
                merged.read(entry.fields, entry.time());
                derived = endsTime(entries, at, timeGoesOn)
                        ? merged.derive(entry.fields, entry.time(), past)
                        : derivation.withoutResults(entry.fields);
            }
            changed = changed || !derivation.agree(derived, entry.figured());
            entry.derived = derived == entry.fields ? null : derived;
        }
        if (merged != null) {
            merged.store();
        }
        previous = past == null ? previous : past.toBytes();
        return changed;
    }

    /** See {@link CounterReview#conclude}. */
    void conclude(Findings findings, boolean atEnd) {
        counters.values().forEach(review -> review.conclude(findings, atEnd));
    }

    /** See {@link CounterReview#undecidedAfter}. */
    long undecidedAfter() {
        return counters.values().stream()
                .mapToLong(CounterReview::undecidedAfter)
                .min()
                .orElse(Times.NEVER);
    }

    /** The earliest time from which a step to a reading after that time is likely to run. */
    long stepsFrom(long time) {
        long earliest = Times.NEVER;
        for (CounterReview review : counters.values()) {
            earliest = review.isSilentAt(time, plan.forget()) ? earliest : Math.min(earliest, review.stepFrom());
        }
        return earliest;
    }

    byte[] toBytes() {
        Encoder out = new Encoder();
        inputs.write(out);
        List<Counter> ordered = Counter.inOrder(counters.keySet());
        out.count(ordered.size());
        for (Counter counter : ordered) {
            counter.write(out);
            Objects.requireNonNull(counters.get(counter)).writeClassifier(out);
        }
        ordered.forEach(counter -> Objects.requireNonNull(counters.get(counter)).writeReadings(out));
        return (previous.length == 0 ? out : out.bytes(previous)).toBytes();
    }
}
