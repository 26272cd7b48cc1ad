package weir.fold;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import weir.expression.Derived;
import weir.expression.Expression;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Path;
import weir.value.Value;

/**
 * Entries of a pipeline's {@code derive}, in order, each seeing those before it. It works on slots: first one for each
 * field that it reads from a record, then one for each result.
 */
public final class Derivation {
    /** A hidden field with the key fields by their names, where the record has them elsewhere. */
    private static final String KEY = "\0series";

    private final List<Derived> entries;
    private final List<Path> inputs;

    /** For each input of each entry, the slot that it comes from. */
    private final int[][] sources;

    /** The same for the inputs of {@code prev} and {@code since} alone. */
    private final int[][] recalled;

    private final boolean[] looksBack;
    private final boolean anyLooksBack;

    public Derivation(List<Derived> entries) {
        this.entries = entries;
        inputs = fromRecords(Expression::inputs);
        sources = new int[entries.size()][];
        recalled = new int[entries.size()][];
        looksBack = new boolean[entries.size()];
        List<Derived> lookingBack = Derived.lookingBack(entries);
        anyLooksBack = !lookingBack.isEmpty();
        List<Path> known = new ArrayList<>(inputs);
        for (int at = 0; at < sources.length; at++) {
            Derived entry = entries.get(at);
            sources[at] = entry.expression().inputs().stream()
                    .mapToInt(known::lastIndexOf)
                    .toArray();
            recalled[at] = entry.expression().recalled().stream()
                    .mapToInt(known::lastIndexOf)
                    .toArray();
            looksBack[at] = lookingBack.contains(entry);
            known.add(entry.output());
        }
    }

    public boolean isEmpty() {
        return entries.isEmpty();
    }

    /** Whether it uses {@code prev} or {@code since}. */
    public boolean looksBack() {
        return anyLooksBack;
    }

    /** The fields of a record that it reads, as opposed to its own results. */
    public List<Path> inputs() {
        return inputs;
    }

    public List<Path> numericInputs() {
        return fromRecords(Expression::numericInputs);
    }

    private List<Path> fromRecords(Function<Expression, List<Path>> which) {
        Set<Path> read = new LinkedHashSet<>();
        Set<Path> results = new HashSet<>();
        for (Derived entry : entries) {
            which.apply(entry.expression()).stream()
                    .filter(input -> !results.contains(input))
                    .forEach(read::add);
            results.add(entry.output());
        }
        return List.copyOf(read);
    }

    public boolean writes(Path field) {
        return entries.stream().anyMatch(entry -> field.startsWith(entry.output()));
    }

    /** Lets formulas call those key fields by name. A field that the record has wins. */
    public static Fields withKey(Fields record, Fields key) {
        return record.with(KEY, key);
    }

    static Value inputIn(Fields record, Path field) {
        Value value = field.in(record);
        return value.isNull() && record.get(KEY) instanceof Fields key ? field.in(key) : value;
    }

    /** The record with its results. One that is absent takes a field of its name with it. */
    public Fields apply(Fields record, long time) {
        return apply(record, field -> inputIn(record, field), time);
    }

    /** Puts every result into the target. Those that look back are absent, since this knows no earlier record. */
    public Fields apply(Fields target, Function<Path, Value> inputValues, long time) {
        Value[] values = new Value[slots()];
        boolean[] fresh = new boolean[slots()];
        for (int at = 0; at < inputs.size(); at++) {
            values[at] = inputValues.apply(inputs.get(at));
            fresh[at] = true;
        }
        return apply(target, values, fresh, time, null);
    }

    /**
     * Puts into the target each result that has a fresh input.
     *
     * @param values of the inputs, with room after them for the results
     * @param fresh the same for whether each was read just now, and not merely held
     */
    Fields apply(Fields target, Value[] values, boolean[] fresh, long time, @Nullable PreviousValues previous) {
        Fields fields = target;
        for (int at = 0, slot = inputs.size(); at < sources.length; at++, slot++) {
            int[] from = sources[at];
            Value[] arguments = new Value[from.length];
            boolean isFresh = from.length == 0;
            for (int argument = 0; argument < from.length; argument++) {
                arguments[argument] = values[from[argument]];
                isFresh |= fresh[from[argument]];
            }
            Derived entry = entries.get(at);
            if (!looksBack[at]) {
                boolean needed = isFresh || at < sources.length - 1;
                values[slot] = needed ? entry.expression().evaluate(arguments, time) : Value.NULL;
            } else if (previous == null) {
                values[slot] = Value.NULL;
            } else if (isFresh) {
                values[slot] = entry.expression().evaluate(arguments, time, previous.pastOf(from, time));
            } else {
                // Worked out anew, v - prev(v) would compare the held v with itself.
                values[slot] = previous.valueBefore(slot, time);
            }
            fresh[slot] = isFresh;
            fields = isFresh && !values[slot].isNull()
                    ? entry.output().put(fields, values[slot])
                    : entry.output().remove(fields);
        }
        return fields;
    }

    /** The record without the fields that results replace. */
    public Fields withoutResults(Fields record) {
        Fields fields = record;
        for (Derived entry : entries) {
            fields = entry.output().remove(fields);
        }
        return fields;
    }

    /** Whether two records are the same, down to the digits of results that only sums see. */
    boolean agree(Fields one, Fields other) {
        for (int at = 0; at < entries.size(); at++) {
            Path output = entries.get(at).output();
            if (output.in(one) instanceof Num.Real first
                    && output.in(other) instanceof Num.Real second
                    && first.roundedOff() != second.roundedOff()) {
                return false;
            }
        }
        return one.equals(other);
    }

    int slots() {
        return inputs.size() + sources.length;
    }

    boolean isResult(int slot) {
        return slot >= inputs.size();
    }

    Path fieldOf(int slot) {
        return isResult(slot) ? entries.get(slot - inputs.size()).output() : inputs.get(slot);
    }

    /** Whether it is a result that builds on {@code prev} or {@code since}. */
    boolean looksBack(int slot) {
        return isResult(slot) && looksBack[slot - inputs.size()];
    }

    /** The slots that a result reads. */
    int[] sourcesOf(int result) {
        return sources[result - inputs.size()];
    }

    /** Those that it reads by {@code prev} or {@code since}. */
    int[] recalledBy(int result) {
        return recalled[result - inputs.size()];
    }
}
