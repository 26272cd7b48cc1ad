package weir.kafka.task;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.kafka.input.InputProgress;
import weir.kafka.input.Positions;
import weir.kafka.repartition.Repartitioner;
import weir.kafka.repartition.UpstreamTask;
import weir.kafka.repartition.Watermark;

/** Tells the other tasks of a pipeline how far this one has read its input, and hears the same from them. */
final class WatermarkTracker {
    private final int partition;
    private final InputProgress input;

    /** Every task of this pipeline, by partition. */
    private final UpstreamTask[] senders;

    /** For a roll-up, the task whose rows it reads. */
    private final @Nullable UpstreamTask below;

    WatermarkTracker(int partition, int tasks, boolean rollsUp, InputProgress input) {
        this.partition = partition;
        this.input = input;
        senders = Stream.generate(UpstreamTask::new).limit(tasks).toArray(UpstreamTask[]::new);
        below = rollsUp ? new UpstreamTask() : null;
    }

    void heardFromPeer(Watermark watermark, String topic, long offset, long now) {
        if (watermark.sender() < senders.length) {
            senders[watermark.sender()].heard(watermark, input.appendedAfter(topic, offset), now);
        }
    }

    void heardFromBelow(Watermark watermark, String topic, long offset, long now) {
        Objects.requireNonNull(below).heard(watermark, input.appendedAfter(topic, offset), now);
    }

    /** Returns the time before which this task has read all of its own input, and tells the others if that has risen. */
    long advance(Positions positions, Repartitioner others, long now) {
        long readBefore = below != null ? below.readBefore() : input.readBefore(positions);
        if (readBefore > senders[partition].readBefore()) {
            long complete = below != null ? below.completeBefore() : readBefore;
            senders[partition].reached(readBefore, complete);
            others.tellOthers(new Watermark(partition, readBefore, complete, now).toBytes());
        }
        return readBefore;
    }

    /** The least of all tasks' times. */
    long least(ToLongFunction<UpstreamTask> time) {
        return Arrays.stream(senders).mapToLong(time).min().orElseThrow();
    }
}
