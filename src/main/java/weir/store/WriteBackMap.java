package weir.store;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;

/**
 * A sorted map that lives in a store, under one prefix, with the items in use on the heap. Readings mostly arrive in
 * order, so it knows from which key on the heap has everything, and asks the store nothing about that end. Elsewhere it
 * remembers which items a scan has shown to be neighbours.
 */
public final class WriteBackMap<K extends Comparable<K>, V extends WriteBackMap.Item<K>> {
    private static final int MOST_ON_HEAP = 64;
    private static final int MOST_BUSY = 16;

    public abstract static class Item<K> {
        /** Since it was last written, be that under its own key or with the map's owner. */
        private boolean changed;

        /** Whether it was last written with the owner. */
        private boolean withOwner;

        private int storedBytes;

        /** Whether the store is known to have nothing between the item before it on the heap and this one. */
        private boolean followsOn;

        public abstract K key();

        public abstract void write(Encoder out);

        /** Whether its map already knows that it must be stored. */
        public final boolean isChanged() {
            return changed;
        }

        /** About how much heap it takes. */
        protected long weight() {
            return 400 + (long) storedBytes * HeapBudget.HEAP_PER_STORED_BYTE;
        }
    }

    public interface Format<K, V> {
        void writeKey(K key, Encoder out);

        K readKey(Decoder in);

        Encoder newValue(int room);

        V read(K key, Decoder in);
    }

    private final Store store;
    private final HeapBudget budget;
    private final Format<K, V> format;
    private final byte[] prefix;
    /** In order of their keys. They are few, and most come and are asked for at the end. */
    private final List<V> heap = new ArrayList<>(2);

    private @Nullable K highestStored;
    private @Nullable K highestOffHeap;

    public WriteBackMap(Store store, HeapBudget budget, byte[] prefix, Format<K, V> format) {
        this.store = store;
        this.budget = budget;
        this.format = format;
        this.prefix = prefix;
    }

    public @Nullable V get(K key) {
        int at = search(key);
        V item = at < 0 ? null : heap.get(at);
        if (item != null || heapHasAllAbove(key, false) || followsOn(itemAt(~at))) {
            return item;
        }
        byte[] stored = store.get(storeKey(key));
        return stored == null ? null : load(key, stored);
    }

    /** The first item at or, if not inclusive, after the key. */
    public @Nullable V above(K key, boolean inclusive) {
        int at = search(key);
        V near = itemAt(at < 0 ? ~at : inclusive ? at : at + 1);
        if (heapHasAllAbove(key, !inclusive)
                || followsOn(near)
                || (near != null && near.key().equals(key))) {
            return near;
        }
        byte[] from = inclusive ? storeKey(key) : Store.justAfter(storeKey(key));
        List<Store.KeyValue> found = store.first(from, near == null ? end() : storeKey(near.key()), 1);
        V item = found.isEmpty() ? near : load(found.get(0));
        if (at >= 0 && item != null) {
            setFollowsOn(item, true);
        } else if (at >= 0) {
            highestOffHeap = key;
        }
        return item;
    }

    /** The last item at or, if not inclusive, before the key. */
    public @Nullable V below(K key, boolean inclusive) {
        int at = search(key);
        V near = itemAt(at < 0 ? ~at - 1 : inclusive ? at : at - 1);
        V next = itemAt(at < 0 ? ~at : at);
        if (highestOffHeap == null
                || followsOn(next)
                || (near != null && (near.key().equals(key) || heapHasAllAbove(near.key(), true)))) {
            return near;
        }
        boolean reachesHeapEnd = (inclusive || at >= 0) && heapHasAllAbove(key, true);
        byte[] to = inclusive ? Store.justAfter(storeKey(key)) : storeKey(key);
        Store.KeyValue found = store.last(near == null ? prefix : Store.justAfter(storeKey(near.key())), to);
        V item = found == null ? near : load(found);
        setFollowsOn(next, at >= 0);
        if (reachesHeapEnd) {
            highestOffHeap = item == null ? null : item.key();
        }
        return item;
    }

    /** The last item before the key among those on the heap. The store may have a later one. */
    public @Nullable V belowOnHeap(K key) {
        int at = search(key);
        return itemAt(at < 0 ? ~at - 1 : at - 1);
    }

    private boolean heapHasAllAbove(K key, boolean strictly) {
        return highestOffHeap == null || key.compareTo(highestOffHeap) >= (strictly ? 0 : 1);
    }

    private static boolean followsOn(@Nullable Item<?> item) {
        return item != null && item.followsOn;
    }

    private static void setFollowsOn(@Nullable Item<?> item, boolean known) {
        if (item != null) {
            item.followsOn = known;
        }
    }

