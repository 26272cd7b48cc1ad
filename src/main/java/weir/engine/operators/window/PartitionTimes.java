package weir.engine.operators.window;

import java.util.Arrays;
import weir.time.Times;

/**
 * How far a series has got in each of the input partitions that its readings come through. In a backlog those are read
 * at different speeds, so its readings arrive minutes out of order through no fault of its own, and each window would be
 * emitted and revised over and over. Only a guess at when to emit rests on this, so it is not stored.
 */
public final class PartitionTimes {
    /** Partitions beyond these share places. */
    private static final int PLACES = 16;

    private final long[] reached = new long[PLACES];

    PartitionTimes(int firstPartition, long time) {
        Arrays.fill(reached, Times.NEVER);
        note(firstPartition, time);
    }

    void note(int partition, long time) {
        reached[partition % PLACES] = time;
    }

    long slowest() {
        long slowest = Times.NEVER;
        for (long time : reached) {
            slowest = Math.min(slowest, time);
        }
        return slowest;
    }
}
