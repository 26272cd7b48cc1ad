package weir.lineage;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weir.codec.Digest;
import weir.expression.Derived;
import weir.merge.Holds;
import weir.merge.Merger;
import weir.value.Path;

/** Follows each entry of {@code derive} back to the fields of a record. */
final class Formulas {
    /**
     * @param digest of its expression, of those that it builds on, and of how its inputs are held
     * @param inputs the fields of a record from which it comes
     */
    record Formula(Path output, int digest, Set<Path> inputs) {}

    final List<Formula> all = new ArrayList<>();
    private final @Nullable Merger merger;

    Formulas(List<Derived> derive, @Nullable Merger merger, Holds holds) {
        this.merger = merger;
        for (Derived entry : derive) {
            Digest digest = new Digest()
                    .add(entry.output().toString())
                    .add(entry.expression().toString())
                    .add(merger == null ? 0 : 1);
            Set<Path> inputs = new LinkedHashSet<>();
            for (Path input : entry.expression().inputs()) {
                writing(input).forEach(earlier -> digest.add(earlier.digest));
                inputs.addAll(inputsOf(input));
            }
            for (Path input : merger == null ? List.<Path>of() : carryOver(inputs)) {
                digest.add(input.toString())
                        .add(Objects.requireNonNull(merger).holds().at(input).reach())
                        .add(merger.defaultOf(input));
            }
            entry.expression()
                    .recalled()
                    .forEach(input -> digest.add(holds.at(input).reach()));
            if (merger != null && !entry.expression().recalled().isEmpty()) {
                digest.add(holds.at(entry.output()).reach());
            }
            all.add(new Formula(entry.output(), (int) digest.value(), inputs));
        }
    }

    private List<Formula> writing(Path field) {
        return all.stream().filter(formula -> formula.output.overlaps(field)).toList();
    }

    /** The fields of a record from which the field comes: itself, unless it is derived. */
    Set<Path> inputsOf(Path field) {
        Set<Path> inputs = new LinkedHashSet<>();
        if (all.stream().noneMatch(formula -> field.startsWith(formula.output))) {
            inputs.add(field);
        }
        writing(field).forEach(formula -> inputs.addAll(formula.inputs));
        return inputs;
    }

    /** The inputs of the field whose values may come from earlier records. */
    List<Path> carriedInto(Path field) {
        return writing(field).stream()
                .flatMap(formula -> carryOver(formula.inputs).stream())
                .distinct()
                .toList();
    }

    /** A formula is computed when one of its inputs is read, so an only input is never an old one. */
    private List<Path> carryOver(Set<Path> inputs) {
        return merger == null || inputs.size() < 2
                ? List.of()
                : inputs.stream().filter(merger::merges).toList();
    }
}
