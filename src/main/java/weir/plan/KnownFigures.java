package weir.plan;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.aggregate.Accumulators;
import weir.aggregate.Call;
import weir.aggregate.Counter;
import weir.aggregate.Function;
import weir.fold.AggregationPlan;
import weir.fold.EarlierReadings;
import weir.fold.PreviousValues;
import weir.lineage.Definition;
import weir.lineage.Lineage;
import weir.lineage.Mismatches;
import weir.lineage.Provenance;
import weir.lineage.RowLineage;
import weir.merge.Latest;
import weir.merge.Merger;
import weir.message.InputSettings;
import weir.row.Row;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Path;
import weir.value.TreeBuilder;
import weir.value.Value;

/**
 * Decides which figures of one row are known, where other configs have taken in some of its readings or of those before
 * it. The rest are null. A figure is known again once all that it takes over from the past has been read anew or has
 * expired.
 */
public final class KnownFigures {
    private static final long NONE = Provenance.NO_READING;

    private final AggregationPlan plan;
    private final Lineage lineage;
    private final List<Path> groupings;
    private final List<InputSettings.KeyField> keyFields;
    private final Mismatches own;
    private final Mismatches earlier;
    private final @Nullable EarlierReadings timeline;
    private final long start;
    private final long spansSince;
    private final List<Path> unknownMerged = new ArrayList<>(0);
    private boolean edgesKnown = true;
    private boolean mergedAreNew = true;
    private Fields rowLineage;

    /**
     * @param own among the row's own readings
     * @param earlier among those before its start
     * @param spansSince the start of the earliest span that reaches into the row
     */
    public KnownFigures(
            Pipeline pipeline,
            Mismatches own,
            Mismatches earlier,
            @Nullable EarlierReadings timeline,
            long start,
            long spansSince) {
        this.spansSince = spansSince;
        plan = pipeline.plan();
        groupings = pipeline.behindGroupings();
        keyFields = pipeline.settings().input().key();
        this.own = own;
        this.earlier = earlier;
        this.timeline = timeline;
        this.start = start;
        lineage = plan.lineage();
        rowLineage = lineage.rows();
    }

    /** For a row that takes nothing from a timeline. */
    public KnownFigures(Pipeline pipeline, Mismatches own) {
        this(pipeline, own, Mismatches.NONE, null, NONE, Times.NEVER);
    }

    private boolean allAreKnown() {
        return own.isEmpty() && earlier.isEmpty();
    }

    /**
     * Whether it is known where the cycle begins and ends; if not, no figure is.
     *
     * @param since the earliest time at which the cycle before it may have begun, whose peak tells where that one ended
     */
    public boolean checkEdges(Counter counter, long since) {
        if (!allAreKnown()) {
            List<Definition> needs = lineage.needsOfCycles(counter);
            edgesKnown = !own.affect(needs) && earlier.until(needs) < since && knows(counter.increase());
        }
        if (!edgesKnown) {
            List.of(Row.RESET, Row.CYCLE_START, Row.CYCLE_END).forEach(name -> unknown(Path.of(name)));
        }
        return edgesKnown;
    }

    public void putAggregates(Accumulators accumulators, TreeBuilder row) {
        accumulators.putResults(row, this::shows, this::unknown);
    }

    public boolean shows(Call call) {
        return allAreKnown() || knows(call) || isGroupedBy(call);
    }

    /**
     * A roll-up's key is a value that was read, and stands as it is. Were it null, the row would drop out of its group, whose
     * sums would then be of some rows only.
     */
    private boolean isGroupedBy(Call call) {
        return call.function().keepsValues()
                && plan.aggregates().columns().stream()
                        .filter(column -> column.call().equals(call))
                        .anyMatch(column ->
                                groupings.stream().anyMatch(column.aggregate().output()::overlaps));
    }

    private boolean isGroupedBy(Path merged) {
        return groupings.stream().flatMap(key -> lineage.inputsOf(key).stream()).anyMatch(merged::overlaps);
    }

    private boolean knows(Call call) {
        List<Definition> needs = lineage.needs(call);
        // A cycle may begin among the readings of the window before.
        long until = earlier.until(needs);
        if (!edgesKnown || own.affect(needs) || until >= start) {
            return false;
        }
        if (call.wildcard()) {
            return true;
        }
        long inputsKnown = lineage.carriedInto(call).stream()
                .mapToLong(this::knownFrom)
                .max()
                .orElse(NONE);
        if (inputsKnown > start || (until != NONE && looksBackTo(call, until))) {
            return false;
        }
        return until == NONE
                || switch (call.function().feed()) {
                    case READINGS -> true;
                    case HELD_VALUES -> plan.spans() ? spansSince > until : knowsHeld(call, until, inputsKnown);
                    case VERDICTS ->
                        timeline != null && timeline.judgedUntil(Counter.of(call, call.input()), start) > until;
                };
    }

    /** Whether {@code prev} or {@code since} may bring a reading of that time, or an earlier one, into the figure. */
    private boolean looksBackTo(Call call, long time) {
        if (!plan.looksBack()) {
            return false;
        }
        PreviousValues previous =
                timeline == null ? new PreviousValues(plan, new byte[0]) : timeline.previousValuesAt(start);
        boolean outlastsReading = call.function().feed() != Function.Feed.READINGS;
        return Lineage.fieldsOf(call).stream()
                .anyMatch(field -> previous.originAt(start, field, outlastsReading) <= time);
    }

