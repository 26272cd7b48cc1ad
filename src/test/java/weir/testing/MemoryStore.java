package weir.testing;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.streams.KeyValue;
import weir.store.Store;

/** A store on the heap. It counts its traffic, so that tests can bound a cost without timing it. */
public final class MemoryStore implements Store {
    private final TreeMap<byte[], byte[]> entries = new TreeMap<>(Arrays::compareUnsigned);
    private long traffic;
    private long scans;
    private long lookups;
    private long writes;

    @Override
    public byte[] get(byte[] key) {
        lookups++;
        return moved(key, entries.get(key));
    }

    @Override
    public void put(byte[] key, byte[] value) {
        writes++;
        entries.put(key, moved(key, value));
    }

    @Override
    public void delete(byte[] key) {
        writes++;
        entries.remove(key);
        moved(key, null);
    }

    @Override
    public List<KeyValue> first(byte[] from, byte[] to, int limit) {
        scans++;
        moved(from, null);
        List<KeyValue> found = new ArrayList<>();
        // A stream would first count the whole range.
        Iterator<Map.Entry<byte[], byte[]>> range =
                entries.subMap(from, to).entrySet().iterator();
        while (found.size() < limit && range.hasNext()) {
            found.add(handOut(range.next()));
        }
        return found;
    }

    @Override
    public KeyValue last(byte[] from, byte[] to) {
        scans++;
        moved(from, null);
        Map.Entry<byte[], byte[]> last = entries.subMap(from, true, to, false).lastEntry();
        return last == null ? null : handOut(last);
    }

    private KeyValue handOut(Map.Entry<byte[], byte[]> entry) {
        return new KeyValue(entry.getKey(), moved(entry.getKey(), entry.getValue()));
    }

    private byte[] moved(byte[] key, byte[] value) {
        traffic += key.length + (value == null ? 0 : value.length);
        return value;
    }

    /** The bytes of all keys and values that were read or written so far. */
    public long traffic() {
        return traffic;
    }

    /** How many single keys were asked for so far. */
    public long lookups() {
        return lookups;
    }

    /** How many keys were put or deleted so far. */
    public long writes() {
        return writes;
    }

    /** How many ranges were asked for so far. */
    public long scans() {
        return scans;
    }

    /** The bytes that it holds now. */
    public long bytes() {
        return entries.entrySet().stream()
                .mapToLong(entry -> entry.getKey().length + entry.getValue().length)
                .sum();
    }

    public List<byte[]> keys() {
        return List.copyOf(entries.keySet());
    }
}
