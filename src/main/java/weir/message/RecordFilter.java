package weir.message;

import java.util.List;
import weir.filter.Filter;
import weir.message.InputSettings.KeyField;
import weir.value.Fields;
import weir.value.Path;

/** A pipeline's {@code filter}, which may also call a key field by the name that rows give it. */
final class RecordFilter {
    private final Filter filter;
    private final List<KeyField> renamed;

    RecordFilter(Filter filter, List<KeyField> key) {
        this.filter = filter;
        renamed = key.stream()
                .filter(field -> !field.path().equals(Path.of(field.name()))
                        && filter.fields().contains(Path.of(field.name())))
                .toList();
    }

    /** Whether the filter finds this field even if no record has it. */
    boolean takesFromKey(Path field) {
        return renamed.stream().anyMatch(key -> field.equals(Path.of(key.name())));
    }

    /** Whether a message's key, headers or topic rule it out, whatever it holds. */
    boolean rulesOut(Fields envelope) {
        return filter.conditions().stream()
                .anyMatch(condition -> condition.field().readsKafkaRecord() && !condition.holdsFor(envelope));
    }

    /** A field that the record has wins over a key field of its name. */
    boolean passes(Fields record) {
        Fields seen = record;
        for (int at = 0; at < renamed.size(); at++) {
            KeyField field = renamed.get(at);
            if (!record.has(field.name())) {
                seen = seen.with(
                        field.name(), KeyReader.picked(field, field.path().in(record)));
            }
        }
        return filter.passes(seen);
    }
}
