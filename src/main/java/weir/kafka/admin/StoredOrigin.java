package weir.kafka.admin;

import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;
import weir.config.ServiceSettings;
import weir.kafka.TopicNames;
import weir.kafka.Waiting;
import weir.value.Fields;

/**
 * Stands in for the routed topic's id where brokers give none: a random key in the settings topic, which a reset
 * deletes. Instances that start together each write one, and the first in the log counts for all.
 */
final class StoredOrigin {
    private final Cluster cluster;
    private final TopicNames names;
    private final StateCompatibility settings;
    private final String prefix;

    StoredOrigin(ServiceSettings service, Cluster cluster, TopicNames names) {
        this.cluster = cluster;
        this.names = names;
        settings = new StateCompatibility(service, cluster, cluster.clients());
        prefix = names.pipeline() + "/origin/";
    }

    /** For topics that were deleted by hand. The keys are read first, as one written since would be of a new topic. */
    void dropIfTopicIsGone() {
        Map<String, @Nullable Fields> gone = new LinkedHashMap<>();
        keys().forEach(key -> gone.put(key, null));
        if (cluster.describe(List.of(names.routed())).isEmpty()) {
            settings.write(gone);
        }
    }

    /** Once the routed topic exists. */
    String get() {
        Set<String> keys = keys();
        if (keys.isEmpty()) {
            settings.write(Map.of(prefix + Uuid.randomUuid(), Fields.EMPTY));
            keys = keys();
        }
        return keys.stream()
                .findFirst()
                .orElseThrow(() -> new Waiting("waiting for a transaction in the topic " + names.settings()));
    }

    private Set<String> keys() {
        Set<String> keys = new LinkedHashSet<>();
        try (CompactedTopic topic = new CompactedTopic(cluster.clients(), names.settings())) {
            topic.readToEnd((bytes, value) -> {
                String key = new String(bytes, StandardCharsets.UTF_8);
                if (value == null) {
                    keys.remove(key);
                } else if (key.startsWith(prefix)) {
                    keys.add(key);
                }
            });
        }
        return keys;
    }
}
