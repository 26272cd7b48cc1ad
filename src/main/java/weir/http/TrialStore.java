package weir.http;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import weir.store.Store;

/** A store on the heap that ends its {@link Trial} at the limits. An engine that works for long cannot avoid it. */
final class TrialStore implements Store {
    private static final int ENTRY_OVERHEAD = 100;

    private final NavigableMap<byte[], Entry> entries = new TreeMap<>(Arrays::compareUnsigned);
    private final TrialLimits limits;

    TrialStore(TrialLimits limits) {
        this.limits = limits;
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        limits.spend(0);
        Entry entry = entries.get(key);
        return entry == null ? null : entry.value();
    }

    @Override
    public void put(byte[] key, byte[] value) {
        Entry entry = new Entry(key, value);
        limits.spend(size(entry) - size(entries.put(key, entry)));
    }

    @Override
    public void delete(byte[] key) {
        limits.spend(-size(entries.remove(key)));
    }

    @Override
    public List<Entry> first(byte[] from, byte[] to, int limit) {
        List<Entry> found = new ArrayList<>();
        for (Iterator<Entry> range = between(from, to).values().iterator(); found.size() < limit && range.hasNext(); ) {
            found.add(range.next());
        }
        return found;
    }

    @Override
    public @Nullable Entry last(byte[] from, byte[] to) {
        Map.Entry<byte[], Entry> last = between(from, to).lastEntry();
        return last == null ? null : last.getValue();
    }

    private NavigableMap<byte[], Entry> between(byte[] from, byte[] to) {
        limits.spend(0);
        return entries.subMap(from, true, Arrays.compareUnsigned(from, to) < 0 ? to : from, false);
    }

    private static long size(@Nullable Entry entry) {
        return entry == null ? 0 : ENTRY_OVERHEAD + entry.key().length + entry.value().length;
    }
}
