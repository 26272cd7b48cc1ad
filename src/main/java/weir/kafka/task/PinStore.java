package weir.kafka.task;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.engine.state.Clocks;
import weir.kafka.store.TaskKeys;
import weir.message.PinnedKeys;
import weir.store.Store;
import weir.time.Interval;
import weir.time.Times;
import weir.value.SeriesKey;

/** The {@link PinnedKeys} of the subjects that one partition has. Changes reach the store with the next commit. */
final class PinStore {
    private static final int MOST_ON_HEAP = 20_000;
    private static final int SWEPT_PER_TICK = 100;
    private static final byte[] FIRST = TaskKeys.pinsOf(SeriesKey.of());

    private final Store store;
    private final Clocks clocks;
    private final long retention;
    private final Map<SeriesKey, PinnedKeys> changed = new HashMap<>();
    private int onHeap;
    private @Nullable Interval backfilled;
    private byte[] sweptUntil = FIRST;
    private long nextSweep;

    /** @param retention for how long a pin outlasts its last record, by the retention clock */
    PinStore(Store store, Clocks clocks, long retention) {
        this.store = store;
        this.clocks = clocks;
        this.retention = retention;
        Decoder in = store.open(TaskKeys.PINS);
        backfilled = in == null ? null : in.interval();
    }

    long now() {
        return clocks.retentionTime();
    }

    /** The caller may change them until its next call. */
    PinnedKeys of(SeriesKey subject) {
        PinnedKeys pins = changed.get(subject);
        if (pins == null) {
            if (onHeap > MOST_ON_HEAP) {
                save();
            }
            Decoder in = store.open(TaskKeys.pinsOf(subject));
            pins = in == null ? new PinnedKeys() : PinnedKeys.read(in);
            changed.put(subject, pins);
            onHeap += 1 + pins.size();
        }
        return pins;
    }

    void backfillBegins(Interval range) {
        backfilled = range;
        store.put(TaskKeys.PINS, Encoder.extended(32).interval(range).toBytes());
    }

    boolean isInLastBackfill(long time) {
        return backfilled != null && backfilled.holds(time);
    }

    /** Goes through all subjects once a day, a few at each call, and deletes the pins that have run out. */
    void sweep() {
        if (now() < Math.max(nextSweep, retention)) {
            return;
        }
        save();
        List<Store.KeyValue> subjects = store.first(sweptUntil, TaskKeys.AFTER_PINS, SWEPT_PER_TICK);
        for (Store.KeyValue subject : subjects) {
            PinnedKeys pins = PinnedKeys.read(Decoder.versioned(subject.value()));
            if (pins.removeUnseenSince(now() - retention)) {
                write(subject.key(), pins);
            }
            sweptUntil = Store.justAfter(subject.key());
        }
        if (subjects.size() < SWEPT_PER_TICK) {
            sweptUntil = FIRST;
            nextSweep = now() + Times.DAY;
        }
    }

    void save() {
        changed.forEach((subject, pins) -> write(TaskKeys.pinsOf(subject), pins));
        changed.clear();
        onHeap = 0;
    }

    private void write(byte[] key, PinnedKeys pins) {
        if (pins.size() == 0) {
            store.delete(key);
        } else {
            store.put(key, pins.write(Encoder.extended(64)).toBytes());
        }
    }
}
