package weir.config.yaml;

import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import weir.value.UserError;

/** All that is wrong with one file, gathered so that it can be reported at once. */
final class Problems {
    private static final int MOST = 200;

    /** A setting of a section, in one part of the file. */
    record Place(Object part, String section, String name) {}

    private record Problem(int line, String text, @Nullable Place missing) {}

    private final String file;
    private final Set<Problem> found = new LinkedHashSet<>();
    private final Set<Place> misplaced = new HashSet<>();

    Problems(String file) {
        this.file = file;
    }

    void add(int line, String text) {
        add(line, text, null);
    }

    /** @param missing the problem is left out if this setting is found in a wrong section, which is reported instead */
    void add(int line, String text, @Nullable Place missing) {
        found.add(new Problem(line, text, missing));
        if (found.size() > MOST) {
            throw new UserError(report() + "\n" + file + ": stopped after " + MOST + " problems");
        }
    }

    void misplaced(Place meant) {
        misplaced.add(meant);
    }

    boolean isMisplaced(Place place) {
        return misplaced.contains(place);
    }

    /** For a problem past which the file cannot be read. It replaces the other problems of its line, which it probably caused. */
    UserError fatal(int line, String text) {
        found.removeIf(problem -> problem.line() == line);
        add(line, text);
        return new UserError(report());
    }

    void throwIfAny() {
        if (!found.isEmpty()) {
            throw new UserError(report());
        }
    }

    private String report() {
        return found.stream()
                .filter(problem -> !misplaced.contains(problem.missing()))
                .sorted(Comparator.comparingInt(Problem::line))
                .map(problem ->
                        file + ":" + problem.line() + ": " + problem.text().replaceAll("[\\p{Cc}\\v]", " "))
                .distinct()
                .collect(Collectors.joining("\n"));
    }
}
