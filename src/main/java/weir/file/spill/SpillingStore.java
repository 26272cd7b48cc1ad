package weir.file.spill;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import org.apache.kafka.streams.KeyValue;
import org.jspecify.annotations.Nullable;
import weir.store.Store;

/** A store that lasts for one run: on the heap while it is small, and then on disk. */
public final class SpillingStore implements Store, AutoCloseable {
    /** A node of the map and the headers of two arrays, rounded up. */
    private static final int ENTRY_OVERHEAD = 100;

    private final NavigableMap<byte[], byte[]> heap = new TreeMap<>(Arrays::compareUnsigned);
    private final long heapLimit;
    private final Path parent;
    private LongConsumer meter = change -> {};
    private long heapBytes;
    private @Nullable DiskStore disk;

    /** @param parent where its temporary folder goes */
    SpillingStore(long heapLimit, Path parent) {
        this.heapLimit = heapLimit;
        this.parent = parent;
    }

    /** @param shares among how many stores a tenth of the heap is divided */
    public static SpillingStore oneOf(int shares) {
        long limit = Math.min(Runtime.getRuntime().maxMemory() / 10, 512 << 20);
        return new SpillingStore(limit / shares, Path.of(System.getProperty("java.io.tmpdir")));
    }

    /**
     * A store that never spills.
     *
     * @param meter is told of every access, with the bytes that it added or freed, and may throw to stop the work
     */
    public static SpillingStore heapOnly(LongConsumer meter) {
        SpillingStore store = new SpillingStore(Long.MAX_VALUE, Path.of(""));
        store.meter = meter;
        return store;
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        account(0);
        return disk != null ? disk.get(key) : heap.get(key);
    }

    @Override
    public void put(byte[] key, byte[] value) {
        if (disk != null) {
            disk.put(key, value);
            return;
        }
        account(size(key, value) - size(key, heap.put(key, value)));
        if (heapBytes > heapLimit) {
            disk = DiskStore.within(parent);
            heap.forEach(disk::put);
            heap.clear();
        }
    }

    @Override
    public void delete(byte[] key) {
        if (disk != null) {
            disk.delete(key);
        } else {
            account(-size(key, heap.remove(key)));
        }
    }

    @Override
    public List<KeyValue> first(byte[] from, byte[] to, int limit) {
        account(0);
        if (Arrays.compareUnsigned(from, to) >= 0) {
            return List.of();
        }
        if (disk != null) {
            return disk.first(from, to, limit);
        }
        List<KeyValue> entries = new ArrayList<>();
        for (Map.Entry<byte[], byte[]> entry : heap.subMap(from, to).entrySet()) {
            if (entries.size() == limit) {
                break;
            }
            entries.add(new KeyValue(entry.getKey(), entry.getValue()));
        }
        return entries;
    }

    @Override
    public @Nullable KeyValue last(byte[] from, byte[] to) {
        account(0);
        if (Arrays.compareUnsigned(from, to) >= 0) {
            return null;
        }
        if (disk != null) {
            return disk.last(from, to);
        }
        Map.Entry<byte[], byte[]> last = heap.subMap(from, true, to, false).lastEntry();
        return last == null ? null : new KeyValue(last.getKey(), last.getValue());
    }

    private void account(long change) {
        heapBytes += change;
        meter.accept(change);
    }

    private static long size(byte[] key, byte @Nullable [] value) {
        return value == null ? 0 : ENTRY_OVERHEAD + key.length + value.length;
    }

    @Override
    public void close() {
        heap.clear();
        if (disk != null) {
            disk.close();
        }
    }
}
