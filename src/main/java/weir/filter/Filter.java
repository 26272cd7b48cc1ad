package weir.filter;

import java.util.List;
import weir.value.Fields;
import weir.value.Path;

/** Conditions that must all hold. */
public record Filter(List<Condition> conditions) {
    public static final Filter NONE = new Filter(List.of());

    public boolean passes(Fields record) {
        for (int at = 0; at < conditions.size(); at++) {
            if (!conditions.get(at).holdsFor(record)) {
                return false;
            }
        }
        return true;
    }

    public List<Path> fields() {
        return conditions.stream().map(Condition::field).toList();
    }
}
