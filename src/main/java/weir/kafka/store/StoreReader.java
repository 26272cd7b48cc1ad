package weir.kafka.store;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.ReadOnlyKeyValueStore;
import org.jspecify.annotations.Nullable;
import weir.codec.UnreadableState;
import weir.codec.ValuePart;
import weir.store.Store;

/** Reads what a {@link StreamsStore} wrote, from its own task or through an interactive query. */
record StoreReader(ReadOnlyKeyValueStore<Bytes, byte[]> store, Runnable beforeRead) {
    private static final Bytes HEARTBEAT = Bytes.wrap(TaskKeys.HEARTBEAT);
    private static final int MOST_TRIES = 10;

    private byte @Nullable [] read(Bytes key) {
        beforeRead.run();
        return store.get(key);
    }

    byte @Nullable [] get(byte[] key) {
        byte[] value = read(Bytes.wrap(key));
        return value == null ? null : whole(key, value);
    }

    List<Store.KeyValue> first(byte[] from, byte[] to, int limit) {
        beforeRead.run();
        return Arrays.compareUnsigned(from, to) >= 0
                ? List.of()
                : take(store.range(Bytes.wrap(from), Bytes.wrap(to)), to, limit);
    }

    Store.@Nullable KeyValue last(byte[] from, byte[] to) {
        beforeRead.run();
        List<Store.KeyValue> last = Arrays.compareUnsigned(from, to) >= 0
                ? List.of()
                : take(store.reverseRange(Bytes.wrap(from), Bytes.wrap(to)), to, 1);
        return last.isEmpty() ? null : last.get(0);
    }

    /** Streams' ranges hold their end, and ours do not. */
    private List<Store.KeyValue> take(KeyValueIterator<Bytes, byte[]> range, byte[] end, int limit) {
        List<Store.KeyValue> entries = new ArrayList<>();
        try (range) {
            while (entries.size() < limit && range.hasNext()) {
                KeyValue<Bytes, byte[]> next = range.next();
                if (!Arrays.equals(next.key.get(), end)) {
                    byte[] value = whole(next.key.get(), next.value);
                    if (value != null) {
                        entries.add(new Store.KeyValue(next.key.get(), value));
                    }
                }
            }
        }
        return entries;
    }

    /**
     * Null if the key has been deleted meanwhile. Each commit changes the heartbeat, so parts that were read between two
     * equal ones belong together.
     */
    private byte @Nullable [] whole(byte[] key, byte[] found) {
        if (!StreamsStore.isInParts(found)) {
            return found;
        }
        for (int tries = 0; tries < MOST_TRIES; tries++) {
            byte[] heartbeat = read(HEARTBEAT);
            byte[] value = read(Bytes.wrap(key));
            value = value != null && StreamsStore.isInParts(value) ? parts(key) : value;
            if (Arrays.equals(heartbeat, read(HEARTBEAT))) {
                return value;
            }
        }
        throw new UnreadableState("a large value changes faster than it can be read");
    }

    /** Stored parts do not say which is the last, so the first missing one ends the value. */
    private byte @Nullable [] parts(byte[] key) {
        return ValuePart.join(index -> {
            byte[] bytes = read(TaskKeys.part(key, index));
            return bytes == null ? new ValuePart(true, new byte[0]) : new ValuePart(false, bytes);
        });
    }
}
