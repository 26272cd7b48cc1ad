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

    private final int tasks;

    /**
     * Every task of this pipeline, by partition. Where readings are relayed by a {@link KeyPinner}, each partition that does so
     * follows once more, for how far it has passed on what the others have sent it.
     */
    private final UpstreamTask[] senders;

    /** For a roll-up, the task whose rows it reads. */
    private final @Nullable UpstreamTask below;

    WatermarkTracker(int partition, int tasks, int relays, boolean rollsUp, InputProgress input) {
        this.partition = partition;
        this.input = input;
        this.tasks = tasks;
        senders = Stream.generate(UpstreamTask::new).limit(tasks + relays).toArray(UpstreamTask[]::new);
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
        announce(partition, readBefore, below != null ? below.completeBefore() : readBefore, others, now);
        if (tasks + partition < senders.length) {
            announce(
                    tasks + partition,
                    least(UpstreamTask::readBefore, tasks),
                    least(UpstreamTask::completeBefore, tasks),
                    others,
                    now);
        }
        return readBefore;
    }

    private void announce(int sender, long readBefore, long complete, Repartitioner others, long now) {
        if (readBefore > senders[sender].readBefore()) {
            senders[sender].reached(readBefore, complete);
            others.tellOthers(new Watermark(sender, readBefore, complete, now).toBytes());
        }
    }

    /** The least of all tasks' times. */
    long least(ToLongFunction<UpstreamTask> time) {
        return least(time, senders.length);
    }

    private long least(ToLongFunction<UpstreamTask> time, int count) {
        return Arrays.stream(senders, 0, count).mapToLong(time).min().orElseThrow();
    }
}
