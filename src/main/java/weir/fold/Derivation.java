package weir.fold;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import weir.expression.Derived;
import weir.expression.Expression;
import weir.value.Fields;
import weir.value.Path;
import weir.value.Value;

/** A pipeline's {@code derive}: its entries in order, each seeing those before it. */
public final class Derivation {
    private final List<Derived> entries;
    private final List<Path> inputs;

    /** For each input of each entry: its place among the inputs or, counting on from those, the entry that gives it. */
    private final int[][] sources;

    public Derivation(List<Derived> entries) {
        this.entries = entries;
        inputs = fromRecords(Expression::inputs);
        sources = new int[entries.size()][];
        List<Path> known = new ArrayList<>(inputs);
        for (int at = 0; at < sources.length; at++) {
            sources[at] = entries.get(at).expression().inputs().stream()
                    .mapToInt(known::lastIndexOf)
                    .toArray();
            known.add(entries.get(at).output());
        }
    }

    public boolean isEmpty() {
        return entries.isEmpty();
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

    /** The record with its results. One that is absent takes a field of its name with it. */
    public Fields apply(Fields record) {
        return apply(record, field -> field.in(record));
    }

    /** Puts every result into the target. */
    public Fields apply(Fields target, Function<Path, Value> inputValues) {
        Value[] values = new Value[slots()];
        boolean[] fresh = new boolean[slots()];
        for (int at = 0; at < inputs.size(); at++) {
            values[at] = inputValues.apply(inputs.get(at));
            fresh[at] = true;
        }
        return apply(target, values, fresh);
    }

    /** How many inputs and results it has. */
    int slots() {
        return inputs.size() + sources.length;
    }

    /**
     * Puts into the target each result that has a fresh input.
     *
     * @param values of the inputs, with room after them for the results
     * @param fresh the same for whether each was read just now, and not merely held
     */
    Fields apply(Fields target, Value[] values, boolean[] fresh) {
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
            boolean needed = isFresh || at < sources.length - 1;
            values[slot] = needed ? entry.expression().evaluate(arguments) : Value.NULL;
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
}
