package weir.message;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.value.Path;

/** How a message holds its records. {@code each} applies first. */
public record Shape(
        @Nullable Path each,
        @Nullable Pivot pivot,
        @Nullable Unpivot unpivot) {
    public static final Shape PLAIN = new Shape(null, null, null);

    /** The places in a message that it names. */
    public List<Path> paths() {
        List<Path> paths = new ArrayList<>();
        if (pivot != null) {
            paths.addAll(List.of(pivot.name(), pivot.value()));
        }
        if (unpivot != null) {
            paths.add(unpivot.path());
        }
        return paths;
    }

    public record Pivot(Path name, Path value) {}

    /** @param path {@link Path#ROOT} takes every field but the key and the time, as in a wide table */
    public record Unpivot(Path path, String name, String value) {}
}
