package weir.kafka.admin;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.TopicConfig;
import weir.aggregate.Aggregates;
import weir.config.ServiceSettings;
import weir.kafka.TopicLayout;
import weir.kafka.TopicNames;
import weir.kafka.Waiting;
import weir.plan.PipelineSettings;
import weir.row.RowFitter;

/** Finds a pipeline's input topics, and creates the others that it needs. */
public record TopicProvisioner(ServiceSettings service, Cluster cluster) {
    /** @throws Waiting while an input topic is missing */
    public TopicLayout provision(PipelineSettings pipeline) {
        TopicNames names = TopicNames.of(service, pipeline);
        Map<String, TopicDescription> found = inputsOf(pipeline);
        int widest = Cluster.widest(found.values());
        StoredOrigin stored = new StoredOrigin(new StateCompatibility(service, cluster), names);
        if (found.values().stream().anyMatch(TopicProvisioner::lacksId)) {
            stored.dropIfTopicIsGone();
        }
        // It comes first: another instance may create it at this moment, and its partitions decide the others'.
        TopicDescription routed = Objects.requireNonNull(
                cluster.ensure(List.of(TopicSpec.routed(names, widest))).get(names.routed()));
        RequiredTopics required = RequiredTopics.of(
                service, pipeline, widest, cluster.describe(names.owned()).values());
        cluster.ensure(required.topics());
        required.tooNarrow().forEach(topic -> cluster.growTo(topic, required.tasks()));

        Map<String, Uuid> ids = new HashMap<>(Map.of(routed.name(), routed.topicId()));
        found.values().forEach(topic -> ids.put(topic.name(), topic.topicId()));
        String output = pipeline.output().topic();
        return new TopicLayout(
                names,
                Cluster.widthsOf(found.values()),
                ids,
                lacksId(routed) ? stored.get() : routed.topicId().toString(),
                required.seriesPartitions(),
                required.tasks(),
                required.feedsRollUps(),
                service.deadLetters(),
                largestMessage(service.deadLetters()),
                output == null ? RowFitter.DEFAULT_MESSAGE_BYTES : largestMessage(output));
    }

    private static boolean lacksId(TopicDescription topic) {
        return Uuid.ZERO_UUID.equals(topic.topicId());
    }

    private int largestMessage(String topic) {
        String limit = cluster.settings(List.of(topic), TopicConfig.MAX_MESSAGE_BYTES_CONFIG)
                .get(topic);
        return Math.min(Aggregates.LARGEST_ROW, Integer.parseInt(Objects.requireNonNull(limit)));
    }

    /** @throws Waiting while one is missing */
    public Map<String, TopicDescription> inputsOf(PipelineSettings pipeline) {
        String below = pipeline.input().pipeline();
        List<String> inputs = TopicNames.inputsOf(service, pipeline);
        Map<String, TopicDescription> found = cluster.describe(inputs);
        for (String input : inputs) {
            if (!found.containsKey(input)) {
                throw below == null ? Waiting.forTopic(input) : new Waiting("waiting for the pipeline " + below);
            }
        }
        return found;
    }
}
