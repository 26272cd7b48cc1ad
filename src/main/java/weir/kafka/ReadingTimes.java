package weir.kafka;

import java.util.Arrays;
import java.util.LongSummaryStatistics;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.message.Reading;
import weir.pipeline.Loss;
import weir.value.Interval;
import weir.value.Times;

/**
 * The times of the last readings from one partition, which date the input that is lost after them. Devices differ in
 * their clocks and backlogs, so the series are spread over some slots, each with a time of its own.
 */
final class ReadingTimes {
    private static final int SLOTS = 32;

    /** A series is taken to have had a part in a loss if it has a reading within that many offsets, or as many as were lost. */
    private static final long NEARBY = 1000;

    private static final long NONE = -Times.NEVER;

    private final long[] times = new long[SLOTS];
    private final long[] offsets = new long[SLOTS];

    /** The last loss, for as long as the readings after it tell more about it. */
    private @Nullable Loss open;

    private long openUntil;

    /** A bit for each slot that has had a reading from after the loss. */
    private int resumed;

    /** The latest of those and of the readings before it. */
    private long latest;

    private boolean changed;

    ReadingTimes() {
        Arrays.fill(times, NONE);
    }

    void add(Reading reading, long offset) {
        int slot = reading.key().hashCode() & SLOTS - 1;
        Loss loss = open;
        if (loss != null && (resumed >>> slot & 1) == 0) {
            if (offset >= openUntil && resumed != 0) {
                open = changed ? loss : null;
            } else if (reading.time() >= times[slot]) {
                resumed |= 1 << slot;
                latest = Math.max(latest, reading.time());
                open = loss.during(new Interval(Math.min(loss.times().start(), reading.time()), latest + 1));
                changed = true;
            } else {
                // A late reading says nothing about where the loss ends.
                return;
            }
        }
        times[slot] = reading.time();
        offsets[slot] = offset;
    }

    /** Until a reading follows it, a loss lasts up to now. */
    void lost(Discontinuity gap, long now) {
        boolean rewound = gap.kind() != Discontinuity.Kind.DELETED;
        long nearby = Math.max(NEARBY, gap.kind() == Discontinuity.Kind.RECREATED ? 0 : gap.until() - gap.from());
        long newestOffset = Arrays.stream(offsets).max().orElseThrow();
        long resumesAt = rewound ? gap.from() : gap.until();
        LongSummaryStatistics before = new LongSummaryStatistics();
        for (int slot = 0; slot < SLOTS; slot++) {
            if (times[slot] != NONE && offsets[slot] >= newestOffset - nearby) {
                before.accept(times[slot]);
            } else {
                times[slot] = NONE;
            }
            offsets[slot] = rewound ? Math.min(offsets[slot], resumesAt) : offsets[slot];
        }
        latest = Math.max(NONE, before.getMax());
        Interval during = new Interval(before.getCount() == 0 ? NONE : before.getMin(), Math.max(now, latest) + 1);
        // A loss that no reading has followed yet ends where this one does.
        long id = open != null && resumed == 0
                ? open.id()
                : ThreadLocalRandom.current().nextLong();
        open = new Loss(id, gap.partition().topic(), gap.partition().partition(), during);
        openUntil = resumesAt + nearby;
        resumed = 0;
        changed = true;
    }

    /** The last loss, if there is news of it since the last call. */
    @Nullable
    Loss takeNews() {
        Loss news = changed ? open : null;
        changed = false;
        return news;
    }

    void write(Encoder out) {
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
            open.write(out).count(openUntil).signed(resumed).signed(latest).flag(changed);
        }
    }

    static ReadingTimes read(Decoder in) {
        ReadingTimes read = new ReadingTimes();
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
            read.resumed = (int) in.signed();
            read.latest = in.signed();
            read.changed = in.flag();
        }
        return read;
    }
}
