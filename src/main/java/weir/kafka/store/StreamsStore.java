package weir.kafka.store;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.ValuePart;
import weir.store.Store;

/**
 * A Streams store as an engine's store. A value too large for one changelog record is kept in parts, since a record
 * that the broker refuses would abort its transaction again at every retry.
 */
public final class StreamsStore implements Store {
    public static final int PART_BYTES = 512 << 10;

    /** Stands where a value is in parts. No value is this short, as each starts with its format and has more. */
    private static final byte[] IN_PARTS = {0};

    private final KeyValueStore<Bytes, byte[]> store;
    private final StoreReader reader;
    private final Map<Bytes, Integer> partCounts = new HashMap<>();

    private long writes;

    public StreamsStore(KeyValueStore<Bytes, byte[]> store) {
        this.store = store;
        reader = new StoreReader(store, () -> {});
        for (KeyValue entry : reader.first(TaskKeys.PART_COUNTS, TaskKeys.AFTER_PART_COUNTS, Integer.MAX_VALUE)) {
            byte[] key = Arrays.copyOfRange(entry.key(), 1, entry.key().length);
            partCounts.put(Bytes.wrap(key), Decoder.versioned(entry.value()).integer());
        }
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        return reader.get(key);
    }

    @Override
    public void put(byte[] key, byte[] value) {
        int parts = value.length <= PART_BYTES
                ? 0
                : ValuePart.split(
                        value, PART_BYTES, (part, index) -> store.put(TaskKeys.part(key, index), part.bytes()));
        writes++;
        keepParts(key, parts);
        store.put(Bytes.wrap(key), parts == 0 ? value : IN_PARTS);
    }

    /** A put of null, unlike a delete, does not read the old value first. */
    @Override
    public void delete(byte[] key) {
        writes++;
        keepParts(key, 0);
        store.put(Bytes.wrap(key), null);
    }

    /** How many keys have been put or deleted. */
    public long writes() {
        return writes;
    }

    private void keepParts(byte[] key, int parts) {
        if (parts == 0 && partCounts.isEmpty()) {
            return;
        }
        Integer before = parts == 0 ? partCounts.remove(Bytes.wrap(key)) : partCounts.put(Bytes.wrap(key), parts);
        int had = before == null ? 0 : before;
        for (int part = parts; part < had; part++) {
            store.put(TaskKeys.part(key, part), null);
        }
        if (had != parts) {
            byte[] count = parts == 0 ? null : Encoder.versioned().count(parts).toBytes();
            store.put(TaskKeys.partCount(key), count);
        }
    }

    @Override
    public List<KeyValue> first(byte[] from, byte[] to, int limit) {
        return reader.first(from, to, limit);
    }

    @Override
    public @Nullable KeyValue last(byte[] from, byte[] to) {
        return reader.last(from, to);
    }

    static boolean isInParts(byte[] value) {
        return Arrays.equals(value, IN_PARTS);
    }
}
