package weir.store;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.kafka.streams.KeyValue;
import org.jspecify.annotations.Nullable;

/** A store over another that keeps its changes to itself. */
public final class OverlayStore implements Store {
    private final Store base;

    /** A null hides the base's value. */
    private final NavigableMap<byte[], byte @Nullable []> changes = new TreeMap<>(Arrays::compareUnsigned);

    public OverlayStore(Store base) {
        this.base = base;
    }

    public void discard() {
        changes.clear();
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        return changes.containsKey(key) ? changes.get(key) : base.get(key);
    }

    @Override
    public void put(byte[] key, byte[] value) {
        changes.put(key, value);
    }

    @Override
    public void delete(byte[] key) {
        changes.put(key, null);
    }

    @Override
    public List<KeyValue> first(byte[] from, byte[] to, int limit) {
        Map<byte[], byte @Nullable []> own = between(from, to);
        List<KeyValue> entries =
                new ArrayList<>(base.first(from, to, (int) Math.min(Integer.MAX_VALUE, (long) limit + own.size())));
        entries.removeIf(entry -> own.containsKey(entry.key()));
        entries.addAll(written(own));
        entries.sort(Comparator.comparing(KeyValue::key, Arrays::compareUnsigned));
        return entries.subList(0, Math.min(limit, entries.size()));
    }

    @Override
    public @Nullable KeyValue last(byte[] from, byte[] to) {
        List<KeyValue> own = written(between(from, to));
        KeyValue lastOwn = own.isEmpty() ? null : own.get(own.size() - 1);
        byte[] floor = lastOwn == null ? from : lastOwn.key();
        KeyValue last = base.last(floor, to);
        while (last != null && changes.containsKey(last.key())) {
            last = base.last(floor, last.key());
        }
        return last == null ? lastOwn : last;
    }

    private Map<byte[], byte @Nullable []> between(byte[] from, byte[] to) {
        return Arrays.compareUnsigned(from, to) >= 0 ? Map.of() : changes.subMap(from, to);
    }

    private static List<KeyValue> written(Map<byte[], byte @Nullable []> changes) {
        List<KeyValue> entries = new ArrayList<>();
        changes.forEach((key, value) -> {
            if (value != null) {
                entries.add(new KeyValue(key, value));
            }
        });
        return entries;
    }
}
