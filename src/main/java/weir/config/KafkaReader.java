package weir.config;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.text.similarity.LevenshteinDistance;
import weir.config.yaml.Setting;
import weir.value.Wording;

/** Reads {@code kafka} and the variables that override it. No message from here shows a value. */
final class KafkaReader {
    private static final String PREFIX = "KAFKA_";
    private static final String SERVERS = "bootstrap.servers";
    private static final String GUARANTEE = "processing.guarantee";
    private static final String EXACTLY_ONCE = "exactly_once_v2";

    private static final String GUARANTEE_RULE =
            "must be " + EXACTLY_ONCE + ", which is the default: without transactions a crash tears weir's state";

    /** What Kubernetes sets for any service whose name starts with kafka, and what Kafka's scripts and images set. */
    private static final Pattern FOREIGN = Pattern.compile(".*_SERVICE_(HOST|PORT(_.*)?)|.*_PORT(_[0-9]+_.*)?|.*_OPTS"
            + "|KAFKA_(HOME|VERSION|DEBUG|CLUSTER_ID|LOG_DIRS?|LOG4J_.*|CFG_.*)");

    private final Map<String, String> overrides = new HashMap<>();
    private final Map<String, String> properties = new HashMap<>();
    private final Map<String, Setting> places = new HashMap<>();

    private KafkaReader() {}

    static Map<String, String> read(Setting kafka, Map<String, String> environment) {
        KafkaReader reader = new KafkaReader();
        environment.forEach(reader::variable);
        reader.flatten(kafka, "");
        Map<String, String> properties = reader.properties;
        properties.putAll(reader.overrides);
        properties.putIfAbsent(SERVERS, "localhost:9092");
        String id = properties.computeIfAbsent(
                ServiceSettings.APPLICATION_ID, name -> ServiceSettings.DEFAULT_APPLICATION_ID);
        if (!Topics.isFitForNames(id)) {
            reader.refuse(kafka, ServiceSettings.APPLICATION_ID, Topics.NAME_RULE);
        }
        if (!properties.getOrDefault(GUARANTEE, EXACTLY_ONCE).strip().equals(EXACTLY_ONCE)) {
            reader.refuse(kafka, GUARANTEE, GUARANTEE_RULE);
        }
        if ("".equals(properties.get(SERVERS))) {
            reader.places.getOrDefault(SERVERS, kafka).problem("it needs a value, such as localhost:9092");
        }
        return properties;
    }

    /** Names the variable that sets the property, if one does, and else points at its line. */
    private void refuse(Setting kafka, String name, String rule) {
        if (overrides.containsKey(name)) {
            kafka.problem(
                    "the variable " + PREFIX + name.toUpperCase(Locale.ROOT).replace('.', '_') + " " + rule);
        } else {
            places.getOrDefault(name, kafka).problem("it " + rule);
        }
    }

    private void variable(String variable, String value) {
        if (!variable.startsWith(PREFIX) || FOREIGN.matcher(variable).matches()) {
            return;
        }
        String name = variable.substring(PREFIX.length())
                .toLowerCase(Locale.ROOT)
                .replace("___", "-")
                .replace('_', '.')
                .replace("..", "_");
        // Compose and Helm pass an empty variable for one that is not set. Only this property gives "" a meaning.
        if (!value.isEmpty() || name.endsWith("ssl.endpoint.identification.algorithm")) {
            overrides.put(name, value);
        }
    }

    private void flatten(Setting map, String prefix) {
        for (Setting member : map.members()) {
            if (member.isBare()) {
                member.problem("inside { } a comma ends the value, and a colon needs a space after it;"
                        + " put a value that has a comma in quotes");
                continue;
            }
            String name = member.nameAs(last -> prefix + last);
            if (name != null && member.isMap()) {
                flatten(member, name + ".");
            } else if (name != null) {
                property(name, member.neededIf(!overrides.containsKey(name)));
            }
        }
    }

    private void property(String name, Setting setting) {
        Setting earlier = places.put(name, setting);
        if (earlier != null) {
            setting.problem("it is repeated; it is also on line " + earlier.line());
        }
        // Kafka ignores a name that it does not know, so a typo in one of these would leave its default.
        for (String vital : Sections.KAFKA.names()) {
            if (!name.equals(vital) && new LevenshteinDistance(2).apply(name.toLowerCase(Locale.ROOT), vital) >= 0) {
                setting.problem("Kafka has no such property; did you mean " + Wording.quote(vital) + "?");
            }
        }
        List<Setting> items = setting.isList() ? setting.items() : List.of(setting);
        List<String> values = items.stream().map(Setting::property).toList();
        if (!values.contains(null)) {
            properties.put(name, String.join(",", values));
        }
    }
}
