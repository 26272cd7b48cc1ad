package weir.engine.state;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.store.Store;
import weir.time.Interval;
import weir.time.Times;
import weir.value.SeriesKey;

/** Timers in order of their times. Those of about one time are stored as one value. */
final class TimerQueue {
    private static final int MOST_IN_BATCH = 500;

    private final Store store;
    private final char letter;
    private final Timer.TimerKind kindWithoutWindow;
    private final long precision;
    private final Clocks clocks;
    private final Map<Long, List<Timer>> unsaved = new HashMap<>();

    /** Nothing is due before this, which also spares each search the deleted entries before it. */
    private long earliest = -Times.NEVER;

    TimerQueue(Store store, char letter, Timer.TimerKind kindWithoutWindow, long precision, Clocks clocks) {
        this.store = store;
        this.letter = letter;
        this.kindWithoutWindow = kindWithoutWindow;
        this.precision = precision;
        this.clocks = clocks;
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
        store.delete(first.get(0).key());
        List<Timer> due = new ArrayList<>();
        for (Decoder in = Decoder.versioned(first.get(0).value()); in.hasMore(); ) {
            due.add(timer(in.series(), in.optional(Decoder::interval)));
        }
        return due;
    }

    void flush() {
        unsaved.forEach(this::save);
        unsaved.clear();
    }

    private void save(long time, List<Timer> batch) {
        Encoder out = Encoder.versioned();
        batch.forEach(timer -> out.bytes(timer.series().bytes()).optional(timer.window()));
        store.put(key(time).sortable(clocks.nextSerial()).toBytes(), out.toBytes());
    }

    private Encoder key(long time) {
        return new Encoder().count(letter).sortable(time);
    }

    private static long timeOf(byte[] key) {
        return new Decoder(Arrays.copyOfRange(key, 1, key.length)).sortable();
    }
}
