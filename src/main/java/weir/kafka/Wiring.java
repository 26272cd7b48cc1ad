package weir.kafka;

import java.util.List;
import java.util.Map;
import org.apache.kafka.common.Uuid;

/**
 * How one pipeline sits in its cluster, as found at start.
 *
 * @param inputs the topics that it reads: the user's, or the rows of the pipeline that it rolls up
 * @param topicIds of those and of the routed topic, to tell one that was made anew from its namesake
 * @param seriesPartitions how many partitions hold series
 * @param tasks as many or, if an input topic has grown since, more; those beyond only route
 */
record Wiring(
        TopicNames names,
        List<String> inputs,
        Map<String, Uuid> topicIds,
        int seriesPartitions,
        int tasks,
        boolean feedsRollUps,
        String deadLetters,
        int deadLetterBytes,
        int rowBytes) {
    /** The routed topic's id, which a reset changes. */
    String origin() {
        return String.valueOf(topicIds.get(names.routed()));
    }
}