    /** Whether what the field holds at the start owes nothing to the readings up to that time, whose ends may have gone unnoticed. */
    private boolean knowsHeld(Call call, long until, long inputsKnown) {
        long reach = plan.holds().reach(call.input());
        return (Math.max(until, inputsKnown) + reach <= start
                        || (timeline != null && timeline.heldSince(call.input(), start) > until))
                && lineage.carriedInto(call).stream()
                        .allMatch(input -> start - until - reach >= plan.holds().reach(input)
                                || (timeline != null && timeline.inputSince(input, start) > until));
    }

    /** A time from which on the value of that input of {@code derive} is known. */
    private long knownFrom(Path input) {
        List<Definition> needs = lineage.needsOfInput(input);
        if (!earlier.affect(needs)) {
            return NONE;
        }
        long read = timeline == null ? NONE : timeline.inputSince(input, start);
        boolean hasDefault =
                plan.merger() != null && !plan.merger().defaultOf(input).isNull();
        long until = read == NONE ? earlier.unnoticedUntil(needs, hasDefault) : earlier.until(needs);
        long readAnew = read > until ? read : Times.NEVER;
        long expired = hasDefault ? Times.NEVER : until + plan.holds().reach(input);
        return until == NONE ? NONE : Math.min(readAnew, expired);
    }

    /** The merged fields at that time, without values that a reading may have replaced unnoticed. */
    public Fields merged(Merger merger, Latest latest, long time) {
        Fields shown = merger.shown(latest, time);
        if (allAreKnown()) {
            return shown;
        }
        for (Path field : merger.fieldsIn(shown)) {
            List<Definition> needs = lineage.needsOfMerged(field);
            Path place = field.inRow();
            boolean hasDefault =
                    !latest.wasSeen(place) && !merger.defaultOf(field).isNull();
            long until = latest.wasSeen(place) && !isGroupedBy(field)
                    ? Math.max(own.until(needs), earlier.until(needs))
                    : Math.max(own.unnoticedUntil(needs, hasDefault), earlier.unnoticedUntil(needs, hasDefault));
            if (until != NONE || !edgesKnown) {
                Value value = edgesKnown ? merger.readAfter(latest, place, until, time) : Value.NULL;
                mergedAreNew &= !value.isNull() && value.equals(place.in(shown));
                boolean mayLack = (value.isNull() || value instanceof Fields)
                        && until + plan.holds().reach(field) > time;
                if (mayLack || !value.equals(place.in(shown))) {
                    unknownMerged.add(field);
                    unknown(place);
                    shown = place.put(shown, value);
                }
            }
        }
        return shown;
    }

    /**
     * What {@link #merged} gave, with what is derived from it.
     *
     * @param record has the inputs that are not merged
     * @param time that of the row
     */
    public Fields withDerived(Merger merger, Fields merged, Fields record, Fields key, long time) {
        Fields all = plan.statefulDerive()
                .apply(
                        merged,
                        field -> {
                            Value value = AggregationPlan.mergedOrOwn(merger, field, merged, record);
                            return value.isNull() ? inKey(field, key) : value;
                        },
                        time);
        for (Path derived : unknownMerged.isEmpty() ? List.<Path>of() : lineage.derived()) {
            if (lineage.inputsOf(derived).stream().anyMatch(this::isUnknownMerged)) {
                unknown(derived);
                // Or coalesce would stand in for a value that there may have been.
                boolean lacksInput = lineage.inputsOf(derived).stream()
                        .anyMatch(input -> isUnknownMerged(input)
                                && input.inRow().in(merged).isNull());
                all = lacksInput ? derived.remove(all) : all;
            }
        }
        return all;
    }

    /** By its path in a record, or by its name. */
    private Value inKey(Path field, Fields key) {
        for (InputSettings.KeyField keyField : keyFields) {
            if (keyField.pattern() == null && keyField.path().equals(field)) {
                return key.get(keyField.name());
            }
        }
        return field.in(key);
    }

    /** After {@link #merged}: whether every field that other configs had a part in has been read since. */
    public boolean mergedAreNew() {
        return mergedAreNew;
    }

    private boolean isUnknownMerged(Path field) {
        return unknownMerged.stream().anyMatch(field::overlaps);
    }

    /** Whether {@code merge} lets a window have a row. Where its readings no longer tell, the row is not withdrawn. */
    public boolean hasRow(Merger merger, Fields merged, boolean triggered) {
        return (triggered || own.affect(lineage.needsOfTrigger()))
                && merger.isComplete(
                        merged,
                        field -> !edgesKnown || (isUnknownMerged(field) && own.affect(lineage.needsOfMerged(field))));
    }

    /** Notes which fields of a record that is a row of its own were made otherwise than this config makes them. */
    public KnownFigures ofRecord() {
        if (!allAreKnown()) {
            lineage.passedOn(own).forEach(this::unknown);
        }
        return this;
    }

    private void unknown(Path figure) {
        rowLineage = RowLineage.withUnknown(rowLineage, figure);
    }

    /** For roll-ups, once all figures have been asked for. */
    public Fields rowLineage() {
        return rowLineage;
    }
}
