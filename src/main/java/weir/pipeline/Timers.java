package weir.pipeline;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.Store;
import weir.value.Interval;
import weir.value.SeriesKey;
import weir.value.Times;

/**
 * An index by time of what must be looked at again. Timers of about one time are stored together, and none is ever
 * cancelled: whoever is woken checks whether there is still something to do.
 */
final class Timers {
    private static final int MOST_IN_BATCH = 500;

    /** @param window null if the timer is about the whole series */
    record Timer(SeriesKey series, @Nullable Interval window) {}

    private final Store store;
    private final char letter;
    private final long precision;
    private final LongSupplier serials;
    private final Map<Long, List<Timer>> unsaved = new HashMap<>();

    /** Nothing is due before this, which also spares each search the deleted entries before it. */
    private long earliest = -Times.NEVER;

    Timers(Store store, char letter, long precision, LongSupplier serials) {
        this.store = store;
        this.letter = letter;
        this.precision = precision;
        this.serials = serials;
    }

    void add(long time, SeriesKey series, @Nullable Interval window) {
        long rounded = time + Math.floorMod(-time, precision);
        earliest = Math.min(earliest, rounded);
        List<Timer> batch = unsaved.computeIfAbsent(rounded, first -> new ArrayList<>());
        batch.add(new Timer(series, window));
        if (batch.size() == MOST_IN_BATCH) {
            save(rounded, batch);
            unsaved.remove(rounded);
        }
    }

    /** Removes and returns the earliest batch that is due; empty if none is. */
    List<Timer> takeDue(long now) {
        if (earliest > now) {
            return List.of();
        }
        flush();
        List<Store.Entry> first =
                store.first(key(earliest).toBytes(), key(Times.NEVER).toBytes(), 1);
        if (first.isEmpty()) {
            earliest = Times.NEVER;
            return List.of();
        }
        Decoder key = new Decoder(first.get(0).key());
        key.count();
        earliest = key.sortable();
        if (earliest > now) {
            return List.of();
        }
        store.delete(first.get(0).key());
        List<Timer> due = new ArrayList<>();
        for (Decoder in = Decoder.versioned(first.get(0).value()); in.hasMore(); ) {
            due.add(new Timer(new SeriesKey(in.bytes()), in.flag() ? new Interval(in.signed(), in.signed()) : null));
        }
        return due;
    }

    void flush() {
        unsaved.forEach(this::save);
        unsaved.clear();
    }

    private void save(long time, List<Timer> batch) {
        Encoder out = Encoder.versioned();
        for (Timer timer : batch) {
            out.bytes(timer.series.bytes()).flag(timer.window != null);
            if (timer.window != null) {
                out.signed(timer.window.start()).signed(timer.window.end());
            }
        }
        store.put(key(time).sortable(serials.getAsLong()).toBytes(), out.toBytes());
    }

    private Encoder key(long time) {
        return new Encoder().count(letter).sortable(time);
    }
}
