package weir.value;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Puts users' names and values into messages. */
public final class Wording {
    private static final int SHOWN = 80;

    private Wording() {}

    /** As JSON and cut short, so that a device's text can neither flood a log nor add a line to it. */
    public static String quote(Value value) {
        String json = JsonText.of(value);
        return json.length() <= SHOWN ? json : json.substring(0, json.offsetByCodePoints(0, SHOWN / 2)) + "...";
    }

    public static String quote(String text) {
        return quote(new Value.Text(text));
    }

    /** The start of a library's message, which may quote users' text. */
    public static String firstLine(String message) {
        String line = message.lines().findFirst().orElse("").replaceAll("[\\p{Cc}\\v]", " ");
        return line.length() <= 3 * SHOWN ? line : line.substring(0, 3 * SHOWN) + "...";
    }

    /** The candidate of which the name is most likely a typo. */
    public static Optional<String> nearest(String name, Collection<String> candidates) {
        String wanted = name.toLowerCase(Locale.ROOT);
        int least = Math.min(Math.max(2, name.length() / 2), 20) + 1;
        String nearest = null;
        for (String candidate : candidates) {
            int distance = new LevenshteinDistance(least - 1).apply(wanted, candidate.toLowerCase(Locale.ROOT));
            // Any two short names are a few edits apart, so something of the name must be left.
            if (distance >= 0 && distance < Math.max(name.length(), candidate.length())) {
                nearest = candidate;
                least = distance;
            }
            if (least == 0) {
                break;
            }
        }
        return Optional.ofNullable(nearest);
    }

    /** The end of a sentence about an unknown name: "; did you mean ...?", or nothing. */
    public static String suggestion(String name, Collection<String> candidates) {
        return nearest(name, candidates)
                .map(near -> "; did you mean " + quote(near) + "?")
                .orElse("");
    }
}
