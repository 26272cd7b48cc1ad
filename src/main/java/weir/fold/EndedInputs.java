package weir.fold;

import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.message.NoReading;
import weir.value.Fields;
import weir.value.Path;

/** Follows which fields have no reading. What is derived from the old value of such a field does not hold. */
final class EndedInputs {
    private final AggregationPlan plan;

    /** Among the inputs of a {@code derive} after {@code merge}. */
    private final Set<Path> ended = new HashSet<>(0);

    EndedInputs(AggregationPlan plan) {
        this.plan = plan;
    }

    /** Takes the next record. Returns a test for the fields whose hold it ends, derived ones too; null if it ends none. */
    @Nullable
    Predicate<Path> read(Fields record) {
        NoReading said = NoReading.in(record);
        if (!said.isEmpty() && plan.merger() != null) {
            plan.statefulDerive().inputs().stream().filter(said::covers).forEach(ended::add);
        }
        if (!ended.isEmpty()) {
            ended.removeIf(input -> !input.in(record).isNull());
        }
        return said.isEmpty()
                ? null
                : field -> said.covers(field)
                        || plan.lineage().inputsOf(field).stream().anyMatch(said::covers);
    }

    /** Whether the field comes from one that has no reading. */
    boolean withholds(Path field) {
        return !ended.isEmpty() && !Collections.disjoint(ended, plan.lineage().inputsOf(field));
    }

    void write(Encoder out) {
        out.list(
                plan.statefulDerive().inputs().stream().filter(ended::contains).toList(),
                (input, same) -> out.path(input));
    }

    void read(Decoder in) {
        ended.addAll(in.list(Decoder::path));
    }
}
