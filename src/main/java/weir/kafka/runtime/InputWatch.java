package weir.kafka.runtime;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import weir.codec.Digest;
import weir.config.ServiceSettings;
import weir.kafka.TopicLayout;
import weir.kafka.TopicNames;
import weir.kafka.admin.EndSampler;
import weir.kafka.input.Activity;
import weir.kafka.input.EndOffsets;
import weir.kafka.metrics.PipelineMetrics;
import weir.plan.PipelineSettings;
import weir.time.Times;

/** Tells the tasks of one run of a pipeline where their input ends, and wakes them when that moves. For one thread. */
final class InputWatch {
    /** Every task tells every other of each sample that has moved, so a busy pipeline with many gets fewer samples. */
    private static final long PAUSE_FOR_EACH_TASK = 10 * Times.MILLISECOND;

    private final EndSampler sampler;
    private final TopicLayout layout;
    private final Activity activity;
    private final PipelineMetrics metrics;
    private final EndOffsets ends = new EndOffsets();

    /** What the pipelines below it read, from the bottom up, and then what it reads. */
    private final List<String> topics;

    private final List<TopicPartition> routed;
    private Map<TopicPartition, Long> lastEnds = Map.of();
    private long lastDigest;
    private long publishedAt;

    InputWatch(
            EndSampler sampler,
            ServiceSettings service,
            PipelineSettings pipeline,
            TopicLayout layout,
            Activity activity,
            PipelineMetrics metrics) {
        this.sampler = sampler;
        this.layout = layout;
        this.activity = activity;
        this.metrics = metrics;
        topics = service.chainTo(pipeline).stream()
                .flatMap(level -> TopicNames.inputsOf(service, level).stream().sorted())
                .toList();
        routed = IntStream.range(0, layout.seriesPartitions())
                .mapToObj(partition -> new TopicPartition(layout.names().routed(), partition))
                .toList();
    }

    EndOffsets ends() {
        return ends;
    }

    /** Waits for the next sample. Returns false if the input topics are no longer those that the run began with. */
    boolean follow() {
        EndSampler.InputEnds sample = sampler.next(topics, routed);
        if (!layout.inputs().stream().allMatch(topic -> isAsAtStart(topic, sample))) {
            return false;
        }
        boolean paused = Math.abs(sample.time() - publishedAt) < PAUSE_FOR_EACH_TASK * layout.tasks();
        if (!sample.ends().isEmpty() && (!paused || activity.isIdle())) {
            publish(sample);
        }
        return true;
    }

    private boolean isAsAtStart(String name, EndSampler.InputEnds sample) {
        TopicDescription topic = sample.topics().get(name);
        return topic != null
                && Objects.equals(
                        layout.inputWidths().get(name), topic.partitions().size())
                && topic.topicId().equals(layout.topicIds().get(name));
    }

    private void publish(EndSampler.InputEnds sample) {
        long digest = digestOf(topics, sample);
        long below = digestOf(topics.subList(0, topics.size() - layout.inputs().size()), sample);
        ends.publish(new EndOffsets.Snapshot(sample.time(), sample.ends(), digest, below, digest == lastDigest));
        metrics.inputSeen(digest, sample.time());
        lastDigest = digest;
        publishedAt = sample.time();
        if (!sample.ends().equals(lastEnds)) {
            lastEnds = sample.ends();
            activity.wake();
        }
    }

    private static long digestOf(List<String> names, EndSampler.InputEnds sample) {
        Digest digest = new Digest();
        for (String name : names) {
            TopicDescription topic = Objects.requireNonNull(sample.topics().get(name));
            Uuid id = topic.topicId();
            digest.add(name).add(id.getMostSignificantBits()).add(id.getLeastSignificantBits());
            for (int partition = 0; partition < topic.partitions().size(); partition++) {
                digest.add(sample.ends().getOrDefault(new TopicPartition(name, partition), -1L));
            }
        }
        return digest.value();
    }
}
