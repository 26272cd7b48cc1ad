package weir.fold;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.UnreadableState;
import weir.message.Message;
import weir.message.Reading;
import weir.store.HeapBudget;
import weir.store.Store;
import weir.value.SeriesKey;

/**
 * Sorts any number of one series' readings by an external merge sort. They gather in an {@link Inbox}, each full inbox becomes a
 * sorted run of stored blocks, and the runs are merged with one block of each on the heap.
 */
public final class ReorderBuffer {
    private static final int ENTRIES_IN_RUN = 32_768;
    private static final int BYTES_IN_BLOCK = 4096;

    /** Runs beyond so many bytes of blocks wait for the next merge. With small readings that is after about 100 million. */
    private static final long MOST_BYTES_MERGED = 16 << 20;

    /** Its readings have been accepted, so nothing asks where they came from. */
    private static final Message NO_ORIGIN = Message.ofLine(0, 0, null);

    private final Store store;
    private final HeapBudget budget;
    private final byte[] runsPrefix;
    private final Inbox inbox;
    private final Queue<SortedRun> merging = new PriorityQueue<>(Comparator.comparing(run -> run.first().moment));

    /** Those of a merge that was under way when the buffer was stored. They are opened when it goes on. */
    private List<SortedRun> interrupted = List.of();

    private int runs;
    private int runsBegun;
    private long size;

    /** @param prefix starts the keys of this series in the store; the letters u and v after it are the buffer's */
    public ReorderBuffer(Store store, HeapBudget budget, byte[] prefix) {
        this.store = store;
        this.budget = budget;
        inbox = new Inbox(store, Timeline.part(prefix, 'u'), ENTRIES_IN_RUN);
        runsPrefix = Timeline.part(prefix, 'v');
    }

    /** @param leftOut names of fields that need not be kept */
    public void add(Reading reading, List<String> leftOut) {
        budget.spend(inbox.add(reading.moment(), reading.unquoted(), reading.span(), reading.fields(), leftOut));
        size++;
        if (inbox.isFull()) {
            storeRun();
        }
    }

    private void storeRun() {
        Chunk block = new Chunk(BYTES_IN_BLOCK / 16);
        List<Entry> sorted = inbox.takeSorted();
        for (int at = 0, blocks = 0; at < sorted.size(); at++) {
            Entry entry = sorted.get(at);
            block.add(entry.moment, entry.unquoted, entry.span, entry.fields, List.of());
            if (block.bytes() >= BYTES_IN_BLOCK || at == sorted.size() - 1) {
                store.put(key(runs, blocks++), block.toBytes());
                block.clear();
            }
        }
        runs++;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    public boolean hasBegunToMerge() {
        return runsBegun > 0;
    }

    /** Removes the earliest reading. Those that are added during a merge come after all of its own. */
    public Reading takeNext(SeriesKey key) {
        if (merging.isEmpty()) {
            beginMerge();
        }
        SortedRun run = merging.remove();
        Entry entry = run.first();
        if (run.advance()) {
            merging.add(run);
        }
        size--;
        return new Reading(key, entry.unquoted, entry.moment, entry.span, entry.fields, 0, NO_ORIGIN);
    }

    private void beginMerge() {
        if (!interrupted.isEmpty()) {
            interrupted.forEach(this::join);
            interrupted = List.of();
            return;
        }
        if (inbox.size() > 0) {
            storeRun();
        }
        long bytes = 0;
        do {
            bytes += join(new SortedRun(runsBegun++, 0, 0));
        } while (runsBegun < runs && bytes < MOST_BYTES_MERGED);
    }

    /** Returns the bytes of its block. */
    private int join(SortedRun run) {
        if (!run.open()) {
            throw new UnreadableState("part of a reorder buffer is missing");
        }
        merging.add(run);
        budget.spend(run.bytes);
        return run.bytes;
    }

    private byte[] key(int run, int block) {
        return new Encoder().raw(runsPrefix).sortable(run).sortable(block).toBytes();
    }

    /** A place in a sorted run. */
    private final class SortedRun {
        private final int number;
        private int block;

        /** How many of the block's entries are gone. */
        private int taken;

        private int bytes;
        private Chunk.@Nullable Reader rest;
        private @Nullable Entry first;

        SortedRun(int number, int block, int taken) {
            this.number = number;
            this.block = block;
            this.taken = taken;
        }

        Entry first() {
            return Objects.requireNonNull(first);
        }

        /** Returns false if the run ends before this block. */
        boolean open() {
            byte[] stored = store.get(key(number, block));
            if (stored == null) {
                return false;
            }
            bytes = stored.length;
            rest = new Chunk.Reader(Decoder.versioned(stored));
            for (int read = 0; read <= taken; read++) {
                first = rest.next();
            }
            return true;
        }

        /** Returns whether it has more. */
        boolean advance() {
            if (Objects.requireNonNull(rest).hasNext()) {
                first = rest.next();
                taken++;
                return true;
            }
            store.delete(key(number, block++));
            taken = 0;
            return open();
        }
    }

    public long weight() {
        return 400
                + inbox.weight()
                + merging.stream().mapToLong(run -> 500 + run.bytes).sum();
    }

    public void write(Encoder out) {
        inbox.write(out);
        List<SortedRun> begun = new ArrayList<>(interrupted);
        begun.addAll(merging);
        out.count(size).count(runs).count(runsBegun);
        out.list(begun, (run, same) -> out.count(run.number).count(run.block).count(run.taken));
    }

    public void read(Decoder in) {
        inbox.read(in);
        size = in.count();
        runs = in.integer();
        runsBegun = in.integer();
        interrupted = in.list(same -> new SortedRun(in.integer(), in.integer(), in.integer()));
    }
}
