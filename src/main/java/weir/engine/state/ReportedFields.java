package weir.engine.state;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import weir.value.Fields;
import weir.value.Path;
import weir.value.Value;

/**
 * Finds the fields of which a record has readings, by which {@link RepeatedHour} tells a repeat.
 *
 * @param read the places that the pipeline reads
 * @param keyAndTime the places that every record has
 */
public record ReportedFields(List<Path> read, List<Path> keyAndTime) {
    /** A pipeline that only counts records sees no fields, so to it each record is a reading of the same thing. */
    Set<Path> in(Fields record) {
        if (keyAndTime.containsAll(read)) {
            return Set.of(Path.ROOT);
        }
        Set<Path> found = new HashSet<>();
        read.forEach(place -> collect(place, place.in(record), found));
        return found;
    }

    private void collect(Path place, Value value, Set<Path> found) {
        if (value.isNull() || keyAndTime.contains(place)) {
            return;
        }
        if (value instanceof Fields members) {
            for (int at = 0; at < members.size(); at++) {
                if (!Path.isEnvelope(members.name(at))) {
                    collect(place.then(members.name(at)), members.value(at), found);
                }
            }
        } else {
            found.add(place);
        }
    }
}
