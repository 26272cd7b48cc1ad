package weir.kafka.admin;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;
import weir.kafka.TopicNames;
import weir.kafka.Waiting;
import weir.value.Fields;

/**
 * Stands in for the routed topic's id where brokers give none: a random key in the settings topic, which a reset
 * deletes. Instances that start together each write one, and the first in the log counts for all.
 */
record StoredOrigin(StateCompatibility settings, TopicNames names) {
    /** For topics that were deleted by hand. The keys are read first, as one written since would be of a new topic. */
    void dropIfTopicIsGone() {
        Map<String, @Nullable Fields> gone = new LinkedHashMap<>();
        keys().forEach(key -> gone.put(key, null));
        if (settings.cluster().find(names.routed()).isEmpty()) {
            settings.write(gone);
        }
    }

    /** Once the routed topic exists. */
    String get() {
        List<String> keys = keys();
        if (keys.isEmpty()) {
            settings.write(Map.of(prefix() + Uuid.randomUuid(), Fields.EMPTY));
            keys = keys();
        }
        return keys.stream()
                .findFirst()
                .orElseThrow(() -> new Waiting("waiting for a transaction in the topic " + names.settings()));
    }

    private List<String> keys() {
        return settings.stored().keySet().stream()
                .filter(key -> key.startsWith(prefix()))
                .toList();
    }

    private String prefix() {
        return names.pipeline() + "/origin/";
    }
}
