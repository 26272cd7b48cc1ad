package weir.expression;

import java.util.ArrayList;
import java.util.List;
import weir.value.Path;

/** One entry of {@code derive} or {@code compute}. It may read the entries before it. */
public record Derived(Path output, Expression expression) {
    /** Those that use {@code prev} or {@code since}, or build on one that does. */
    public static List<Derived> lookingBack(List<Derived> entries) {
        List<Derived> found = new ArrayList<>();
        for (Derived entry : entries) {
            if (!entry.expression.recalled().isEmpty()
                    || found.stream().anyMatch(earlier -> entry.reads(earlier.output))) {
                found.add(entry);
            }
        }
        return List.copyOf(found);
    }

    /** The others, which one record is enough for. */
    public static List<Derived> notLookingBack(List<Derived> entries) {
        List<Derived> lookingBack = lookingBack(entries);
        return entries.stream().filter(entry -> !lookingBack.contains(entry)).toList();
    }

    public boolean reads(Path field) {
        return expression.inputs().stream().anyMatch(field::overlaps);
    }
}
