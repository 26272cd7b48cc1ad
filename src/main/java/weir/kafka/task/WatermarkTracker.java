package weir.kafka.task;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.kafka.input.EndOffsets;
import weir.kafka.input.InputProgress;
import weir.kafka.input.Positions;
import weir.kafka.repartition.IdlePromise;
import weir.kafka.repartition.Repartitioner;
import weir.kafka.repartition.UpstreamTask;
import weir.kafka.repartition.Watermark;
import weir.kafka.repartition.WatermarkSender;
import weir.kafka.store.TaskKeys;
import weir.store.Store;

/** Tells the other tasks of a pipeline how far this one has read its input, and hears the same from them. */
final class WatermarkTracker {
    private final int partition;
    private final InputProgress input;
    private final int tasks;
    private final Store store;
    private final Repartitioner others;
    private final WatermarkSender own = new WatermarkSender(this::send);
    private final WatermarkSender relayed = new WatermarkSender(this::send);

    /**
     * Every task of this pipeline, by partition. Where readings are relayed by a {@link KeyPinner}, each partition that does so
     * follows once more, for how far it has passed on what the others have sent it.
     */
    private final List<UpstreamTask> senders;

    /** For a roll-up, the task whose rows it reads. */
    private final @Nullable UpstreamTask below;

    /** That task, and then the senders. Their promises are stored, since an idle task does not repeat its own. */
    private final List<UpstreamTask> all;

    private byte @Nullable [] saved;

    WatermarkTracker(
            int partition,
            int tasks,
            int relays,
            boolean rollsUp,
            InputProgress input,
            Repartitioner others,
            Store store) {
        this.partition = partition;
        this.input = input;
        this.tasks = tasks;
        this.others = others;
        this.store = store;
        all = Stream.generate(UpstreamTask::new).limit(1L + tasks + relays).toList();
        below = rollsUp ? all.get(0) : null;
        senders = all.subList(1, all.size());
        saved = store.get(TaskKeys.IDLE_PROMISES);
        if (saved != null) {
            Decoder in = Decoder.versioned(saved);
            all.forEach(task -> task.promised(in.hasMore() ? in.optional(IdlePromise::read) : null));
        }
    }

    void heardFromPeer(Watermark watermark, String topic, long offset, long now) {
        if (watermark.sender() < senders.size() && watermark.sender() != partition) {
            senders.get(watermark.sender()).heard(watermark, input.appendedAfter(topic, offset), now);
        }
    }

    void heardFromBelow(Watermark watermark, String topic, long offset, long now) {
        Objects.requireNonNull(below).heard(watermark, input.appendedAfter(topic, offset), now);
    }

    /** Returns the time before which this task has read all of its own input, and tells the others what they need of that. */
    long advance(Positions positions, long now) {
        long read = input.readBefore(positions);
        List<EndOffsets.Snapshot> samples = input.reached();
        senders.forEach(sender -> follow(sender, samples, EndOffsets.Snapshot::digest));
        IdlePromise promise = samples.isEmpty() ? null : promiseAt(samples.get(0));
        long complete = read;
        if (below != null) {
            follow(below, samples, EndOffsets.Snapshot::digestBelow);
            read = below.readBefore();
            complete = below.completeBefore();
        }
        announce(own, new Watermark(partition, read, complete, now, promise));

        if (tasks + partition < senders.size()) {
            List<UpstreamTask> first = senders.subList(0, tasks);
            read = least(first, UpstreamTask::readBefore);
            complete = least(first, UpstreamTask::completeBefore);
            announce(relayed, new Watermark(tasks + partition, read, complete, now, promiseOf(first)));
        }
        return senders.get(partition).readBefore();
    }

    /** Takes the task to the last time at which its input was seen to be as in its promise. */
    private static void follow(
            UpstreamTask task, List<EndOffsets.Snapshot> samples, ToLongFunction<EndOffsets.Snapshot> ends) {
        IdlePromise promise = task.promise();
        for (int at = 0; promise != null && at < samples.size(); at++) {
            if (ends.applyAsLong(samples.get(at)) == promise.ends()) {
                long time = samples.get(at).time();
                task.reached(Math.min(time, promise.readUntil()), Math.min(time, promise.completeUntil()));
                return;
            }
        }
    }

    /** What this task can promise, having read up to that sample. */
    private @Nullable IdlePromise promiseAt(EndOffsets.Snapshot sample) {
        IdlePromise promise = sample.standsStill() ? IdlePromise.unlimited(sample.digest()) : null;
        if (promise == null || below == null) {
            return promise;
        }
        IdlePromise rows = below.promise();
        return rows == null || rows.ends() != sample.digestBelow()
                ? null
                : promise.limitedTo(rows.readUntil(), rows.completeUntil());
    }

    private void announce(WatermarkSender sender, Watermark watermark) {
        UpstreamTask self = senders.get(watermark.sender());
        self.reached(watermark.readBefore(), watermark.completeBefore());
        self.promised(watermark.promise());
        sender.offer(watermark);
    }

    private void send(Watermark watermark) {
        others.tellOthers(watermark.toBytes());
    }

    /** Another task may not have this one's last watermark. */
    void repeat() {
        own.repeat();
        relayed.repeat();
    }

    /** The least of all tasks' times. */
    long least(ToLongFunction<UpstreamTask> time) {
        return least(senders, time);
    }

    private static long least(List<UpstreamTask> some, ToLongFunction<UpstreamTask> time) {
        long least = Long.MAX_VALUE;
        for (UpstreamTask task : some) {
            least = Math.min(least, time.applyAsLong(task));
        }
        return least;
    }

    @Nullable
    IdlePromise ownPromise() {
        return senders.get(partition).promise();
    }

    /** What all tasks promise; null unless the input stands still, and all have read it. */
    @Nullable
    IdlePromise promise() {
        return promiseOf(senders);
    }

    private static @Nullable IdlePromise promiseOf(List<UpstreamTask> some) {
        IdlePromise common = some.get(0).promise();
        for (UpstreamTask task : some) {
            common = IdlePromise.both(common, task.promise());
        }
        return common;
    }

    void save() {
        byte[] current = null;
        if (all.stream().anyMatch(task -> task.promise() != null)) {
            Encoder out = Encoder.extended(128);
            all.forEach(task -> out.optional(task.promise(), IdlePromise::write));
            current = out.toBytes();
        }
        if (current == null && saved != null) {
            store.delete(TaskKeys.IDLE_PROMISES);
        } else if (current != null && !Arrays.equals(current, saved)) {
            store.put(TaskKeys.IDLE_PROMISES, current);
        }
        saved = current;
    }
}
