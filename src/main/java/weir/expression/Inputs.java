package weir.expression;

import java.util.ArrayList;
import java.util.List;
import weir.value.Path;

/** The fields that an expression reads, and how it uses them. */
final class Inputs {
    private final List<Path> paths = new ArrayList<>();

    /** The slot of each use that is not known to need a number. */
    private final List<Integer> otherUses = new ArrayList<>();

    Term.Field use(Path path) {
        if (!paths.contains(path)) {
            paths.add(path);
        }
        otherUses.add(paths.indexOf(path));
        return new Term.Field(paths.indexOf(path));
    }

    void needsNumber(Term.Field use) {
        otherUses.remove(Integer.valueOf(use.slot()));
    }

    List<Path> all() {
        return List.copyOf(paths);
    }

    /** The fields that are only used as numbers. That excludes the {@code x} of {@code x == 'off' ? 0 : x * 2}. */
    List<Path> numeric() {
        return paths.stream()
                .filter(path -> !otherUses.contains(paths.indexOf(path)))
                .toList();
    }
}
