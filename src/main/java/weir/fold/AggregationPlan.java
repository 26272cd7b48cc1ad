package weir.fold;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.aggregate.Aggregates;
import weir.aggregate.Counter;
import weir.counter.CounterSettings;
import weir.counter.CycleSettings;
import weir.lineage.Lineage;
import weir.merge.Holds;
import weir.merge.Latest;
import weir.merge.Merger;
import weir.merge.OwnFields;
import weir.message.InputSettings;
import weir.time.CalendarDuration;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Path;
import weir.value.Value;
import weir.window.EpisodeSettings;

/**
 * How a pipeline folds readings into figures.
 *
 * @param statefulDerive the entries of {@code derive} that need earlier records: all after a merge, and else those that
 *     build on {@code prev} or {@code since}. The rest is done before readings get here
 * @param holds how long values without a span stay valid
 * @param values the places whose readings keep windows filled
 * @param cycleCounter the counter that cycles follow
 * @param unread the members of a record that serve only its key and time, and need not be kept
 * @param keepsMembers whether it is a roll-up whose key combines several series, all of which must have rows to give cover
 */
public record AggregationPlan(
        Aggregates aggregates,
        @Nullable Merger merger,
        Derivation statefulDerive,
        OwnFields ownFields,
        InputSettings.Duplicates duplicates,
        boolean spans,
        Holds holds,
        boolean fills,
        List<Path> values,
        @Nullable CycleSettings cycles,
        @Nullable Counter cycleCounter,
        List<String> unread,
        boolean hasCounters,
        boolean holdsValues,
        Map<Path, CounterSettings> counters,
        long forget,
        boolean keepsMembers,
        boolean slides,
        Lineage lineage,
        @Nullable EpisodeSettings episodes) {

    public CounterSettings settingsOf(Counter counter) {
        CounterSettings settings = counters.isEmpty()
                ? CounterSettings.DEFAULT
                : counters.getOrDefault(counter.field(), CounterSettings.DEFAULT);
        if (episodes == null || settings.tolerance() != null || !settings.spread() || holds.longest() == 0) {
            return settings;
        }
        long own = holds.at(counter.field()).length();
        CalendarDuration hold = CalendarDuration.of(own == Times.NEVER ? holds.longest() : own);
        return new CounterSettings(settings.maxRate(), settings.restarts(), true, hold);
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
        return aggregates.needOrder() || holdsValues || cycles != null || !statefulDerive.isEmpty() || deduplicates();
    }

    /** Whether a window is no more than the counts, sums and extremes of its own readings. */
    public boolean onlySummarises() {
        return aggregates.areSummaries() && !needsTimeline() && !carriesValues() && episodes == null;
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

    /** Whether later windows take a part of a span that crosses an edge. Other functions count it whole where it starts. */
    public boolean splitsSpans() {
        return holdsValues || hasCounters;
    }

    /** Whether a window's row depends on earlier windows. */
    public boolean carries() {
        return carriesValues() || keepsMembers || slides || episodes != null;
    }

    /** The same, leaving aside the members and the earlier panes of a sliding window. */
    public boolean carriesValues() {
        return merger != null || fills || hasCounters || holdsValues || looksBack();
    }

    /** Whether {@code derive} uses {@code prev} or {@code since}. */
    public boolean looksBack() {
        return statefulDerive.looksBack();
    }

    /** Whether the timeline follows each value until the next, or until it ends or runs out. It then also knows which windows are filled. */
    public boolean holdsUntilNext() {
        return (holdsValues || (episodes != null && episodes.silent() == null)) && !spans;
    }

    /** For how long the record keeps windows filled, where nothing can end its values. */
    long fillsFor(Fields record) {
        long[] longest = {0};
        if (holds.named().isEmpty()) {
            for (Path place : values) {
                if (Latest.bringsValue(valueAt(place, record))) {
                    return holds.at(place).length();
                }
            }
        } else {
            forEachFilling(
                    record,
                    field -> longest[0] = Math.max(longest[0], holds.at(field).length()));
        }
        return longest[0];
    }

    /** The fields that the pipeline reads and the record has a value for, as far as their hold has a limit. */
    void forEachFilling(Fields record, Consumer<Path> action) {
        for (int at = 0; at < values.size(); at++) {
            forEachFilling(values.get(at), valueAt(values.get(at), record), action);
        }
    }

    private void forEachFilling(Path place, Value value, Consumer<Path> action) {
        if (value instanceof Fields members) {
            for (int at = 0; at < members.size(); at++) {
                forEachFilling(place.then(members.name(at)), members.value(at), action);
            }
        } else if (!value.isNull() && holds.at(place).length() != Times.NEVER) {
            action.accept(place);
        }
    }

    private Value valueAt(Path place, Fields record) {
        return place.depth() == 0 ? ownFields.of(record) : place.in(record);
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
