package weir.fold;

import java.util.ArrayList;
import java.util.List;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.Store;

/** Readings that wait to be sorted into a timeline. Each is stored once, in a chunk that is never rewritten. */
final class Inbox {
    private static final int MOST_ENTRIES = 1024;
    private static final long MOST_BYTES = 4 << 20;

    private final Store store;
    private final byte[] prefix;
    private List<Entry> unsaved = new ArrayList<>(0);
    private int chunks;
    private int size;
    private long bytes;

    Inbox(Store store, byte[] prefix) {
        this.store = store;
        this.prefix = prefix;
    }

    void add(Entry entry, long weight) {
        unsaved.add(entry);
        size++;
        bytes += weight;
    }

    int size() {
        return size;
    }

    boolean isFull() {
        return size >= MOST_ENTRIES || bytes >= MOST_BYTES;
    }

    /** Empties it. */
    List<Entry> takeSorted() {
        List<Entry> entries = new ArrayList<>(size);
        for (int chunk = 0; chunk < chunks; chunk++) {
            entries.addAll(Entry.read(store.get(key(chunk))));
            store.delete(key(chunk));
        }
        entries.addAll(unsaved);
        entries.sort(Entry.IN_ORDER);
        unsaved = new ArrayList<>(0);
        chunks = 0;
        size = 0;
        bytes = 0;
        return entries;
    }

    void write(Encoder out) {
        if (!unsaved.isEmpty()) {
            store.put(key(chunks++), Entry.write(unsaved));
            unsaved = new ArrayList<>(0);
        }
        out.count(chunks).count(size).count(bytes);
    }

    void read(Decoder in) {
        chunks = in.below(MOST_ENTRIES + 1);
        size = in.below(MOST_ENTRIES + 1);
        bytes = in.count();
    }

    private byte[] key(int chunk) {
        return new Encoder().raw(prefix).count(chunk).toBytes();
    }
}
