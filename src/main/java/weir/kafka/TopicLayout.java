package weir.kafka;

import java.util.List;
import java.util.Map;
import org.apache.kafka.common.Uuid;

/**
 * One pipeline's topics and partitions, as found at start.
 *
 * @param inputWidths the partitions of each topic that it reads: the user's, or the rows of the pipeline that it rolls up
 * @param topicIds of those and of the routed topic, to tell a re-created topic from the old one
 * @param origin the same for all instances, and another after a reset or in another cluster
 * @param seriesPartitions how many partitions hold series
 * @param tasks as many or, if an input topic has ever been wider, more; those beyond only repartition
 */
public record TopicLayout(
        TopicNames names,
        Map<String, Integer> inputWidths,
        Map<String, Uuid> topicIds,
        String origin,
        int seriesPartitions,
        int tasks,
        boolean feedsRollUps,
        String deadLetters,
        int deadLetterBytes,
        int rowBytes) {
    public List<String> inputs() {
        return List.copyOf(inputWidths.keySet());
    }

    /** The topics of weir's own that the tasks read; see {@code RequiredTopics}. */
    public List<String> ownSources() {
        return tasks > inputWidths.values().stream().reduce(seriesPartitions, Math::max)
                ? List.of(names.routed(), names.padding())
                : List.of(names.routed());
    }
}
