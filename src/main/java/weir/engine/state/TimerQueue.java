package weir.engine.state;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.store.HeapBudget;
import weir.store.Store;
import weir.time.Interval;
import weir.time.Times;
import weir.value.SeriesKey;

/** Timers in order of their times. Those of about one time are stored as one value. */
final class TimerQueue {
    private static final int MOST_IN_BATCH = 500;

    /** Fewer timers than this lie too far apart in the store to gain from being sorted. */
    private static final int WORTH_SORTING = 10_000;

    private static final int BATCHES_IN_PAGE = 32;

    private final Store store;
    private final char letter;
    private final Timer.TimerKind kindWithoutWindow;
    private final long precision;
    private final Clocks clocks;
    private final HeapBudget budget;
    private final Map<Long, List<Timer>> unsaved = new HashMap<>();

    /** Nothing is due before this, which also spares each search the deleted entries before it. */
    private long earliest = -Times.NEVER;

    /** The key of the last batch that {@link #sortFrom} has seen. */
    private byte[] sortedUpTo = {};

    TimerQueue(
            Store store,
            char letter,
            Timer.TimerKind kindWithoutWindow,
            long precision,
            Clocks clocks,
            HeapBudget budget) {
        this.store = store;
        this.letter = letter;
        this.kindWithoutWindow = kindWithoutWindow;
        this.precision = precision;
        this.clocks = clocks;
        this.budget = budget;
    }

    void add(long time, SeriesKey series, @Nullable Interval window) {
        long rounded = time + Math.floorMod(-time, precision);
        earliest = Math.min(earliest, rounded);
        List<Timer> batch = unsaved.computeIfAbsent(rounded, first -> new ArrayList<>());
        batch.add(timer(series, window));
        if (batch.size() == MOST_IN_BATCH) {
            save(rounded, batch);
            unsaved.remove(rounded);
        }
    }

    private Timer timer(SeriesKey series, @Nullable Interval window) {
        return new Timer(window == null ? kindWithoutWindow : Timer.TimerKind.EXPIRY, series, window);
    }

    /** Removes and returns the earliest batch that is due; empty if none is. */
    List<Timer> takeDue(long now) {
        if (earliest > now) {
            return List.of();
        }
        flush();
        List<Store.KeyValue> first =
                store.first(key(earliest).toBytes(), key(Times.NEVER).toBytes(), 1);
        earliest = first.isEmpty() ? Times.NEVER : timeOf(first.get(0).key());
        if (earliest > now) {
            return List.of();
        }
        Store.KeyValue batch = first.get(0);
        store.delete(batch.key());
        return Arrays.compareUnsigned(batch.key(), sortedUpTo) > 0 ? sortFrom(batch) : read(batch);
    }

    /**
     * The end of a window wakes a whole fleet at once, and in the order of their keys its series are read and written at far
     * less cost. So this sorts the timers of the batch's time, as many as the heap has room for.
     *
     * @return the first of them, having stored the others in place of the later batches
     */
    private List<Timer> sortFrom(Store.KeyValue first) {
        List<Store.KeyValue> later = batchesAfter(first.key());
        sortedUpTo = later.isEmpty() ? first.key() : later.get(later.size() - 1).key();
        if (later.size() * MOST_IN_BATCH < WORTH_SORTING) {
            return read(first);
        }
        List<Timer> all = read(first);
        later.forEach(batch -> all.addAll(read(batch)));
        all.sort(Comparator.comparing(Timer::series));
        int end = all.size();
        for (int at = later.size(); at > 0; at--) {
            int start = end - end / (at + 1);
            write(later.get(at - 1).key(), all.subList(start, end));
            end = start;
        }
        return List.copyOf(all.subList(0, end));
    }

    private List<Store.KeyValue> batchesAfter(byte[] first) {
        List<Store.KeyValue> batches = new ArrayList<>();
        byte[] end = key(timeOf(first) + 1).toBytes();
        byte[] last = first;
        for (long room = budget.limit() / 2; room > 0; ) {
            List<Store.KeyValue> page = store.first(Store.justAfter(last), end, BATCHES_IN_PAGE);
            for (Store.KeyValue batch : page) {
                batches.add(batch);
                last = batch.key();
                room -= (long) batch.value().length * HeapBudget.HEAP_PER_STORED_BYTE;
            }
            if (page.size() < BATCHES_IN_PAGE) {
                break;
            }
        }
        return batches;
    }

    private List<Timer> read(Store.KeyValue batch) {
        List<Timer> timers = new ArrayList<>();
        for (Decoder in = Decoder.versioned(batch.value()); in.hasMore(); ) {
            timers.add(timer(in.series(), in.optional(Decoder::interval)));
        }
        return timers;
    }

    /** Nothing is due before this time. */
    long earliest() {
        return earliest;
    }

    void flush() {
        unsaved.forEach(this::save);
        unsaved.clear();
    }

    private void save(long time, List<Timer> batch) {
        write(key(time).sortable(clocks.nextSerial()).toBytes(), batch);
    }

    private void write(byte[] key, List<Timer> batch) {
        Encoder out = Encoder.versioned();
        batch.forEach(timer -> out.bytes(timer.series().bytes()).optional(timer.window()));
        store.put(key, out.toBytes());
    }

    private Encoder key(long time) {
        return new Encoder().count(letter).sortable(time);
    }

    private static long timeOf(byte[] key) {
        return new Decoder(Arrays.copyOfRange(key, 1, key.length)).sortable();
    }
}
