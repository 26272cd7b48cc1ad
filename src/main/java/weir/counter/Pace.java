package weir.counter;

import java.util.Arrays;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.time.Times;

/**
 * What a counter's decided past says of it: how fast it climbs, lately and at its fastest, and whether it has given
 * false readings. All of it is forgotten in time, and held so roughly that a late reading seldom changes it for long.
 *
 * <p>A rate is growth for each microsecond. Where a method takes one as {@code shown}, it is what undecided readings
 * have shown since, and counts if it is higher.
 */
final class Pace {
    private static final int STEPS = 8;
    private static final int GAPS = 4;
    /** The fastest rate and faults are kept for two eras with growth. An era is 2^40 microseconds, near 13 days. */
    private static final int ERA_BITS = 40;

    private static final int ERAS = 2;
    /** Of a rate, which keeps its exponent and three more bits. */
    private static final int DROPPED_BITS = 49;
    /** One step raises the fastest rate at most this many times, so that a spike taken for true does little harm. */
    private static final int MOST_SPEEDUP = 8;

    private static final double BENEFIT_OF_DOUBT = 1.25;
    private static final double ALIKE = 1.6;

    // Newest first.
    private final double[] rates = new double[STEPS];
    private final long[] gaps = new long[GAPS];
    private int steps;
    private long era = Long.MIN_VALUE >> ERA_BITS;
    private long faultEra = era - ERAS;
    private double fastestNow;
    private double fastestBefore;

    private double typical;
    private double strictness = 1;
    private double spacing = Times.SECOND;

    void learn(double step, long elapsed, long time) {
        if (step <= 0) {
            return;
        }
        if (elapsed > 0) {
            System.arraycopy(gaps, 0, gaps, 1, GAPS - 1);
            gaps[0] = elapsed;
            findSpacing();
        }
        double limit = isWellKnown() && fastest() > 0 ? MOST_SPEEDUP * fastest() : Double.MAX_VALUE;
        System.arraycopy(rates, 0, rates, 1, STEPS - 1);
        rates[0] = fromRough(toRough(Math.min(rate(step, elapsed), limit)));
        steps = Math.min(STEPS, steps + 1);
        if (time >> ERA_BITS > era) {
            era = time >> ERA_BITS;
            fastestBefore = fastestNow;
            fastestNow = 0;
        }
        fastestNow = Math.max(fastestNow, rates[0]);
        findTypical();
    }

    void noteFault(long time) {
        faultEra = time >> ERA_BITS;
        findTypical();
    }

    boolean hasCleanRecord() {
        return faultEra <= era - ERAS;
    }

    boolean isUnknown() {
        return steps == 0;
    }

    boolean isWellKnown() {
        return steps == STEPS;
    }

    double fastest() {
        return Math.max(fastestNow, fastestBefore);
    }

    /** How many of its last steps are known. */
    int steps() {
        return steps;
    }

    /** The most that its last steps, or those {@code shown}, would make it grow in that time. */
    double lately(long elapsed, double shown) {
        double fastest = shown;
        for (int at = 0; at < steps; at++) {
            fastest = Math.max(fastest, rates[at]);
        }
        return fastest * Math.max((double) elapsed, spacing);
    }

    /** Of its last steps. */
    double slowest() {
        double slowest = Double.POSITIVE_INFINITY;
        for (int at = 0; at < steps; at++) {
            slowest = Math.min(slowest, rates[at]);
        }
        return slowest;
    }

    /** The time between two readings. Equal times come of a coarse clock, and say nothing. */
    long apart(long elapsed) {
        return elapsed > 0 ? elapsed : (long) spacing;
    }

    /** Readings that come close together would show a rate that the counter cannot keep up. */
    double rate(double step, long elapsed) {
        return step / Math.max((double) elapsed, spacing);
    }

    /** The growth that is no surprise in that time. A step need not shrink as much as the time between readings does. */
    double usual(long elapsed, double shown) {
        double apart = (double) apart(elapsed);
        double time = apart >= spacing ? apart : Math.max(spacing / 8, Math.sqrt(apart * spacing));
        return Math.max(typical, shown) * time;
    }

    /** The most that it is known to grow in that time, or between two ordinary readings if that is more. */
    double most(long elapsed, double shown) {
        return Math.max(fastest(), shown) * Math.max((double) elapsed, spacing);
    }

    /** What each doubling of a step over the usual costs: more on a faulty counter, and most if its steps are alike. */
    double strictness() {
        return strictness;
    }

    /** From 0 for an ordinary time between readings, to 3 for a long silence. */
    double silence(long elapsed) {
        return isUnknown() ? 0 : Math.min(3, Costs.excess((double) elapsed, 2 * spacing));
    }

    /** A counter with faults is held to its last few steps. One without may do whatever it has done before. */
    private void findTypical() {
        strictness = 1;
        if (hasCleanRecord()) {
            typical = BENEFIT_OF_DOUBT * fastest();
            return;
        }
        typical = 0;
        double top = 0;
        for (int at = 0; at < steps; at++) {
            typical += rates[at] / steps;
            top = Math.max(top, rates[at]);
        }
        if (isWellKnown()) {
            strictness = top <= ALIKE * typical ? 2 : 1.5;
        }
    }

    /** The second longest gap, which neither one silence nor a burst of readings moves. */
    private void findSpacing() {
        long longest = 0;
        long second = 0;
        for (long gap : gaps) {
            second = Math.max(second, Math.min(longest, gap));
            longest = Math.max(longest, gap);
        }
        spacing = (double) (second > 0 ? second : longest > 0 ? longest : Times.SECOND);
    }

    private static int toRough(double rate) {
        return (int) (Double.doubleToRawLongBits(rate) >>> DROPPED_BITS);
    }

    private static double fromRough(long rough) {
        return Double.longBitsToDouble(rough << DROPPED_BITS);
    }

    void write(Encoder out) {
        out.count(steps).signed(era).signed(Math.min(ERAS, era - faultEra));
        for (int at = 0; at < steps; at++) {
            out.count(toRough(rates[at]));
        }
        out.count(toRough(fastestNow)).count(toRough(fastestBefore));
        for (long gap : gaps) {
            out.count(gap);
        }
    }

    static Pace read(Decoder in) {
        int infinite = toRough(Double.POSITIVE_INFINITY);
        Pace pace = new Pace();
        pace.steps = in.below(STEPS + 1);
        pace.era = in.signed();
        pace.faultEra = pace.era - in.signed();
        for (int at = 0; at < pace.steps; at++) {
            pace.rates[at] = fromRough(in.below(infinite));
        }
        pace.fastestNow = fromRough(in.below(infinite));
        pace.fastestBefore = fromRough(in.below(infinite));
        Arrays.setAll(pace.gaps, at -> in.count());
        pace.findTypical();
        pace.findSpacing();
        return pace;
    }
}
