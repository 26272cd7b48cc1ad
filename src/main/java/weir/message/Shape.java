package weir.message;

import com.google.re2j.Pattern;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.value.Path;

/**
 * How a message holds its records. {@code each} and {@code members} apply first.
 *
 * @param each an array whose elements are the records
 * @param members an object whose members are, as {@code each} says by ending in a *
 */
public record Shape(
        @Nullable Path each,
        @Nullable Path members,
        @Nullable Pivot pivot,
        @Nullable Unpivot unpivot) {
    public static final Shape PLAIN = new Shape(null, null, null, null);

    boolean takesMembers() {
        return members != null;
    }

    /** The places in a message that it names. */
    public List<Path> paths() {
        List<Path> paths = new ArrayList<>();
        if (members != null) {
            paths.add(members);
        }
        if (pivot != null) {
            paths.addAll(List.of(pivot.name(), pivot.value()));
        }
        if (unpivot != null) {
            paths.add(unpivot.path());
        }
        return paths;
    }

    /** @param pattern picks the name from the text at that path */
    public record Pivot(Path name, Path value, @Nullable Pattern pattern) {}

    /** @param path {@link Path#ROOT} takes every field but the key and the time, as in a wide table */
    public record Unpivot(Path path, String name, String value) {}
}
