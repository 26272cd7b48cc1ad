package weir.fold;

import java.util.Map;
import java.util.function.Predicate;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.value.Path;
import weir.value.Value;

/** The {@link Fold}'s part for records without spans: it credits each value with the time for which it holds. */
final class HoldFold {
    private final AggregationPlan plan;

    /** The fields of {@code time_avg}, {@code integral} and {@code duration}. */
    private final HeldValues timed;

    /** The other fields that keep windows filled. Their values do not matter. */
    private final HeldValues filling;

    private final EndedInputs endedInputs;

    HoldFold(AggregationPlan plan) {
        this.plan = plan;
        timed = new HeldValues(plan.holds());
        filling = new HeldValues(plan.holds());
        endedInputs = new EndedInputs(plan);
    }

    /** @param from no time before this is credited */
    void add(Entry entry, long from, PartialAggregate into) {
        HeldValues.Listener credit = credit(from, into);
        long time = entry.time();
        if (entry.counts()) {
            timed.noteRecord(time, credit);
            filling.noteRecord(time, HeldValues.Listener.NONE);
        }
        Predicate<Path> isEnded = endedInputs.read(entry.fields);
        if (isEnded != null) {
            timed.end(isEnded, time, credit);
            filling.end(field -> !isMerged(field) && isEnded.test(field), time, HeldValues.Listener.NONE);
        }
        Map<Path, Value> values = plan.aggregates().heldValues(entry.figured());
        values.forEach((field, value) -> {
            if (!endedInputs.withholds(field)) {
                timed.put(field, value, time, credit);
            }
        });
        if (plan.fills()) {
            plan.forEachFilling(entry.fields, field -> {
                if (!values.containsKey(field) || isMerged(field)) {
                    filling.put(field, Value.Bool.TRUE, time, HeldValues.Listener.NONE);
                }
            });
        }
    }

    /** Rows go on showing a merged value that has ended. */
    private boolean isMerged(Path field) {
        return plan.merger() != null && plan.merger().merges(field);
    }

    /** After all entries before the end: credits what is still held. */
    void finish(long from, long until, PartialAggregate into) {
        timed.finish(until, credit(from, into));
        filling.finish(until, HeldValues.Listener.NONE);
    }

    private static HeldValues.Listener credit(long start, PartialAggregate into) {
        return (field, value, from, until) -> {
            long micros = until - Math.max(start, from);
            if (micros > 0) {
                into.figures().hold(field, value, micros);
            }
        };
    }

    boolean holdsAnyAt(long time) {
        return timed.holdsAnyAt(time) || filling.holdsAnyAt(time);
    }

    long heldSince(Path field) {
        return timed.last().timeOf(field);
    }

    long oldestOnChange() {
        return timed.oldestOnChange();
    }

    void writeValues(Encoder out) {
        timed.last().write(out);
    }

    void readValues(Decoder in) {
        timed.last().read(in);
    }

    /** What format 3 has added. */
    void writeRest(Encoder out) {
        timed.writeLastRecord(out);
        filling.writeLastRecord(out);
        filling.last().write(out);
        endedInputs.write(out);
    }

    void readRest(Decoder in) {
        timed.readLastRecord(in);
        filling.readLastRecord(in);
        filling.last().read(in);
        endedInputs.read(in);
    }
}
