package weir.fold;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.aggregate.Aggregates;
import weir.aggregate.Counter;
import weir.counter.CounterSettings;
import weir.counter.CycleSettings;
import weir.lineage.Lineage;
import weir.merge.Latest;
import weir.merge.Merger;
import weir.merge.OwnFields;
import weir.message.InputSettings;
import weir.value.Fields;
import weir.value.Path;
import weir.value.Value;

/**
 * How a pipeline folds readings into figures.
 *
 * @param afterMerge the {@code derive} of a pipeline that merges; that of any other is done before readings get here
 * @param hold how long a value without a span stays valid
 * @param values the places whose readings keep windows filled
 * @param cycleCounter the counter that cycles follow
 * @param unread the members of a record that serve only its key and time, and need not be kept
 */
public record AggregationPlan(
        Aggregates aggregates,
        @Nullable Merger merger,
        Derivation afterMerge,
        OwnFields ownFields,
        InputSettings.Duplicates duplicates,
        boolean spans,
        long hold,
        boolean fills,
        List<Path> values,
        @Nullable CycleSettings cycles,
        @Nullable Counter cycleCounter,
        List<String> unread,
        boolean hasCounters,
        boolean holdsValues,
        Map<Path, CounterSettings> counters,
        long forget,
        SpansCarry carriedSpans,
        Lineage lineage) {
    /** What a window's spans hand on to later windows. */
    public enum SpansCarry {
        /** There are none, or they are rows of one series that end with a window. */
        NOTHING,
        /** The parts that lie beyond its end. */
        OVERHANGS,
        /** Also which series below had rows, since the key combines several. */
        MEMBERS
    }

    public CounterSettings settingsOf(Counter counter) {
        return counters.isEmpty()
                ? CounterSettings.DEFAULT
                : counters.getOrDefault(counter.field(), CounterSettings.DEFAULT);
    }

    /** Whether a window may have a row just for its share of a step. */
    public boolean sharesSteps() {
        return hasCounters && cycles == null;
    }

    /** Whether rows depend on the counter's value at the edges of their windows, where it may not have been read. */
    boolean interpolates(Counter counter) {
        return aggregates.addsStepsOf(counter) && settingsOf(counter).spread();
    }

    /** Whether readings must be kept, because order matters or a later one can take an earlier one back. */
    public boolean needsTimeline() {
        return aggregates.needOrder() || cycles != null || !afterMerge.isEmpty() || deduplicates();
    }

    boolean deduplicates() {
        return spans || duplicates != InputSettings.Duplicates.KEEP;
    }

    /** Whether one of two records of a span takes another value's place. A roll-up expects that of the rows below it. */
    public boolean replacesValue(Fields one, Fields other) {
        return duplicates != InputSettings.Duplicates.DROP && !lineage.rollsUp() && ownFields.differ(one, other);
    }

    /** Whether readings add up to the same whatever came before them. */
    boolean foldsAlone() {
        return !hasCounters && (!holdsValues || spans);
    }

    /** Whether a window's row depends on earlier windows. */
    public boolean carries() {
        return carriesValues() || carriedSpans != SpansCarry.NOTHING;
    }

    /** The same, leaving aside what spans hand on. */
    public boolean carriesValues() {
        return merger != null || fills || hasCounters || holdsValues;
    }

    public boolean bringsValue(Fields record) {
        for (Path place : values) {
            if (Latest.bringsValue(place.depth() == 0 ? ownFields.of(record) : place.in(record))) {
                return true;
            }
        }
        return false;
    }

    /** The counters of which the record may have a reading. */
    List<Counter> countersOf(Fields record) {
        List<Counter> counters = aggregates.countersOf(record);
        if (cycleCounter == null || counters.contains(cycleCounter)) {
            return counters;
        }
        List<Counter> all = new ArrayList<>(counters);
        all.add(cycleCounter);
        return all;
    }

    public boolean readsCounter(Fields record) {
        return countersOf(record).stream().anyMatch(counter -> counter.valueIn(record) != null);
    }

    boolean followsCycles(Counter counter) {
        return cycles != null && cycles.field().equals(counter.field()) && !counter.isSigned();
    }

    /** The value that an expression sees for a field: the merged one, or else the record's own. */
    public static Value mergedOrOwn(Merger merger, Path field, Fields merged, Fields record) {
        if (!merger.merges(field)) {
            return field.in(record);
        }
        Value value = field.in(merged);
        return value.isNull() ? field.inRow().in(merged) : value;
    }
}
