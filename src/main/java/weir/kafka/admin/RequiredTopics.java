package weir.kafka.admin;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.TopicDescription;
import weir.config.ServiceSettings;
import weir.kafka.TopicNames;
import weir.plan.PipelineSettings;

/**
 * The topics that a pipeline needs beside its inputs, given those that it has. {@code serve} creates them, and
 * {@code check --connect} tries to.
 *
 * <p>Streams runs as many tasks as its widest source has partitions, and each changelog must have just as many. When an
 * input gets wider, the changelogs grow. They cannot shrink, and the last tasks' state holds offsets and perhaps readings
 * yet to be routed. So when the inputs get narrower, an empty topic joins the sources and keeps those tasks running.
 *
 * @param topics all of them, whether they exist or not
 * @param tooNarrow those that exist with fewer partitions than there are tasks, and must have as many
 */
record RequiredTopics(
        int seriesPartitions, int tasks, boolean feedsRollUps, List<TopicSpec> topics, List<String> tooNarrow) {
    /**
     * @param widest how many partitions its widest input has
     * @param owned those of its own topics that exist
     */
    static RequiredTopics of(
            ServiceSettings service, PipelineSettings pipeline, int widest, Collection<TopicDescription> owned) {
        TopicNames names = TopicNames.of(service, pipeline);
        Map<String, Integer> existing = Cluster.widthsOf(owned);
        int seriesPartitions = existing.getOrDefault(names.routed(), widest);
        int sources = Math.max(widest, seriesPartitions);
        String state = names.changelog(TopicNames.STATE_STORE);
        String archive = names.changelog(TopicNames.ARCHIVE_STORE);
        List<String> perTask = List.of(names.padding(), state, archive);
        int tasks =
                perTask.stream().map(topic -> existing.getOrDefault(topic, 0)).reduce(sources, Math::max);
        boolean feedsRollUps = service.pipelines().stream()
                .anyMatch(other -> pipeline.name().equals(other.input().pipeline()));

        List<TopicSpec> topics = new ArrayList<>();
        topics.add(TopicSpec.plain(service.deadLetters(), widest));
        if (pipeline.output().topic() != null) {
            topics.add(TopicSpec.plain(pipeline.output().topic(), widest));
        }
        topics.add(TopicSpec.routed(names, seriesPartitions));
        topics.add(TopicSpec.changelog(state, tasks));
        if (pipeline.archive() != null) {
            topics.add(TopicSpec.changelog(archive, tasks));
        }
        if (feedsRollUps) {
            topics.add(TopicSpec.rows(names, seriesPartitions));
        }
        if (tasks > sources) {
            topics.add(TopicSpec.plain(names.padding(), tasks));
        }
        List<String> tooNarrow = perTask.stream()
                .filter(topic -> existing.getOrDefault(topic, tasks) < tasks)
                .toList();
        return new RequiredTopics(seriesPartitions, tasks, feedsRollUps, topics, tooNarrow);
    }
}
