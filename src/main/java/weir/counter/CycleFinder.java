package weir.counter;

import java.util.OptionalLong;
import weir.time.Times;
import weir.value.Num;

/**
 * Finds the drop that ends one cycle. It is fed the judged readings from the cycle's start up to and including the
 * window's end plus the drift, in order.
 */
public final class CycleFinder {
    private final long windowEnd;
    private final long latest;
    private final double threshold;

    private Climb peak = new Climb();
    private Climb climb = new Climb();
    /** The last value shown, leaving out jitter and false readings. */
    private double shown = Double.NEGATIVE_INFINITY;

    private long drop = Times.NEVER;

    public CycleFinder(long windowEnd, long drift, double threshold) {
        this.windowEnd = windowEnd;
        this.latest = windowEnd + drift;
        this.threshold = threshold;
    }

    public void reading(long time, Num value, Verdict verdict) {
        switch (verdict.kind()) {
            case JITTER, GLITCH -> {}
            case CLIMB, WRAP -> steady(time, verdict.growth().toDouble(), value.toDouble());
            case FALLING -> fall(time, value.toDouble(), false);
            case RESET, HIDDEN_RESET, BASELINE, NEW_BASELINE -> {
                fall(time, value.toDouble(), verdict.kind() == Verdict.Kind.HIDDEN_RESET);
                steady(time, verdict.growth().toDouble(), value.toDouble());
            }
        }
    }

    /**
     * Stands for readings that only climb, jitter or are false, and that lie all on one side of the window's end.
     *
     * @param top the highest of those that climb
     */
    public void steady(long firstTime, double growth, double top) {
        climb.size += growth;
        climb.top = Math.max(climb.top, top);
        if (firstTime < windowEnd) {
            climb.start = top > 0 || climb.start == Start.IN_TIME ? Start.IN_TIME : Start.WAITING_AT_ZERO;
        }
        shown = climb.top;
    }

    /** The time of the reading that opens the next cycle, if the counter dropped. */
    public OptionalLong drop() {
        return drop == Times.NEVER || climb.outdoes(peak) ? OptionalLong.empty() : OptionalLong.of(drop);
    }

    private void fall(long time, double value, boolean hidden) {
        if (climb.outdoes(peak)) {
            peak = climb;
            drop = Times.NEVER;
        }
        climb = new Climb();
        double low = threshold * peak.top;
        if (peak.start != Start.TOO_LATE && time <= latest && shown > low && (hidden || value <= low)) {
            drop = time;
        }
        shown = value;
    }

    /** Where a climb stood at the window's end. One that had not left zero is the peak only for want of another. */
    private enum Start {
        TOO_LATE,
        WAITING_AT_ZERO,
        IN_TIME
    }

    private static final class Climb {
        /** Sizes are sums of doubles, whose last digits depend on how they were grouped. */
        private static final double ROUNDING = 1e-9;

        private Start start = Start.TOO_LATE;
        private double size;
        private double top = Double.NEGATIVE_INFINITY;

        boolean outdoes(Climb other) {
            if (start != other.start || start == Start.TOO_LATE) {
                return start.compareTo(other.start) > 0;
            }
            return Math.abs(size - other.size) <= ROUNDING * size ? top >= other.top : size > other.size;
        }
    }
}
