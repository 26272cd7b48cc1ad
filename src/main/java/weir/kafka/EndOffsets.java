package weir.kafka;

import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import weir.value.Times;

/** The ends of a pipeline's input partitions, as last seen by the thread that watches them. */
final class EndOffsets {
    /** @param time just before the ends were asked for */
    record Sample(long time, Map<TopicPartition, Long> ends) {}

    private volatile @Nullable Sample latest;

    void publish(Sample sample) {
        latest = sample;
    }

    @Nullable
    Sample latest() {
        return latest;
    }

    /** To be called on the task's thread as the task starts. */
    InputProgress progressOf(List<String> topics, int partition) {
        List<TopicPartition> inputs = topics.stream()
                .map(topic -> new TopicPartition(topic, partition))
                .toList();
        TrackedConsumer consumer = TrackedConsumer.ofThisThread();
        inputs.forEach(consumer::forgetDeliveries);
        return new InputProgress() {
            /** Kept until it is reached: under load the latest sample would stay ahead for ever. */
            private @Nullable Sample awaited;

            private long readBefore = -Times.NEVER;

            @Override
            public long readBefore(Positions positions) {
                for (Sample sample = awaited == null ? latest : awaited;
                        sample != null && sample.time > readBefore;
                        sample = latest) {
                    if (!hasReached(sample, positions)) {
                        awaited = sample;
                        break;
                    }
                    awaited = null;
                    readBefore = sample.time;
                }
                return readBefore;
            }

            @Override
            public long unread(Positions positions) {
                Sample sample = latest;
                long unread = 0;
                for (TopicPartition input : inputs) {
                    long end = sample == null ? 0 : sample.ends.getOrDefault(input, 0L);
                    long last = positions.of(input.topic()).offset();
                    unread += consumer.hasReached(input, last, end) ? 0 : end - last - 1;
                }
                return unread;
            }

            private boolean hasReached(Sample sample, Positions positions) {
                return inputs.stream()
                        .allMatch(input -> !sample.ends.containsKey(input)
                                || consumer.hasReached(
                                        input, positions.of(input.topic()).offset(), sample.ends.get(input)));
            }
        };
    }
}
