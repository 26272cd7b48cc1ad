package weir.config;

import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import weir.value.Wording;

/** Ends a message about an unknown name with the nearest known one, or else with a list of them. */
final class Hints {
    private static final int MOST_LISTED = 20;

    private Hints() {}

    static String nearestOrAll(String name, Collection<?> known) {
        List<String> candidates = known.stream().map(Object::toString).toList();
        String suggestion = Wording.suggestion(name, candidates);
        if (!suggestion.isEmpty() || candidates.isEmpty()) {
            return suggestion;
        }
        return "; the choices are " + candidates.stream().limit(MOST_LISTED).collect(Collectors.joining(", "))
                + (candidates.size() > MOST_LISTED ? " and more" : "");
    }
}
