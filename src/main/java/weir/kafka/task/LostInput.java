package weir.kafka.task;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import weir.backfill.Loss;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.kafka.input.Discontinuity;
import weir.kafka.input.Positions;
import weir.kafka.input.ReadingTimes;
import weir.kafka.repartition.Repartitioner;
import weir.kafka.repartition.Routed;
import weir.kafka.store.TaskKeys;
import weir.store.Store;
import weir.time.Times;

/** Reports the input that one task has lost: to people, and to every partition, since any series may have had a part in it. */
final class LostInput {
    private final Store store;
    private final Repartitioner repartitioner;
    private final DeadLetters deadLetters;
    private final Map<String, ReadingTimes> byTopic = new HashMap<>();
    private byte[] saved = {};

    LostInput(Store store, Repartitioner repartitioner, DeadLetters deadLetters, Set<String> topics, long now) {
        this.store = store;
        this.repartitioner = repartitioner;
        this.deadLetters = deadLetters;
        topics.forEach(topic -> byTopic.put(topic, new ReadingTimes(now)));
        for (Decoder in = store.open(TaskKeys.READING_TIMES); in != null && in.hasMore(); ) {
            byTopic.put(in.text(), ReadingTimes.read(in));
        }
    }

    /** The caller adds each reading of the topic to them. */
    ReadingTimes timesOf(String topic) {
        return Objects.requireNonNull(byTopic.get(topic), topic);
    }

    /**
     * Must come before the task sends a watermark beyond the loss.
     *
     * @param own takes each loss for the task's own partition, which must not wait for a trip through the topic
     */
    void report(List<Discontinuity> found, Positions positions, long now, Consumer<Loss> own) {
        announce(own);
        for (Discontinuity gap : found) {
            deadLetters.lost(gap);
            String topic = gap.partition().topic();
            timesOf(topic).lost(gap, positions.of(topic).stamp() * Times.MILLISECOND, now);
            announce(own);
        }
    }

    private void announce(Consumer<Loss> own) {
        for (ReadingTimes times : byTopic.values()) {
            Loss loss = times.takeUpdate();
            if (loss != null) {
                own.accept(loss);
                repartitioner.tellOthers(loss.write(Routed.LOSS.start()).toBytes());
            }
        }
    }

    void save() {
        Encoder out = Encoder.extended(256);
        byTopic.forEach((topic, times) -> times.write(out.text(topic)));
        byte[] current = out.toBytes();
        if (!Arrays.equals(current, saved)) {
            store.put(TaskKeys.READING_TIMES, current);
            saved = current;
        }
    }
}
