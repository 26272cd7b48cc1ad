package weir.fold;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import weir.expression.Derived;
import weir.expression.Expression;
import weir.value.Fields;
import weir.value.Path;
import weir.value.Value;

/** A pipeline's {@code derive}: its entries in order, each seeing those before it. */
public final class Derivation {
    private final List<Derived> entries;
    private final List<Path> inputs;

    public Derivation(List<Derived> entries) {
        this.entries = entries;
        inputs = fromRecords(Expression::inputs);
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
        return apply(record, field -> field.in(record), field -> true);
    }

    /**
     * Puts into the target each result that has a fresh input.
     *
     * @param fresh whether a field was read just now, and not merely held
     */
    public Fields apply(Fields target, Function<Path, Value> values, Predicate<Path> fresh) {
        Map<Path, Value> results = new HashMap<>(4);
        Set<Path> stale = new HashSet<>(4);
        Fields fields = target;
        for (Derived entry : entries) {
            Value result = entry.expression().evaluate(field -> {
                Value earlier = results.get(field);
                return earlier != null ? earlier : values.apply(field);
            });
            boolean isFresh = entry.expression().inputs().isEmpty();
            for (Path input : entry.expression().inputs()) {
                isFresh |= results.containsKey(input) ? !stale.contains(input) : fresh.test(input);
            }
            results.put(entry.output(), result);
            if (!isFresh) {
                stale.add(entry.output());
            }
            fields = isFresh && !result.isNull()
                    ? entry.output().put(fields, result)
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
