package weir.message;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import weir.value.Fields;
import weir.value.Path;
import weir.value.UserError;
import weir.value.Value;

/**
 * The fields for which a record says that the sensor has no reading, which ends what they hold. A reading keeps them in a hidden
 * field, and so takes them through the repartition topic and into the timeline.
 */
public record NoReading(Set<Path> fields) {
    private static final NoReading NONE = new NoReading(Set.of());
    private static final String FIELDS = "\0ended";
    private static final String ALONE = "\0invalid";

    public static NoReading in(Fields record) {
        if (!(record.get(FIELDS) instanceof Value.Items paths)) {
            return NONE;
        }
        try {
            return new NoReading(paths.items().stream()
                    .map(path -> Path.parse(path.text()))
                    .collect(Collectors.toCollection(LinkedHashSet::new)));
        } catch (UserError e) {
            // The message itself had a member of that name.
            return NONE;
        }
    }

    /** Whether the record is there only to end holds. It is then no reading, and counts nowhere. */
    public static boolean isAllOf(Fields record) {
        // Every reading is asked several times, so it does not search: the mark is always the first member.
        return record.size() > 0 && ALONE.equals(record.name(0));
    }

    /** The fields at or within those places whose value says so, or that lie within such a value. */
    static NoReading find(Fields record, List<Path> places, Predicate<Value> saysSo) {
        Set<Path> found = new LinkedHashSet<>();
        for (Path place : places) {
            Path there = place;
            while (there.depth() > 0 && !there.isIn(record)) {
                there = there.parent();
            }
            Value value = there.in(record);
            if (there.equals(place)) {
                collect(place, value, saysSo, found);
            } else if (!(value instanceof Fields || value instanceof Value.Items) && saysSo.test(value)) {
                found.add(place);
            }
        }
        return new NoReading(found);
    }

    private static void collect(Path place, Value value, Predicate<Value> saysSo, Set<Path> found) {
        if (value instanceof Fields members) {
            for (int at = 0; at < members.size(); at++) {
                Value member = members.value(at);
                if (!Path.isEnvelope(members.name(at)) && (member instanceof Fields || saysSo.test(member))) {
                    collect(place.then(members.name(at)), member, saysSo, found);
                }
            }
        } else if (saysSo.test(value)) {
            found.add(place);
        }
    }

    public boolean isEmpty() {
        return fields.isEmpty();
    }

    public boolean covers(Path field) {
        return !isEmpty() && field.prefixes().anyMatch(fields::contains);
    }

    public NoReading with(Path field) {
        Set<Path> more = new LinkedHashSet<>(fields);
        more.add(field);
        return new NoReading(more);
    }

    public NoReading without(Predicate<Path> read) {
        return new NoReading(
                fields.stream().filter(read.negate()).collect(Collectors.toCollection(LinkedHashSet::new)));
    }

    /** In place of what the record has said so far. */
    public Fields putInto(Fields record) {
        return isEmpty()
                ? record.without(FIELDS)
                : record.with(FIELDS, Value.Items.of(List.copyOf(fields), field -> new Value.Text(field.toString())));
    }

    /** A record that says nothing else. */
    public Fields alone() {
        return putInto(Fields.EMPTY.with(ALONE, Value.Bool.TRUE));
    }
}
