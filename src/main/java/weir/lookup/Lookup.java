package weir.lookup;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.reference.TableSource;
import weir.value.Path;

/**
 * One entry of a pipeline's {@code lookup}.
 *
 * @param since null if rows are valid at all times
 */
public record Lookup(
        TableSource table,
        List<Matched> match,
        List<Added> add,
        @Nullable SinceColumn since) {
    /** A column that must equal a field of the record. */
    public record Matched(String column, Path field) {}

    /** A column that becomes the field of that name. */
    public record Added(String name, String column) {}

    public List<Path> inputs() {
        return match.stream().map(Matched::field).toList();
    }

    /** Whether the place is in one of the fields that it adds. */
    public boolean adds(Path place) {
        return place.depth() > 0 && add.stream().anyMatch(added -> added.name.equals(place.name(0)));
    }
}
