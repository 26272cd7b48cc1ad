package weir.kafka.repartition;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.kafka.TopicLayout;
import weir.kafka.store.StreamsStore;
import weir.kafka.store.TaskKeys;
import weir.message.Reading;
import weir.store.Store;
import weir.value.SeriesKey;

/**
 * Passes readings to the partitions of their series, in batches. Nothing can be sent while a task commits, so batches
 * that are open then are committed with its state instead.
 */
public final class Repartitioner {
    private static final int BATCH_BYTES = 96 << 10;

    private final Forwarder forwarder;
    private final Store store;
    private final String topic;
    private final int partition;
    private final byte[] labels;
    private final @Nullable Encoder[] batches;
    private boolean stored;
    private boolean labelled;

    /** @param labels of its config, which go with its readings as their messages' key */
    public Repartitioner(Forwarder forwarder, Store store, TopicLayout layout, int partition, byte[] labels) {
        this.labels = labels;
        this.forwarder = forwarder;
        this.store = store;
        this.partition = partition;
        topic = layout.names().routed();
        batches = new Encoder[layout.seriesPartitions()];
    }

    /** Sends the batches that the last commit before a restart left open. Must come before anything else. */
    public void resume() {
        byte[] open = store.get(TaskKeys.OUTBOX);
        if (open != null) {
            stored = true;
            byte[] before = store.get(TaskKeys.OUTBOX_LABELS);
            byte[] parsedWith =
                    before == null ? null : Decoder.versioned(before).bytes();
            for (Decoder in = Decoder.versioned(open); in.hasMore(); ) {
                send(in.below(batches.length), parsedWith, in.bytes());
            }
        }
    }

    public int partitionOf(SeriesKey series) {
        return Destination.hashOf(series) % batches.length;
    }

    /** @param readings how many its message has */
    public void add(int target, Reading reading, int readings) {
        Encoder batch = batches[target];
        if (batch == null) {
            batch = Routed.READINGS.start();
            batches[target] = batch;
        }
        reading.write(batch);
        batch.count(readings);
        if (batch.size() >= BATCH_BYTES) {
            close(target);
        }
    }

    public void sendAll() {
        for (int target = 0; target < batches.length; target++) {
            close(target);
        }
    }

    /** The message follows all readings so far. */
    public void tellOthers(byte[] message) {
        sendAll();
        for (int target = 0; target < batches.length; target++) {
            if (target != partition) {
                send(target, null, message);
            }
        }
    }

    private void close(int target) {
        Encoder batch = batches[target];
        if (batch != null) {
            batches[target] = null;
            send(target, labels, batch.toBytes());
        }
    }

    private void send(int target, byte @Nullable [] key, byte[] message) {
        Destination address = new Destination(topic, target, key);
        if (message.length <= StreamsStore.PART_BYTES) {
            forwarder.send(address, message);
            return;
        }
        for (int index = 0, start = 0; start < message.length; index++, start += StreamsStore.PART_BYTES) {
            int end = Math.min(message.length, start + StreamsStore.PART_BYTES);
            Encoder fragment =
                    Routed.FRAGMENT.start().count(partition).count(index).flag(end == message.length);
            forwarder.send(
                    address,
                    fragment.bytes(Arrays.copyOfRange(message, start, end)).toBytes());
        }
    }

    /** Takes a fragment from another task's router, and returns the whole message with its last one. */
    public byte @Nullable [] assemble(Decoder fragment) {
        int sender = fragment.below(Integer.MAX_VALUE);
        int index = fragment.below(Integer.MAX_VALUE);
        if (!fragment.flag()) {
            store.put(
                    TaskKeys.fragment(sender, index),
                    Encoder.versioned().bytes(fragment.bytes()).toBytes());
            return null;
        }
        ByteArrayOutputStream whole = new ByteArrayOutputStream();
        for (int earlier = 0; earlier < index; earlier++) {
            byte[] key = TaskKeys.fragment(sender, earlier);
            whole.writeBytes(
                    Decoder.versioned(Objects.requireNonNull(store.get(key))).bytes());
            store.delete(key);
        }
        whole.writeBytes(fragment.bytes());
        return whole.toByteArray();
    }

    public void save() {
        Encoder open = Encoder.versioned();
        boolean any = false;
        for (int target = 0; target < batches.length; target++) {
            Encoder batch = batches[target];
            if (batch != null) {
                open.count(target).bytes(batch.toBytes());
                any = true;
            }
        }
        if (any && !labelled) {
            labelled = true;
            store.put(TaskKeys.OUTBOX_LABELS, Encoder.versioned().bytes(labels).toBytes());
        }
        if (any) {
            store.put(TaskKeys.OUTBOX, open.toBytes());
        } else if (stored) {
            store.delete(TaskKeys.OUTBOX);
        }
        stored = any;
    }
}
