package weir.config;

import java.util.Collection;
import java.util.stream.Collectors;
import weir.value.Wording;

/** Ends of sentences about a name that is not known. */
final class Hints {
    private static final int MOST_LISTED = 20;

    private Hints() {}

    static String nearestOrAll(String name, Collection<String> candidates) {
        String suggestion = Wording.suggestion(name, candidates);
        if (!suggestion.isEmpty() || candidates.isEmpty()) {
            return suggestion;
        }
        return "; the choices are " + candidates.stream().limit(MOST_LISTED).collect(Collectors.joining(", "))
                + (candidates.size() > MOST_LISTED ? " and more" : "");
    }
}
