package weir.kafka.repartition;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.ValuePart;
import weir.kafka.TopicLayout;
import weir.kafka.store.StreamsStore;
import weir.kafka.store.TaskKeys;
import weir.message.Reading;
import weir.message.ReadingBatch;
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
    private final byte[] fingerprint;
    private final @Nullable ReadingBatch[] batches;
    private boolean outboxStored;
    private boolean fingerprintStored;

    /** @param fingerprint the aggregate fingerprint of its config, which is the key of each batch */
    public Repartitioner(Forwarder forwarder, Store store, TopicLayout layout, int partition, byte[] fingerprint) {
        this.fingerprint = fingerprint;
        this.forwarder = forwarder;
        this.store = store;
        this.partition = partition;
        topic = layout.names().routed();
        batches = new ReadingBatch[layout.seriesPartitions()];
    }

    /** Sends the batches that the last commit before a restart left open. Must come before anything else. */
    public void resume() {
        Decoder open = store.open(TaskKeys.OUTBOX);
        if (open != null) {
            outboxStored = true;
            Decoder before = store.open(TaskKeys.OUTBOX_FINGERPRINT);
            byte[] parsedWith = before == null ? null : before.bytes();
            while (open.hasMore()) {
                send(open.below(batches.length), parsedWith, open.bytes());
            }
        }
    }

    public int partitionOf(SeriesKey series) {
        return Destination.hashOf(series) % batches.length;
    }

    /** @param readings how many its message has */
    public void add(int target, Reading reading, int readings) {
        ReadingBatch batch = batches[target];
        if (batch == null) {
            batch = new ReadingBatch(Routed.READINGS.start());
            batches[target] = batch;
        }
        batch.add(reading, readings);
        if (batch.bytes() >= BATCH_BYTES) {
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

    /** All that is told with one number goes to the same task. */
    public void tellOne(int number, byte[] message) {
        send(number % batches.length, null, message);
    }

    private void close(int target) {
        ReadingBatch batch = batches[target];
        if (batch != null) {
            batches[target] = null;
            send(target, fingerprint, batch.toBytes());
        }
    }

    private void send(int target, byte @Nullable [] key, byte[] message) {
        Destination destination = new Destination(topic, target, key);
        if (message.length <= StreamsStore.PART_BYTES) {
            forwarder.send(destination, message);
            return;
        }
        ValuePart.split(message, StreamsStore.PART_BYTES, (part, index) -> {
            Encoder fragment = Routed.FRAGMENT.start().count(partition).count(index);
            forwarder.send(destination, part.appendTo(fragment));
        });
    }

    /** Takes a fragment from another task, and returns the whole message with its last one. */
    public byte @Nullable [] assemble(Decoder fragment) {
        int sender = fragment.integer();
        int index = fragment.integer();
        ValuePart part = ValuePart.read(fragment);
        if (part.last()) {
            return ValuePart.join(at -> at == index ? part : takeStored(TaskKeys.fragment(sender, at)));
        }
        byte[] stored = Encoder.versioned().bytes(part.bytes()).toBytes();
        store.put(TaskKeys.fragment(sender, index), stored);
        return null;
    }

    private ValuePart takeStored(byte[] key) {
        byte[] bytes = Decoder.versioned(Objects.requireNonNull(store.get(key))).bytes();
        store.delete(key);
        return new ValuePart(false, bytes);
    }

    public void save() {
        Encoder open = Encoder.versioned();
        boolean any = false;
        for (int target = 0; target < batches.length; target++) {
            ReadingBatch batch = batches[target];
            if (batch != null) {
                open.count(target).bytes(batch.toBytes());
                any = true;
            }
        }
        if (any && !fingerprintStored) {
            fingerprintStored = true;
            byte[] stored = Encoder.versioned().bytes(fingerprint).toBytes();
            store.put(TaskKeys.OUTBOX_FINGERPRINT, stored);
        }
        if (any) {
            store.put(TaskKeys.OUTBOX, open.toBytes());
        } else if (outboxStored) {
            store.delete(TaskKeys.OUTBOX);
        }
        outboxStored = any;
    }
}
