package weir.kafka.task;

import java.util.Arrays;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.Store;
import weir.codec.UnreadableState;
import weir.kafka.repartition.Destination;
import weir.kafka.store.TaskKeys;
import weir.message.Reading;
import weir.value.Times;

/**
 * Readings that a task has read and its engine has yet to see. With very many series, nearly every reading would cost a
 * read and a write of the store. So a task that falls behind sorts them into trays by their series, and works off a tray
 * at a time: each series is then read and written once for all that it has waiting. A series keeps its order.
 */
final class Deferred {
    /** The share of each tray is part of the stored format. */
    private static final int TRAYS = 256;

    /** After this long, waiting readings go before new input. */
    private static final long PATIENCE = Times.MINUTE;

    private static final int LARGEST_PARCEL = 60 << 10;

    private static final class Tray {
        @Nullable
        Parcel open;

        /** The stored parcels have the numbers from the first up to the next. */
        long first;

        long next;
        long readings;

        /** The wall time and the horizon when its oldest reading came. */
        long since = -Times.NEVER;

        long horizon = -Times.NEVER;
    }

    private final Store store;
    private final LongSupplier heapBytes;
    private final Tray[] trays = new Tray[TRAYS];
    private long readings;
    private int parcelBytes;
    private int turn;
    private boolean changed;

    /** @param heapBytes what the engine's state may take, of which it needs little while readings wait */
    Deferred(Store store, LongSupplier heapBytes) {
        this.store = store;
        this.heapBytes = heapBytes;
        Arrays.setAll(trays, at -> new Tray());
        byte[] stored = store.get(TaskKeys.TRAYS);
        Decoder in = stored == null ? null : Decoder.versioned(stored);
        while (in != null && in.hasMore()) {
            Tray tray = trays[in.below(TRAYS)];
            tray.first = in.count();
            tray.next = tray.first + in.count();
            tray.readings = in.count();
            readings += tray.readings;
        }
    }

    long readings() {
        return readings;
    }

    void add(Reading reading, int inMessage, byte[] parsedFor, long now, long horizon) {
        // The hash's low bits have chosen the partition.
        int number = (Destination.hashOf(reading.key()) >>> 23) % TRAYS;
        Tray tray = trays[number];
        if (readings++ == 0 || parcelBytes == 0) {
            parcelBytes = (int) Math.max(1024, Math.min(LARGEST_PARCEL, heapBytes.getAsLong() / 5 / TRAYS));
        }
        if (tray.readings++ == 0) {
            tray.since = now;
            tray.horizon = horizon;
        }
        if (tray.open != null && !tray.open.takes(parsedFor)) {
            putAway(number);
            tray.open = null;
        }
        Parcel parcel = tray.open == null ? new Parcel(parsedFor) : tray.open;
        tray.open = parcel;
        parcel.add(reading, inMessage);
        if (parcel.bytes() >= parcelBytes) {
            putAway(number);
        }
    }

    private void putAway(int number) {
        Tray tray = trays[number];
        Parcel open = tray.open;
        if (open != null && !open.isEmpty()) {
            // Its room is used again, unless a huge reading has blown it up.
            tray.open = open.bytes() < 2 * parcelBytes ? open : null;
            store.put(TaskKeys.parcel(number, tray.next++), open.take());
            changed = true;
        }
    }

    /** That horizon, or the earlier one up to which no reading waits. */
    long horizon(long reached) {
        long horizon = reached;
        for (int at = 0; readings > 0 && at < TRAYS; at++) {
            horizon = trays[at].readings > 0 ? Math.min(horizon, trays[at].horizon) : horizon;
        }
        return horizon;
    }

    boolean isOverdue(long now) {
        for (int at = 0; readings > 0 && at < TRAYS; at++) {
            if (trays[at].readings > 0 && trays[at].since <= now - PATIENCE) {
                return true;
            }
        }
        return false;
    }

    /** Hands over the next parcel of the tray whose turn it is, and returns whether that was its last. One must wait. */
    boolean takeNext(Parcel.Taker taker) {
        while (trays[turn].readings == 0) {
            turn = (turn + 1) % TRAYS;
        }
        Tray tray = trays[turn];
        int taken = Parcel.open(take(tray), taker);
        tray.readings -= taken;
        readings -= taken;
        boolean emptied = tray.readings == 0;
        if (emptied) {
            tray.open = null;
            turn = (turn + 1) % TRAYS;
        }
        return emptied;
    }

    private byte[] take(Tray tray) {
        Parcel open = tray.open;
        if (tray.first == tray.next && open != null) {
            tray.open = null;
            return open.take();
        }
        byte[] key = TaskKeys.parcel(turn, tray.first++);
        byte[] stored = store.get(key);
        if (stored == null) {
            throw new UnreadableState("some waiting readings are missing");
        }
        store.delete(key);
        changed = true;
        return stored;
    }

    void save() {
        for (int number = 0; readings > 0 && number < TRAYS; number++) {
            putAway(number);
        }
        if (changed && readings == 0) {
            store.delete(TaskKeys.TRAYS);
        } else if (changed) {
            Encoder out = Encoder.versioned();
            for (int number = 0; number < TRAYS; number++) {
                Tray tray = trays[number];
                if (tray.readings > 0) {
                    out.count(number)
                            .count(tray.first)
                            .count(tray.next - tray.first)
                            .count(tray.readings);
                }
            }
            store.put(TaskKeys.TRAYS, out.toBytes());
        }
        changed = false;
    }
}
