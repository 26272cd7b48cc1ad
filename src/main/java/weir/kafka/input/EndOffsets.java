package weir.kafka.input;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The ends of the partitions that a pipeline reads, as last seen by the thread that watches them. They are high
 * watermarks: records after a producer's open transaction have reached Kafka, though they cannot be read yet.
 */
public final class EndOffsets {
    private static final int SAMPLES_KEPT = 16;

    /**
     * @param time just before the ends were asked for
     * @param digest of the ends of its input, and of the inputs of all pipelines below it
     * @param digestBelow what the pipeline that it rolls up has as its digest at these ends
     * @param standsStill whether the sample before had the same digest
     */
    public record Snapshot(
            long time, Map<TopicPartition, Long> ends, long digest, long digestBelow, boolean standsStill) {}

    private volatile List<Snapshot> recent = List.of();

    public void publish(Snapshot sample) {
        recent = Stream.concat(Stream.of(sample), recent.stream())
                .limit(SAMPLES_KEPT)
                .toList();
    }

    /** The newest first. */
    List<Snapshot> recent() {
        return recent;
    }

    @Nullable
    Snapshot latest() {
        List<Snapshot> samples = recent;
        return samples.isEmpty() ? null : samples.get(0);
    }

    /** The latest time at which the record is known not to have been there yet. */
    OptionalLong appendedAfter(TopicPartition partition, long offset) {
        return recent.stream()
                .filter(sample -> sample.ends.getOrDefault(partition, Long.MAX_VALUE) <= offset)
                .mapToLong(Snapshot::time)
                .findFirst();
    }
}
