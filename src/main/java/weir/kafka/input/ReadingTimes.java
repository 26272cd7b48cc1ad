package weir.kafka.input;

import java.util.Arrays;
import java.util.LongSummaryStatistics;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import weir.backfill.Loss;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.message.Reading;
import weir.time.Interval;
import weir.time.Times;

/**
 * The times of the last readings from one partition, which date the input that is lost after them. Devices differ in
 * their clocks and backlogs, so the series are spread over some slots, each with a time of its own.
 */
public final class ReadingTimes {
    private static final int SLOTS = 32;

    /** A series is taken to have had a part in a loss if it has a reading within that many offsets, or as many as were lost. */
    private static final long NEARBY = 1000;

    private static final long NONE = -Times.NEVER;

    private final long[] times = new long[SLOTS];
    private final long[] offsets = new long[SLOTS];

    /** The wall time from which on the partition has been followed. */
    private final long since;

    /** The last loss. The readings that follow it narrow down its dates. */
    private @Nullable Loss open;

    private long openUntil;

    /** A bit for each slot that had a reading just before the loss, and has had none since. */
    private int awaited;

    /** Whether any reading has come since the loss. */
    private boolean resumed;

    /** The latest reading on either side, and the time after which no lost one can lie. */
    private long latest;

    private long limit;
    private boolean changed;

    public ReadingTimes(long since) {
        this.since = since;
        Arrays.fill(times, NONE);
    }

    public void add(Reading reading, long offset) {
        add(reading.key().hashCode(), reading.time(), offset);
    }

    public void add(int hashOfKey, long time, long offset) {
        int slot = hashOfKey & SLOTS - 1;
        Loss loss = open;
        if (loss != null && (!resumed || (offset < openUntil && (awaited >>> slot & 1) == 1))) {
            if (time < times[slot]) {
                // A late reading says nothing about where the loss ends.
                return;
            }
            resume(loss, slot, time);
        }
        times[slot] = time;
        offsets[slot] = offset;
    }

    private void resume(Loss loss, int slot, long time) {
        long start = Math.min(loss.times().start(), time);
        if (latest == NONE && time < loss.times().start()) {
            // The start was guessed from the wall clock, and these readings are history.
            start = NONE;
        }
        latest = Math.max(latest, Math.min(time, limit));
        open = loss.during(new Interval(start, latest + 1));
        awaited &= ~(1 << slot);
        resumed = true;
        changed = true;
    }

    /**
     * Until a reading follows it, a loss lasts up to now.
     *
     * @param lastTimestamp of the messages before it, or 0; it dates a loss that no reading has come before
     */
    public void lost(Discontinuity gap, long lastTimestamp, long now) {
        boolean rewound = gap.kind() != Discontinuity.Cause.DELETED;
        long nearby = Math.max(NEARBY, gap.kind() == Discontinuity.Cause.RECREATED ? 0 : gap.until() - gap.from());
        long newestOffset = Arrays.stream(offsets).max().orElseThrow();
        long resumesAt = rewound ? gap.from() : gap.until();
        LongSummaryStatistics before = new LongSummaryStatistics();
        awaited = 0;
        for (int slot = 0; slot < SLOTS; slot++) {
            if (times[slot] != NONE && offsets[slot] >= newestOffset - nearby) {
                before.accept(times[slot]);
                awaited |= 1 << slot;
            } else {
                times[slot] = NONE;
            }
            offsets[slot] = Math.min(offsets[slot], resumesAt);
        }
        long start = before.getCount() > 0 ? before.getMin() : Math.min(now, lastTimestamp > 0 ? lastTimestamp : since);
        latest = Math.max(NONE, before.getMax());
        // A clock that runs ahead has gone on as far as the wall clock has.
        limit = Math.max(now, latest + now - (lastTimestamp > 0 ? Math.min(now, lastTimestamp) : now));
        // A loss that no reading has followed yet ends where this one does.
        long id = open != null && !resumed
                ? open.id()
                : ThreadLocalRandom.current().nextLong();
        Interval during = new Interval(start, Math.max(now, latest) + 1);
        open = new Loss(id, gap.partition().topic(), gap.partition().partition(), during);
        openUntil = resumesAt + nearby;
        resumed = false;
        changed = true;
    }

    /** The last loss, if its dates have changed since the last call. */
    public @Nullable Loss takeUpdate() {
        Loss update = changed ? open : null;
        changed = false;
        return update;
    }

    public void write(Encoder out) {
        out.signed(since);
        long time = 0;
        long offset = 0;
        for (int slot = 0; slot < SLOTS; slot++) {
            if (times[slot] != NONE) {
                out.count(slot + 1L).signed(times[slot] - time).signed(offsets[slot] - offset);
                time = times[slot];
                offset = offsets[slot];
            }
        }
        out.count(0).flag(open != null);
        if (open != null) {
            open.write(out).count(openUntil).signed(awaited).flag(resumed);
            out.signed(latest).signed(limit).flag(changed);
        }
    }

    public static ReadingTimes read(Decoder in) {
        ReadingTimes read = new ReadingTimes(in.signed());
        long time = 0;
        long offset = 0;
        for (int slot = in.below(SLOTS + 1) - 1; slot >= 0; slot = in.below(SLOTS + 1) - 1) {
            time += in.signed();
            offset += in.signed();
            read.times[slot] = time;
            read.offsets[slot] = offset;
        }
        if (in.flag()) {
            read.open = Loss.read(in);
            read.openUntil = in.count();
            read.awaited = (int) in.signed();
            read.resumed = in.flag();
            read.latest = in.signed();
            read.limit = in.signed();
            read.changed = in.flag();
        }
        return read;
    }
}
