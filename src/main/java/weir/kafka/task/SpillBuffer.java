package weir.kafka.task;

import java.util.Arrays;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.UnreadableState;
import weir.kafka.repartition.Destination;
import weir.kafka.store.TaskKeys;
import weir.message.Reading;
import weir.message.ReadingBatch;
import weir.store.Store;
import weir.time.Times;

/**
 * Readings that a task has read and its engine has yet to see. With very many series, nearly every reading would cost a
 * read and a write of the store. So a task that falls behind sorts them into buckets by their series, and works off a bucket
 * at a time: each series is then read and written once for all that it has waiting. A series keeps its order.
 */
final class SpillBuffer {
    /** Which bucket a series has is part of the stored format. */
    private static final int BUCKETS = 256;

    /** After this long, waiting readings go before new input. */
    private static final long LONGEST_WAIT = Times.MINUTE;

    private static final int LARGEST_BLOCK = 60 << 10;

    interface ReadingConsumer {
        /** @param inMessage how many readings its message has */
        void accept(Reading reading, int inMessage, byte[] parsedWith);
    }

    private static final class Bucket {
        @Nullable
        ReadingBatch open;

        /** The aggregate fingerprint of all readings in the open block. */
        byte[] parsedWith = {};

        /** Its stored blocks are numbered from {@code first} up to, but without, {@code next}. */
        long first;

        long next;
        long readings;

        /** The wall time and the watermark when its oldest reading came. */
        long since = -Times.NEVER;

        long watermark = -Times.NEVER;
    }

    private final Store store;
    private final LongSupplier heapBytes;
    private final Bucket[] buckets = new Bucket[BUCKETS];
    private long readings;
    private int blockBytes;
    private int turn;
    private boolean changed;

    /** @param heapBytes what the engine's state may take, of which it needs little while readings wait */
    SpillBuffer(Store store, LongSupplier heapBytes) {
        this.store = store;
        this.heapBytes = heapBytes;
        Arrays.setAll(buckets, at -> new Bucket());
        Decoder in = store.open(TaskKeys.BUCKETS);
        while (in != null && in.hasMore()) {
            Bucket bucket = buckets[in.below(BUCKETS)];
            bucket.first = in.count();
            bucket.next = bucket.first + in.count();
            bucket.readings = in.count();
            readings += bucket.readings;
        }
    }

    long readings() {
        return readings;
    }

    void add(Reading reading, int inMessage, byte[] parsedWith, long now, long watermark) {
        // The hash's low bits have chosen the partition.
        int number = (Destination.hashOf(reading.key()) >>> 23) % BUCKETS;
        Bucket bucket = buckets[number];
        if (readings++ == 0 || blockBytes == 0) {
            blockBytes = (int) Math.max(1024, Math.min(LARGEST_BLOCK, heapBytes.getAsLong() / 5 / BUCKETS));
        }
        if (bucket.readings++ == 0) {
            bucket.since = now;
            bucket.watermark = watermark;
        }
        if (!Arrays.equals(bucket.parsedWith, parsedWith)) {
            storeOpenBlock(number);
            bucket.parsedWith = parsedWith;
        }
        if (bucket.open == null) {
            bucket.open = new ReadingBatch(Encoder.extended(1024).bytes(parsedWith));
        }
        bucket.open.add(reading, inMessage);
        if (bucket.open.bytes() >= blockBytes) {
            storeOpenBlock(number);
        }
    }

    private void storeOpenBlock(int number) {
        Bucket bucket = buckets[number];
        if (bucket.open != null) {
            store.put(TaskKeys.block(number, bucket.next++), bucket.open.toBytes());
            bucket.open = null;
            changed = true;
        }
    }

    /** The given watermark, or the earlier one up to which no reading waits. */
    long watermark(long reached) {
        long watermark = reached;
        for (int at = 0; readings > 0 && at < BUCKETS; at++) {
            watermark = buckets[at].readings > 0 ? Math.min(watermark, buckets[at].watermark) : watermark;
        }
        return watermark;
    }

    boolean isOverdue(long now) {
        for (int at = 0; readings > 0 && at < BUCKETS; at++) {
            if (buckets[at].readings > 0 && buckets[at].since <= now - LONGEST_WAIT) {
                return true;
            }
        }
        return false;
    }

    /** Hands over the next block of the bucket whose turn it is, and returns whether that was its last. The buffer must not be empty. */
    boolean takeNext(ReadingConsumer taker) {
        while (buckets[turn].readings == 0) {
            turn = (turn + 1) % BUCKETS;
        }
        Bucket bucket = buckets[turn];
        Decoder in = Decoder.versioned(take(bucket));
        byte[] parsedWith = in.bytes();
        ReadingBatch.read(in, (reading, inMessage) -> {
            bucket.readings--;
            readings--;
            taker.accept(reading, inMessage, parsedWith);
        });
        boolean emptied = bucket.readings == 0;
        if (emptied) {
            turn = (turn + 1) % BUCKETS;
        }
        return emptied;
    }

    private byte[] take(Bucket bucket) {
        ReadingBatch open = bucket.open;
        if (bucket.first == bucket.next && open != null) {
            bucket.open = null;
            return open.toBytes();
        }
        byte[] key = TaskKeys.block(turn, bucket.first++);
        byte[] stored = store.get(key);
        if (stored == null) {
            throw new UnreadableState("some waiting readings are missing");
        }
        store.delete(key);
        changed = true;
        return stored;
    }

    void save() {
        for (int number = 0; readings > 0 && number < BUCKETS; number++) {
            storeOpenBlock(number);
        }
        if (changed && readings == 0) {
            store.delete(TaskKeys.BUCKETS);
        } else if (changed) {
            Encoder out = Encoder.versioned();
            for (int number = 0; number < BUCKETS; number++) {
                Bucket bucket = buckets[number];
                if (bucket.readings > 0) {
                    long blocks = bucket.next - bucket.first;
                    out.count(number).count(bucket.first).count(blocks).count(bucket.readings);
                }
            }
            store.put(TaskKeys.BUCKETS, out.toBytes());
        }
        changed = false;
    }
}
