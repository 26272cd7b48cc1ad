package weir.counter;

import weir.value.Times;

/** How unlikely each part of a story is, in bits: one more is half as likely. An ordinary step costs nothing. */
final class Costs {
    static final double IMPOSSIBLE = Double.POSITIVE_INFINITY;
    static final double RESTART = 3;
    static final double OFF_SCHEDULE = 1;
    static final double SWAP = 12;
    static final double SWAP_AFTER_ZERO = 8;
    static final double RETURN = 8;
    static final double JITTER = 1;
    static final double DIP = 5;
    static final double DIP_GOES_ON = 0.5;
    static final double DECLINE = 2;
    static final double BOUNCE = 2;
    static final double MIMICRY = 3;
    static final double SPIKE = 7;
    static final double SPIKE_GOES_ON = 3;
    static final double UNPROVEN = 4;
    static final double UNPROVEN_YOUNG = 14;
    static final double UNRECOVERED = 2;
    static final double LEN = 0.5;
    static final double DUR = 0.5;
    static final double A = 1;
    static final double BB = 1;

    private static final double PER_BIT = 1 / Math.log(2);

    private Costs() {}

    /** A bit for each doubling of a size over what was expected. */
    static double excess(double size, double expected) {
        return size > expected ? Math.min(Math.log(size / expected) * PER_BIT, 1000) : 0;
    }

    /** Faults are mostly short. */
    static double lasting(int readings, long elapsed) {
        return LEN * excess(readings, 1) + DUR * excess((double) elapsed, (double) Times.HOUR);
    }
}
