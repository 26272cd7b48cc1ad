package weir.kafka;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.streams.StreamsConfig;
import weir.aggregate.Aggregates;
import weir.config.ServiceSettings;
import weir.pipeline.PipelineSettings;
import weir.row.RowFitter;
import weir.value.Times;

/** Finds a pipeline's input topics, and creates the others that it needs. */
final class Wirer {
    private static final String ROW_RETENTION = Long.toString(400 * Times.DAY / Times.MILLISECOND);

    private final ServiceSettings service;
    private final Cluster cluster;

    Wirer(ServiceSettings service, Cluster cluster) {
        this.service = service;
        this.cluster = cluster;
    }

    /** @throws Waiting while an input topic is missing */
    Wiring wire(PipelineSettings pipeline) {
        TopicNames names = new TopicNames(service.applicationId(), pipeline.name());
        Map<String, TopicDescription> found = inputsOf(pipeline);
        List<String> inputs = List.copyOf(found.keySet());
        int widest = widest(found.values());
        String output = pipeline.output().topic();
        List<String> published =
                output == null ? List.of(service.deadLetters()) : List.of(service.deadLetters(), output);
        List<NewTopic> needed = new ArrayList<>();
        published.forEach(topic -> needed.add(cluster.topic(topic, widest, Map.of())));
        needed.add(cluster.topic(names.routed(), widest, routedSettings()));
        TopicDescription routed = Objects.requireNonNull(cluster.ensure(needed).get(names.routed()));
        int seriesPartitions = routed.partitions().size();
        int tasks = Math.max(widest, seriesPartitions);
        Map<String, Integer> limits = cluster.messageLimits(published);
        int rowBytes = Math.min(Aggregates.LARGEST_ROW, limits.getOrDefault(output, RowFitter.DEFAULT_MESSAGE_BYTES));
        boolean feedsRollUps = service.pipelines().stream()
                .anyMatch(other -> pipeline.name().equals(other.input().pipeline()));
        if (feedsRollUps) {
            cluster.ensure(List.of(cluster.topic(names.rows(), seriesPartitions, rowsSettings())));
        }
        if (pipeline.archive() != null) {
            cluster.ensure(
                    List.of(cluster.topic(names.changelog(TopicNames.ARCHIVE_STORE), tasks, changelogSettings())));
        }
        growChangelogs(names, tasks);
        Map<String, Uuid> ids = new HashMap<>(Map.of(routed.name(), routed.topicId()));
        found.values().forEach(topic -> ids.put(topic.name(), topic.topicId()));
        int deadLetterBytes =
                Math.min(Aggregates.LARGEST_ROW, Objects.requireNonNull(limits.get(service.deadLetters())));
        return new Wiring(
                names,
                inputs,
                ids,
                seriesPartitions,
                tasks,
                feedsRollUps,
                service.deadLetters(),
                deadLetterBytes,
                rowBytes);
    }

    /** @throws Waiting while one is missing */
    Map<String, TopicDescription> inputsOf(PipelineSettings pipeline) {
        String below = pipeline.input().pipeline();
        List<String> inputs = TopicNames.inputsOf(service, pipeline);
        Map<String, TopicDescription> found = cluster.describe(inputs);
        for (String input : inputs) {
            if (!found.containsKey(input)) {
                throw new Waiting(
                        below == null
                                ? "waiting for the topic " + input + " to be created"
                                : "waiting for the pipeline " + below);
            }
        }
        return found;
    }

    static int widest(Collection<TopicDescription> topics) {
        return topics.stream()
                .mapToInt(topic -> topic.partitions().size())
                .max()
                .orElse(0);
    }

    /** When an input topic has grown, its new partitions get tasks that only route, and each task has a changelog. */
    private void growChangelogs(TopicNames names, int tasks) {
        cluster.describe(List.of(names.changelog(TopicNames.STATE_STORE), names.changelog(TopicNames.ARCHIVE_STORE)))
                .forEach((name, changelog) -> {
                    if (changelog.partitions().size() < tasks) {
                        cluster.growTo(name, tasks);
                    }
                });
    }

    /** Streams leaves changelogs to the group's leader, which in a rolling restart may not have the archive yet. */
    private Map<String, String> changelogSettings() {
        Map<String, String> settings = new HashMap<>();
        service.kafka().forEach((name, value) -> {
            if (name.startsWith(StreamsConfig.TOPIC_PREFIX)) {
                settings.put(name.substring(StreamsConfig.TOPIC_PREFIX.length()), value);
            }
        });
        settings.putAll(PipelineTopology.CHANGELOG);
        settings.put(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT);
        return settings;
    }

    /** Nothing expires by age; what has been read is deleted. */
    private static Map<String, String> routedSettings() {
        return Map.of(
                TopicConfig.CLEANUP_POLICY_CONFIG,
                TopicConfig.CLEANUP_POLICY_DELETE,
                TopicConfig.RETENTION_MS_CONFIG,
                "-1",
                TopicConfig.RETENTION_BYTES_CONFIG,
                "-1",
                TopicConfig.SEGMENT_BYTES_CONFIG,
                Integer.toString(64 << 20),
                TopicConfig.MAX_MESSAGE_BYTES_CONFIG,
                Integer.toString(RowFitter.DEFAULT_MESSAGE_BYTES));
    }

    private static Map<String, String> rowsSettings() {
        return Map.of(
                TopicConfig.CLEANUP_POLICY_CONFIG,
                "compact,delete",
                TopicConfig.RETENTION_MS_CONFIG,
                ROW_RETENTION,
                TopicConfig.RETENTION_BYTES_CONFIG,
                "-1",
                TopicConfig.SEGMENT_BYTES_CONFIG,
                Integer.toString(64 << 20),
                TopicConfig.MAX_MESSAGE_BYTES_CONFIG,
                Integer.toString(Aggregates.LARGEST_ROW));
    }
}
