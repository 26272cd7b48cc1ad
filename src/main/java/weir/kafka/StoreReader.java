package weir.kafka;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.ReadOnlyKeyValueStore;
import org.jspecify.annotations.Nullable;
import weir.codec.Store;

/** Reads what a {@link StreamsStore} wrote, from its own task or through an interactive query. */
final class StoreReader {
    private StoreReader() {}

    static byte @Nullable [] get(ReadOnlyKeyValueStore<Bytes, byte[]> store, byte[] key) {
        byte[] value = store.get(Bytes.wrap(key));
        return value == null ? null : whole(store, key, value);
    }

    static List<Store.Entry> first(ReadOnlyKeyValueStore<Bytes, byte[]> store, byte[] from, byte[] to, int limit) {
        return Arrays.compareUnsigned(from, to) >= 0
                ? List.of()
                : take(store, store.range(Bytes.wrap(from), Bytes.wrap(to)), to, limit);
    }

    static Store.@Nullable Entry last(ReadOnlyKeyValueStore<Bytes, byte[]> store, byte[] from, byte[] to) {
        List<Store.Entry> last = Arrays.compareUnsigned(from, to) >= 0
                ? List.of()
                : take(store, store.reverseRange(Bytes.wrap(from), Bytes.wrap(to)), to, 1);
        return last.isEmpty() ? null : last.get(0);
    }

    /** Streams' ranges hold their end, and ours do not. */
    private static List<Store.Entry> take(
            ReadOnlyKeyValueStore<Bytes, byte[]> store, KeyValueIterator<Bytes, byte[]> range, byte[] end, int limit) {
        List<Store.Entry> entries = new ArrayList<>();
        try (range) {
            while (entries.size() < limit && range.hasNext()) {
                KeyValue<Bytes, byte[]> next = range.next();
                if (!Arrays.equals(next.key.get(), end)) {
                    entries.add(new Store.Entry(next.key.get(), whole(store, next.key.get(), next.value)));
                }
            }
        }
        return entries;
    }

    private static byte[] whole(ReadOnlyKeyValueStore<Bytes, byte[]> store, byte[] key, byte[] value) {
        if (!StreamsStore.isInParts(value)) {
            return value;
        }
        ByteArrayOutputStream whole = new ByteArrayOutputStream();
        byte[] bytes;
        for (int part = 0; (bytes = store.get(TaskKeys.part(key, part))) != null; part++) {
            whole.writeBytes(bytes);
        }
        return whole.toByteArray();
    }
}
