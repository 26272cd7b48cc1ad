package weir.kafka.admin;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.streams.StreamsConfig;
import org.jspecify.annotations.Nullable;
import weir.kafka.Failures;
import weir.kafka.workarounds.ClientInternals;
import weir.value.Wording;

/** Checks a config's Kafka properties against the clients' own definitions, since a client ignores a name that it lacks. */
public final class PropertyCheck {
    /** @param certain false for a mere note, as on a name like none of Kafka's, which a plug-in may read */
    public record Finding(String property, String text, boolean certain) {}

    private static final Pattern CLIENT =
            Pattern.compile("^((main\\.|restore\\.|global\\.)?consumer|producer|admin)\\.");
    private static final Pattern FREE =
            Pattern.compile("(topic|client\\.tag|config\\.providers|metrics\\.context)\\..*");
    private static final Pattern PROVIDER = Pattern.compile("config\\.providers\\.[^.]+\\.class");
    private static final int MOST_TYPOS = 3;

    /** By name. Where several clients have a property, the first one's definition counts. */
    private static final Map<String, ConfigDef.ConfigKey> KNOWN = Stream.of(
                    StreamsConfig.configDef(),
                    AdminClientConfig.configDef(),
                    ProducerConfig.configDef(),
                    ConsumerConfig.configDef())
            .flatMap(client -> client.configKeys().values().stream())
            .collect(Collectors.toMap(key -> key.name, key -> key, (first, later) -> first, TreeMap::new));

    private PropertyCheck() {}

    /** No finding shows a secret. */
    public static List<Finding> of(Map<String, String> properties) {
        List<Finding> findings = new ArrayList<>();
        new TreeMap<>(properties).forEach((name, value) -> check(name, value).ifPresent(findings::add));
        return findings;
    }

    private static Optional<Finding> check(String property, String value) {
        String name = KNOWN.containsKey(property)
                ? property
                : CLIENT.matcher(property).replaceFirst("");
        ConfigDef.ConfigKey key = KNOWN.get(name);
        if (key != null) {
            // Kafka fills in what a config provider holds only as a client starts.
            return Optional.ofNullable(value.contains("${") ? null : refusal(key, value))
                    .map(text -> new Finding(property, text, true));
        }
        if (PROVIDER.matcher(name).matches()) {
            return Optional.ofNullable(missingClass(value)).map(text -> new Finding(property, text, true));
        }
        if (property.startsWith(StreamsConfig.TOPIC_PREFIX)
                && TopicSpec.ignores(property.substring(StreamsConfig.TOPIC_PREFIX.length()), value)) {
            return Optional.of(
                    new Finding(property, "weir ignores it, since it could lose records or have them refused", false));
        }
        if (FREE.matcher(name).matches()) {
            return Optional.empty();
        }
        String prefix = property.substring(0, property.length() - name.length());
        return Optional.of(Wording.nearest(name, KNOWN.keySet())
                .map(near -> new Finding(
                        property,
                        "Kafka has no such property; did you mean " + Wording.quote(prefix + near) + "?",
                        new LevenshteinDistance(MOST_TYPOS).apply(name, near) >= 0))
                .orElse(new Finding(property, "Kafka has no such property, so only a plug-in can use it", false)));
    }

    private static @Nullable String missingClass(String name) {
        try {
            Class.forName(name.strip(), true, Thread.currentThread().getContextClassLoader());
            return null;
        } catch (ClassNotFoundException | LinkageError e) {
            return "the class " + name + " cannot be loaded" + (e instanceof LinkageError ? " (" + e + ")" : "")
                    + "; put its jars into weir's plugins folder, or into the folder that WEIR_PLUGINS names";
        }
    }

    private static @Nullable String refusal(ConfigDef.ConfigKey key, String value) {
        if (key.type == ConfigDef.Type.CLASS) {
            return missingClass(value);
        }
        if (key.name.equals(SaslConfigs.SASL_JAAS_CONFIG) && !ClientInternals.isJaasLine(value)) {
            return Failures.JAAS_FORM;
        }
        try {
            Object parsed = ConfigDef.parseType(key.name, value, key.type);
            if (key.validator != null) {
                key.validator.ensureValid(key.name, parsed);
            }
            return null;
        } catch (ConfigException e) {
            return String.valueOf(e.getMessage()).lines().findFirst().orElseThrow();
        }
    }
}
