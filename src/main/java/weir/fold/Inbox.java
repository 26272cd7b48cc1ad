package weir.fold;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.UnreadableState;
import weir.message.Span;
import weir.store.HeapBudget;
import weir.store.Store;
import weir.time.Moment;
import weir.value.Fields;

/** Readings that wait to be sorted. The last few travel with their owner, and the others are in chunks that are never rewritten. */
final class Inbox {
    /** For a timeline: a few segments' worth. */
    private static final int USUAL_ENTRIES = 1024;

    private static final long MOST_BYTES = 4 << 20;
    private static final int FIRST_ROOM = 8;
    private static final int FIRST_WEIGHT = 500;

    /** A chunk no larger is used again, since a new one would live long enough for the collector to move it. */
    private static final int KEPT_BYTES = 1000;

    /** A chunk of its own costs a write, a read and a delete, which is more than writing so many bytes again and again does. */
    private static final int MOST_WITH_OWNER = 600;

    private final Store store;
    private final byte[] prefix;
    private final int mostEntries;
    private @Nullable Chunk unsaved;
    private int unsavedSize;
    private int chunks;
    private int size;

    /** About how much heap its readings will take once they are decoded. */
    private long bytes;

    Inbox(Store store, byte[] prefix) {
        this(store, prefix, USUAL_ENTRIES);
    }

    Inbox(Store store, byte[] prefix, int mostEntries) {
        this.mostEntries = mostEntries;
        this.store = store;
        this.prefix = prefix;
    }

    /** Returns about how much heap that takes. */
    long add(Moment moment, int unquoted, @Nullable Span span, Fields fields, List<String> leftOut) {
        long weight = unsaved == null ? FIRST_WEIGHT : 0;
        unsaved = unsaved == null ? new Chunk(FIRST_ROOM) : unsaved;
        int before = unsaved.bytes();
        unsaved.add(moment, unquoted, span, fields, leftOut);
        int length = unsaved.bytes() - before;
        size++;
        unsavedSize++;
        bytes += 2L * length * HeapBudget.HEAP_PER_STORED_BYTE;
        return weight + 2L * length;
    }

    long weight() {
        return unsaved == null ? 0 : FIRST_WEIGHT + KEPT_BYTES;
    }

    int size() {
        return size;
    }

    boolean isFull() {
        return size >= mostEntries || bytes >= MOST_BYTES;
    }

    /** Empties it. */
    List<Entry> takeSorted() {
        List<Entry> entries = new ArrayList<>(size);
        for (int chunk = 0; chunk < chunks; chunk++) {
            byte[] stored = store.get(key(chunk));
            if (stored == null) {
                throw new UnreadableState("part of an inbox is missing");
            }
            Chunk.read(stored, entries);
            store.delete(key(chunk));
        }
        if (unsavedSize > 0) {
            Chunk.read(takeUnsaved(), entries);
        }
        entries.sort(Entry.IN_ORDER);
        chunks = 0;
        size = 0;
        bytes = 0;
        return entries;
    }

    private byte[] takeUnsaved() {
        Chunk chunk = Objects.requireNonNull(unsaved);
        byte[] taken = chunk.toBytes();
        chunk.clear();
        unsaved = taken.length <= KEPT_BYTES ? chunk : null;
        unsavedSize = 0;
        return taken;
    }

    void write(Encoder out) {
        if (unsaved != null && unsaved.bytes() > MOST_WITH_OWNER) {
            store.put(key(chunks++), takeUnsaved());
        }
        out.count(chunks).count(size).count(bytes);
        out.optional(unsavedSize > 0 ? unsaved : null, (chunk, same) -> out.bytes(chunk.toBytes()));
    }

    void read(Decoder in) {
        chunks = in.below(mostEntries + 1);
        size = in.below(mostEntries + 1);
        bytes = in.count();
        if (in.isExtended() && in.flag()) {
            List<Entry> entries = new ArrayList<>();
            Chunk.read(in.bytes(), entries);
            unsaved = Chunk.holding(entries);
            unsavedSize = entries.size();
        }
    }

    private byte[] key(int chunk) {
        return new Encoder().raw(prefix).count(chunk).toBytes();
    }
}
