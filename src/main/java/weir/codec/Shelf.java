package weir.codec;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A sorted map that lives in a store, under one prefix, with the items in use on the heap. Readings mostly arrive in
 * order, so it knows from which key on the heap has everything, and asks the store nothing about that end.
 */
public final class Shelf<K extends Comparable<K>, V extends Shelf.Item<K>> {
    private static final int MOST_ON_HEAP = 64;
    private static final int MOST_BUSY = 16;

    public abstract static class Item<K> {
        private boolean changed;
        private int storedBytes;

        public abstract K key();

        /** Whether its shelf already knows that it must be stored. */
        public final boolean isChanged() {
            return changed;
        }

        /** About how much heap it takes. */
        protected long weight() {
            return 400 + (long) storedBytes * Budget.HEAP_PER_STORED_BYTE;
        }
    }

    public interface Format<K, V> {
        void writeKey(K key, Encoder out);

        K readKey(Decoder in);

        void write(V item, Encoder out);

        V read(K key, Decoder in);

        Store store();

        Budget budget();
    }

    private final Format<K, V> format;
    private final byte[] prefix;
    private final TreeMap<K, V> heap = new TreeMap<>();
    private @Nullable K highestStored;
    private @Nullable K highestOffHeap;

    public Shelf(Format<K, V> format, byte[] prefix) {
        this.format = format;
        this.prefix = prefix;
    }

    public @Nullable V get(K key) {
        // Most that are asked for are the last, or new.
        V last = value(heap.lastEntry());
        int order = last == null ? 1 : key.compareTo(last.key());
        V item = order > 0 ? null : order == 0 ? last : heap.get(key);
        if (item != null || heapHasAllAbove(key, false)) {
            return item;
        }
        byte[] stored = format.store().get(storeKey(key));
        return stored == null ? null : load(key, stored);
    }

    /** The first item at or, if not inclusive, after the key. */
    public @Nullable V above(K key, boolean inclusive) {
        V near = value(inclusive ? heap.ceilingEntry(key) : heap.higherEntry(key));
        if (heapHasAllAbove(key, !inclusive) || (near != null && near.key().equals(key))) {
            return near;
        }
        byte[] from = inclusive ? storeKey(key) : Store.justAfter(storeKey(key));
        List<Store.Entry> found = format.store().first(from, near == null ? end() : storeKey(near.key()), 1);
        return found.isEmpty() ? near : load(found.get(0));
    }

    /** The last item at or, if not inclusive, before the key. */
    public @Nullable V below(K key, boolean inclusive) {
        V near = value(inclusive ? heap.floorEntry(key) : heap.lowerEntry(key));
        if (highestOffHeap == null || (near != null && (near.key().equals(key) || heapHasAllAbove(near.key(), true)))) {
            return near;
        }
        boolean reachesHeapEnd = (inclusive || heap.containsKey(key)) && heapHasAllAbove(key, true);
        byte[] to = inclusive ? Store.justAfter(storeKey(key)) : storeKey(key);
        Store.Entry found = format.store().last(near == null ? prefix : Store.justAfter(storeKey(near.key())), to);
        V item = found == null ? near : load(found);
        if (reachesHeapEnd) {
            highestOffHeap = item == null ? null : item.key();
        }
        return item;
    }

    private boolean heapHasAllAbove(K key, boolean strictly) {
        return highestOffHeap == null || key.compareTo(highestOffHeap) >= (strictly ? 0 : 1);
    }

    /** Adds an item, or notes that it has changed. */
    public void put(V item) {
        Item<K> state = item;
        if (!state.changed) {
            state.changed = true;
            if (heap.put(item.key(), item) == null) {
                format.budget().spend(2 * item.weight());
            }
        }
    }

    public void remove(K key) {
        heap.remove(key);
        if (highestStored != null && key.compareTo(highestStored) <= 0) {
            format.store().delete(storeKey(key));
        }
    }

    /** Keeps the heap bounded in a long walk. Items fetched before must be fetched again. */
    public boolean trim() {
        boolean full = heap.size() > MOST_ON_HEAP;
        if (full) {
            keepLast(MOST_ON_HEAP / 8, item -> false);
        }
        return full;
    }

    private void keepLast(int count, Predicate<V> busy) {
        while (heap.size() > count
                && (heap.size() > MOST_BUSY || !busy.test(heap.firstEntry().getValue()))) {
            V item = heap.pollFirstEntry().getValue();
            save(item);
            highestOffHeap = higher(highestOffHeap, item.key());
        }
    }

    /**
     * Stores every change, keeps the last few items on the heap, and writes what its owner must give to {@link #read}.
     *
     * @param busy which items are about to change again. Some more of those stay on the heap, and while they are few
     *     they travel with the owner and cost no write of their own
     */
    public void write(Encoder out, int kept, Predicate<V> busy) {
        keepLast(kept, busy);
        for (V item : heap.values()) {
            Item<K> state = item;
            if (state.changed && heap.size() <= kept && busy.test(item)) {
                int before = out.flag(true).size();
                format.writeKey(item.key(), out);
                format.write(item, out);
                state.storedBytes = out.size() - before;
            } else {
                save(item);
            }
        }
        out.flag(false).flag(highestStored != null);
        if (highestStored != null) {
            format.writeKey(highestStored, out);
        }
    }

    public void read(Decoder in) {
        while (in.flag()) {
            put(format.read(format.readKey(in), in));
        }
        highestStored = in.flag() ? format.readKey(in) : null;
        highestOffHeap = highestStored;
    }

    public long weight() {
        long weight = 0;
        for (V item : heap.values()) {
            weight += item.weight();
        }
        return weight;
    }

    private void save(V item) {
        Item<K> state = item;
        if (state.changed) {
            Encoder out = Encoder.versioned();
            format.write(item, out);
            format.store().put(storeKey(item.key()), out.toBytes());
            state.changed = false;
            state.storedBytes = out.size();
            highestStored = higher(highestStored, item.key());
        }
    }

    private V load(Store.Entry entry) {
        Decoder key = new Decoder(entry.key());
        key.raw(prefix.length);
        return load(format.readKey(key), entry.value());
    }

    private V load(K key, byte[] stored) {
        V item = format.read(key, Decoder.versioned(stored));
        Item<K> state = item;
        state.storedBytes = stored.length;
        heap.put(key, item);
        format.budget().spend(item.weight());
        return item;
    }

    private byte[] storeKey(K key) {
        Encoder out = new Encoder().raw(prefix);
        format.writeKey(key, out);
        return out.toBytes();
    }

    /** Prefixes end in a letter, so this never overflows. */
    private byte[] end() {
        byte[] end = prefix.clone();
        end[end.length - 1]++;
        return end;
    }

    private K higher(@Nullable K known, K key) {
        return known == null || key.compareTo(known) > 0 ? key : known;
    }

    private @Nullable V value(Map.@Nullable Entry<K, V> entry) {
        return entry == null ? null : entry.getValue();
    }
}
