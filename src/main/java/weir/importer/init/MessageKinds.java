package weir.importer.init;

import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import weir.importer.Yaml;
import weir.value.Value;

/**
 * The kinds of message in a sample whose Kafka keys are MQTT topics that end in the kind, as {@code tele/dryer/SENSOR}
 * does. Some kinds are never JSON, such as the "Online" under {@code tele/dryer/LWT}.
 */
final class MessageKinds {
    private static final Pattern KIND = Pattern.compile("/([A-Z]{3,}+\\d?)$");

    private final Set<String> readable = new TreeSet<>();
    private final Set<String> unreadable = new TreeSet<>();

    void add(Value key, boolean isReadable) {
        Matcher kind = KIND.matcher(key.text());
        (isReadable ? readable : unreadable).add(kind.find() ? kind.group(1) : "");
    }

    /** Whether the kind tells all unreadable messages from the others. */
    boolean explainsUnreadable() {
        boolean allHaveOne = !unreadable.contains("") && !readable.contains("");
        return allHaveOne && !unreadable.isEmpty() && Collections.disjoint(readable, unreadable);
    }

    /** Returns the condition that filters the unreadable kinds. */
    String write(Yaml yaml) {
        yaml.note("Messages whose Kafka key ends in " + String.join(" or ", unreadable)
                + " are no JSON objects. Only those that end in " + String.join(" or ", readable)
                + " pass the filter.");
        return "{field: $key, op: matches, value: " + Yaml.scalar(".*/(" + String.join("|", readable) + ")$") + "}";
    }
}
