package weir.counter;

import java.util.stream.IntStream;
import weir.time.Times;

/**
 * How unlikely each part of a {@link ViterbiPath} is, in bits: one more is half as likely. An ordinary step costs nothing,
 * and a restart less than any fault that could stand in for it, so a clean counter is taken at its word.
 */
final class Costs {
    static final double IMPOSSIBLE = Double.POSITIVE_INFINITY;

    static final double RESTART = 3;

    /** More for a restart whose zero was not seen. */
    static final double ABOVE_ZERO = 1;
    /** More for a restart that its schedule does not expect; half of it for a counter with no fault on record. */
    static final double OFF_SCHEDULE = 6;

    /** More for a restart one small step after a far larger one, which is likelier to be its bounce. */
    static final double ECHO = 4;
    /** More for a restart of a counter with faults, at under half the level of its last one: per halving, for up to two. */
    static final double EARLY = 1.5;

    /** The most for a fall to a new baseline. One that is out of reach costs no more than a restart would. */
    static final double SWAP = 12;
    /** The same for a leap. */
    static final double SWAP_UP = 24;
    /** For a fall from which a steady counter climbs on as before; a bit more for each doubling of its spread. */
    static final double FALL_BACK = 3.5;
    /** For a lasting fall of a counter that never restarts. */
    static final double NO_RESTART = 9;
    /** What a new baseline costs more than growth, for each halving of a fall's level below the counter's reach. */
    static final double FALL_WITHIN_REACH = 2;
    /** The same for a leap. */
    static final double LEAP_WITHIN_REACH = 1;
    /** The most for a step that {@code max_rate} allows. */
    static final double ALLOWED_STEP = 15;
    /** More for a swap that passes over what looks like a restart; and a bit more for each step of its climb. */
    static final double SWAP_AFTER_ZERO = 6;

    static final double RETURN = 8;

    static final double JITTER = 1.5;
    /** Each ordinary step by which jitter climbs after its one fall. */
    static final double CLIMBING_JITTER = 3.5;

    static final double DIP = 5;

    /** More for each further rise of a dip, if the counter has faults and no schedule, and is about as high as at its last restart. */
    static final double CLIMBING_DIP = 1.5;
    /** For a dip or a spike that goes on from the false reading before it: two series are mixed, as by a wrong clock. */
    static final double SECOND_SERIES = 0.5;

    /** More for a dip just when a reset is due. */
    static final double ON_SCHEDULE = 1.5;
    /** A decline into a restart, which is paid for apart. */
    static final double DECLINE = 2;

    static final double SPIKE = 6;
    /** More for a spike from zero that lands just where the counter would be without its restart. */
    static final double COINCIDENCE = 5;

    /** Each further run of the same fault. */
    static final double GOES_ON = 1;
    /** Each further run of a decline. */
    static final double FALLS_ON = 1.5;
    /** The least for a false run that rises, and all for the one rise of a bounce on a counter with faults. */
    static final double RISE = 0.5;
    /** False readings seldom climb just as a counter does. */
    static final double MIMICRY = 2;
    /** This many times more in a dip that climbs from zero, as a restart does. */
    static final double MIMICRY_FROM_ZERO = 1.25;
    /** More for each rise of a decline that follows another rise: a bounce goes up once. */
    static final double CLIMBING_DECLINE = 5;
    /** More for each false run of a counter with no fault on record. */
    static final double CLEAN_RECORD = 1;
    /** Less for a fault after which such a counter shows the very value that it showed before. */
    static final double SAME_VALUE = 1;
    /** The same for a counter with faults on record. */
    static final double SAME_VALUE_AGAIN = 6;

    /** More for a spike that the counter does not come back from, which may have been a burst. An error code needs no proof. */
    static final double UNPROVEN_SPIKE = 3;
    /** The same while few steps are known. */
    static final double UNPROVEN_EARLY_SPIKE = 14;
    /** More for a spike that is the last reading so far. */
    static final double LAST_SPIKE = 10;
    /** More for a dip that has not recovered so far. */
    static final double LAST_DIP = 1;

    /** Two paths whose costs differ by less are a close call. */
    static final double CLOSE = 5;
    /** The same for a counter with no fault on record, on which a fault is less likely than its cost says. */
    static final double CLOSE_WHEN_CLEAN = 1.5;
    /** The same if the cheaper path finds that counter's first fault. */
    static final double CLOSE_TO_FIRST_FAULT = 4;
    /** The same while its pace is a guess, if it has only just left zero: then a restart can look like any fault. */
    static final double CLOSE_AT_THE_START = 12;

    private static final double PER_BIT = 1 / Math.log(2);
    private static final double MOST_BITS = 1000;

    /** What it costs that a fault has so many readings. A path asks for these all the time. */
    private static final double[] MANY_READINGS = IntStream.range(0, 64)
            .mapToDouble(readings -> excess(readings, 1) / 4)
            .toArray();

    private Costs() {}

    /** A bit for each doubling of a size over what was expected. */
    static double excess(double size, double expected) {
        return size > expected ? Math.min(Math.log(size / expected) * PER_BIT, MOST_BITS) : 0;
    }

    /** Faults are mostly short. */
    static double lasting(int readings, long elapsed) {
        return (readings < MANY_READINGS.length ? MANY_READINGS[readings] : excess(readings, 1) / 4)
                + excess((double) elapsed, (double) Times.HOUR)
                + excess((double) elapsed, 8.0 * Times.HOUR);
    }
}
