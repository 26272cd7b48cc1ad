package weir.engine.operators.window;

import weir.time.Times;

/**
 * Tells when a series' readings are so far out of order that sorting them first is cheaper. A reading that lands well behind the
 * newest has its timeline work through a whole segment again, which costs as much as a few hundred readings in order.
 */
final class DisorderDetector {
    /** A reading is far behind if it is older than the newest of at least so many readings ago. */
    private static final int NEAR = 128;

    private static final int COST_OF_FAR_READING = 256;
    private static final int MOST_EXTRA_COST = 16 * COST_OF_FAR_READING;

    private long newest = -Times.NEVER;
    private long nextFarBefore = -Times.NEVER;
    private long farBefore = -Times.NEVER;
    private int readings;

    /** What far readings have cost beyond one unit for each other reading. */
    private int extraCost;

    /** Returns whether it is time to sort. */
    boolean note(long time) {
        extraCost = time < farBefore ? extraCost + COST_OF_FAR_READING : Math.max(0, extraCost - 1);
        newest = Math.max(newest, time);
        if (++readings % NEAR == 0) {
            farBefore = nextFarBefore;
            nextFarBefore = newest;
        }
        return extraCost >= MOST_EXTRA_COST;
    }
}
