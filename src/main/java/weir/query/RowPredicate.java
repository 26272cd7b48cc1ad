package weir.query;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weir.filter.Ordering;
import weir.value.Fields;
import weir.value.Value;

/** One condition, as a scan applies it. Columns repeat their values, so it caches the result for the last one. */
final class RowPredicate {
    private final Criterion criterion;
    private final BitSet met;
    private final Map<String, Integer> expectedKeys = new HashMap<>();
    private @Nullable Value tested;
    private @Nullable Value noted;
    private boolean holds;

    /** @param met gets the index of each expected value that turns up */
    RowPredicate(Criterion criterion, BitSet met) {
        this.criterion = criterion;
        this.met = met;
        for (int at = 0; criterion.keyField() >= 0 && at < criterion.expected().size(); at++) {
            expectedKeys.put(criterion.expected().get(at).text(), at);
        }
    }

    /** A condition on a key field always passes, because the selector has already applied it. */
    boolean passes(Fields row) {
        if (criterion.keyField() >= 0) {
            return true;
        }
        Value value = criterion.condition().field().in(row);
        if (!value.equals(tested)) {
            tested = value;
            holds = criterion.condition().holdsFor(row);
        }
        return holds;
    }

    /** Records the expected values that this row of a guarded series matches. */
    void note(Fields key, Fields row) {
        boolean isKey = criterion.keyField() >= 0;
        Value value = isKey
                ? key.value(criterion.keyField())
                : criterion.condition().field().in(row);
        if (value.equals(noted)) {
            return;
        }
        noted = value;
        if (isKey) {
            met.set(Objects.requireNonNull(expectedKeys.get(value.text())));
            return;
        }
        for (int at = 0; at < criterion.expected().size(); at++) {
            if (Ordering.matches(value, criterion.expected().get(at))) {
                met.set(at);
            }
        }
    }
}