    /** Adds an item, or notes that it has changed. */
    public void put(V item) {
        Item<K> state = item;
        if (!state.changed) {
            state.changed = true;
            if (place(item)) {
                budget.spend(2 * item.weight());
            }
        }
    }

    public void remove(K key) {
        int at = search(key);
        if (at >= 0) {
            boolean known = followsOn(heap.remove(at));
            setFollowsOn(itemAt(at), known && followsOn(itemAt(at)));
        }
        if (highestStored != null && key.compareTo(highestStored) <= 0) {
            store.delete(storeKey(key));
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

    /** Keeps only the last few items, and stores all but a busy last one. Items fetched before must be fetched again. */
    public void storeOlder(int kept, Predicate<V> busy) {
        keepLast(kept, item -> false);
        for (int at = 0; at < heap.size(); at++) {
            if (at < heap.size() - 1 || !busy.test(heap.get(at))) {
                save(heap.get(at));
            }
        }
    }

    /** The item before a busy one stays too, since that is what a busy one looks at. */
    private void keepLast(int count, Predicate<V> busy) {
        int gone = 0;
        for (int left = heap.size(); left > count; left--) {
            if (left <= MOST_BUSY && (busy.test(heap.get(gone)) || (left > 1 && busy.test(heap.get(gone + 1))))) {
                break;
            }
            V item = heap.get(gone++);
            save(item);
            highestOffHeap = higher(highestOffHeap, item.key());
        }
        if (gone > 0) {
            heap.subList(0, gone).clear();
            setFollowsOn(itemAt(0), false);
        }
    }

    /**
     * Stores every change, keeps the last few items on the heap, and writes what its owner must give to {@link #read}.
     *
     * @param busy which items are about to change again. Some more of those stay on the heap. While they are few or
     *     go on changing, they travel with the owner and cost no write of their own
     */
    public void write(Encoder out, int kept, Predicate<V> busy) {
        keepLast(kept, busy);
        boolean few = heap.size() <= kept || (heap.size() == kept + 1 && !busy.test(heap.get(0)));
        for (V item : heap) {
            Item<K> state = item;
            if ((state.changed || (state.withOwner && few)) && busy.test(item)) {
                int before = out.flag(true).size();
                format.writeKey(item.key(), out);
                item.write(out);
                state.storedBytes = out.size() - before;
                state.changed = false;
                state.withOwner = true;
            } else {
                save(item);
            }
        }
        out.flag(false).optional(highestStored, format::writeKey);
    }

    public void read(Decoder in) {
        while (in.flag()) {
            V item = format.read(format.readKey(in), in);
            Item<K> state = item;
            state.withOwner = true;
            place(item);
            budget.spend(2 * item.weight());
        }
        highestStored = in.optional(format::readKey);
        highestOffHeap = highestStored;
    }

    public long weight() {
        long weight = 0;
        for (V item : heap) {
            weight += item.weight();
        }
        return weight;
    }

    private void save(V item) {
        Item<K> state = item;
        if (state.changed || state.withOwner) {
            Encoder out = format.newValue(Math.max(state.storedBytes, 300) + 64);
            item.write(out);
            store.put(storeKey(item.key()), out.toBytes());
            state.changed = false;
            state.withOwner = false;
            state.storedBytes = out.size();
            highestStored = higher(highestStored, item.key());
        }
    }

    private V load(Store.KeyValue entry) {
        Decoder key = new Decoder(entry.key());
        key.raw(prefix.length);
        return load(format.readKey(key), entry.value());
    }

    private V load(K key, byte[] stored) {
        V item = format.read(key, Decoder.versioned(stored));
        Item<K> state = item;
        state.storedBytes = stored.length;
        place(item);
        budget.spend(item.weight());
        return item;
    }

    public byte[] storeKey(K key) {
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

    /** The key's place on the heap or, if it is not there, the complement of the place that it would take. */
    private int search(K key) {
        int low = 0;
        int high = heap.size() - 1;
        for (int at = high; low <= high; at = low + high >>> 1) {
            int order = key.compareTo(heap.get(at).key());
            if (order == 0) {
                return at;
            }
            low = order > 0 ? at + 1 : low;
            high = order < 0 ? at - 1 : high;
        }
        return ~low;
    }

    /** Returns whether its key is new on the heap. */
    private boolean place(V item) {
        int at = search(item.key());
        setFollowsOn(item, followsOn(itemAt(at < 0 ? ~at : at)));
        if (at < 0) {
            heap.add(~at, item);
        } else {
            heap.set(at, item);
        }
        return at < 0;
    }

    private @Nullable V itemAt(int at) {
        return at < 0 || at >= heap.size() ? null : heap.get(at);
    }
}
