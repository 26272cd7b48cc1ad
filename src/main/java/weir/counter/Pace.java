package weir.counter;

import java.util.Arrays;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.value.Times;

/** How fast a counter is known to climb: lately, and at its fastest. All of it is forgotten in time. */
final class Pace {
    private static final int STEPS = 8;
    private static final int GAPS = 4;
    /** The fastest rate is that of the last two eras with any growth. An era is 2^40 microseconds, near 13 days. */
    private static final int ERA_BITS = 40;
    /** Keeps a double's exponent and three more bits. What is remembered so roughly, late readings seldom change. */
    private static final int DROPPED_BITS = 49;

    // Newest first. Rates are growth for each microsecond.
    private final double[] rates = new double[STEPS];
    private final long[] gaps = new long[GAPS];
    private int steps;
    private long era;
    private double fastestNow;
    private double fastestBefore;

    private double typical;
    private double spacing = Times.SECOND;

    void learn(double step, long elapsed, long time) {
        if (!(step > 0)) {
            return;
        }
        if (elapsed > 0) {
            System.arraycopy(gaps, 0, gaps, 1, GAPS - 1);
            gaps[0] = elapsed;
            findSpacing();
        }
        // Readings that come close together would show a rate that the counter cannot keep up.
        double rate = rough(step / Math.max(elapsed, spacing));
        System.arraycopy(rates, 0, rates, 1, STEPS - 1);
        rates[0] = rate;
        steps = Math.min(STEPS, steps + 1);
        if (time >> ERA_BITS != era) {
            era = time >> ERA_BITS;
            fastestBefore = fastestNow;
            fastestNow = 0;
        }
        fastestNow = Math.max(fastestNow, rate);
        findTypical();
    }

    boolean isUnknown() {
        return steps == 0;
    }

    boolean isWellKnown() {
        return steps == STEPS;
    }

    /** The growth to expect in that time, from the last few steps. */
    double usual(long elapsed) {
        return typical * (elapsed >= spacing ? elapsed : Math.max(spacing / 8, Math.sqrt(elapsed * spacing)));
    }

    /** The most that it is known to have grown in that time, or between two ordinary readings if that is more. */
    double most(long elapsed) {
        return Math.max(fastestNow, fastestBefore) * Math.max(elapsed, spacing);
    }

    private void findTypical() {
        double sum = 0;
        for (int at = 0; at < steps; at++) {
            sum += rates[at] / steps;
        }
        typical = sum;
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

    private static double rough(double rate) {
        return Double.longBitsToDouble(Double.doubleToRawLongBits(rate) >>> DROPPED_BITS << DROPPED_BITS);
    }

    void write(Encoder out) {
        out.count(steps).signed(era);
        for (int at = 0; at < steps; at++) {
            writeRate(out, rates[at]);
        }
        writeRate(out, fastestNow);
        writeRate(out, fastestBefore);
        Arrays.stream(gaps).forEach(out::count);
    }

    static Pace read(Decoder in) {
        Pace pace = new Pace();
        pace.steps = in.below(STEPS + 1);
        pace.era = in.signed();
        for (int at = 0; at < pace.steps; at++) {
            pace.rates[at] = readRate(in);
        }
        pace.fastestNow = readRate(in);
        pace.fastestBefore = readRate(in);
        Arrays.setAll(pace.gaps, at -> in.count());
        pace.findTypical();
        pace.findSpacing();
        return pace;
    }

    private static void writeRate(Encoder out, double rate) {
        out.count(Double.doubleToRawLongBits(rate) >>> DROPPED_BITS);
    }

    private static double readRate(Decoder in) {
        int infinite = (int) (Double.doubleToRawLongBits(Double.POSITIVE_INFINITY) >>> DROPPED_BITS);
        return Double.longBitsToDouble((long) in.below(infinite) << DROPPED_BITS);
    }
}
