package weir.pipeline;

import java.util.Arrays;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.Store;
import weir.value.Times;

/**
 * An engine's two clocks and their timers. Windows are sent by the horizon: the wall time before which all that reached
 * Kafka has been read. They are forgotten by the age, which runs only while the horizon keeps up with the wall clock,
 * so that neither an outage nor a backlog makes a reading too late.
 */
final class Clocks {
    /** A horizon further behind than this is not caught up. */
    static final long CAUGHT_UP = 10 * Times.SECOND;

    final Timers sends;
    final Timers forgets;

    /** Series with more due than one turn takes, in the order of their turns. */
    final Timers turns;

    final OpenWindows open;

    private final Store store;
    private long horizon = -Times.NEVER;
    private long inputCompleteBefore = -Times.NEVER;
    private long age;
    private long serial;
    private long revisionBound;
    private byte[] saved = {};

    Clocks(Store store) {
        this.store = store;
        sends = new Timers(store, Keys.SEND_TIMERS, 100 * Times.MILLISECOND, () -> serial++);
        forgets = new Timers(store, Keys.FORGET_TIMERS, Times.SECOND, () -> serial++);
        turns = new Timers(store, Keys.TURNS, 1, () -> serial++);
        open = new OpenWindows(store);
        byte[] stored = store.get(Keys.ENGINE);
        if (stored != null) {
            Decoder in = Decoder.versioned(stored);
            age = in.count() * Times.SECOND;
            serial = in.count();
            revisionBound = in.count();
        }
    }

    void advance(long now, long newHorizon) {
        if (newHorizon > horizon) {
            age += now - horizon <= CAUGHT_UP ? newHorizon - horizon : 0;
            horizon = newHorizon;
        }
    }

    long horizon() {
        return horizon;
    }

    /** The horizon or, in a roll-up, the earlier time up to which the rows below it are complete. */
    long inputCompleteBefore() {
        return inputCompleteBefore;
    }

    void inputCompleteBefore(long time) {
        inputCompleteBefore = Math.max(inputCompleteBefore, time);
    }

    boolean isBehind(long now) {
        return now - horizon > Scheduler.QUIET;
    }

    long age() {
        return age;
    }

    /** The age once all that has reached Kafka by now has been read: where a wait that starts now must count from. */
    long ageAt(long now) {
        return age + (now - horizon <= CAUGHT_UP ? Math.max(0, now - horizon) : 0);
    }

    /** No revision that was sent for a key which is now forgotten is this high. */
    long revisionBound() {
        return revisionBound;
    }

    void forgot(Series series) {
        revisionBound = Math.max(revisionBound, series.revisionBound);
    }

    void flush() {
        sends.flush();
        forgets.flush();
        turns.flush();
        open.flush();
        byte[] current = Encoder.versioned()
                .count(age / Times.SECOND)
                .count(serial)
                .count(revisionBound)
                .toBytes();
        if (!Arrays.equals(current, saved)) {
            store.put(Keys.ENGINE, current);
            saved = current;
        }
    }
}
