package weir.counter;

import weir.value.Times;

/** The runs that a story passes over after a true one, and what each way of explaining them costs. */
final class Stretch {
    private static final double JITTER_SHARE = 0.02;
    private static final int JITTER_STEPS = 4;
    /** A jump that is still there after this many readings is no spike, unless the counter comes back from it. */
    private static final int FEW = 3;

    private final Run level;
    private final Pace pace;
    private final CounterRule rule;

    private Run last;
    private int readings;
    private long since;
    private long deadline;
    private double asDip;
    private double asDecline;
    private double spikes;
    private int spikeRuns;
    private int spikeReadings;
    private boolean dipped;
    private double lowestAbove = Double.POSITIVE_INFINITY;
    private boolean levelSeen;

    Stretch(Run level, long deadline, Pace pace, CounterRule rule) {
        this.level = level;
        this.last = level;
        this.deadline = deadline;
        this.pace = pace;
        this.rule = rule;
    }

    static boolean isJitter(Run level, Run run, Pace pace) {
        double fall = Steps.size(run.value(), level.value());
        return fall > 0
                && fall <= JITTER_SHARE * Math.abs(level.height())
                && (pace.isUnknown() || fall <= JITTER_STEPS * pace.most(0));
    }

    static long deadline(Run level, Run run, CounterRule rule) {
        return run.height() < level.height() / 2 && run.height() >= 0 ? rule.deadline(run.time()) : Times.NEVER;
    }

    void add(Run run) {
        since = readings == 0 ? run.time() : since;
        readings += run.count();
        if (level.isBelow(run)) {
            spikes += level.isBelow(last) ? Costs.SPIKE_GOES_ON : Costs.SPIKE;
            spikeRuns++;
            spikeReadings += run.count();
            lowestAbove = Math.min(lowestAbove, run.height());
        } else if (!run.isBelow(level)) {
            levelSeen = true;
        } else if (isJitter(level, run, pace)) {
            asDip += Costs.JITTER;
            asDecline += Costs.JITTER;
        } else {
            asDip += !dipped ? Costs.DIP : last.isBelow(run) ? falseRise(run) : Costs.DIP_GOES_ON;
            asDecline += !dipped
                    ? Costs.DECLINE
                    : last.isBelow(run) ? Math.max(Costs.BOUNCE, falseRise(run)) : Costs.DIP_GOES_ON;
            dipped = true;
            deadline = deadline == Times.NEVER ? deadline(level, run, rule) : deadline;
        }
        last = run;
    }

    /** If the counter went on from its level to {@code next}. A reading that lies on that way cannot be false. */
    double beforeClimb(Run next) {
        if (levelSeen || lowestAbove <= next.height() || next.time() > deadline) {
            return Costs.IMPOSSIBLE;
        }
        return asDip + spikes + lasting(last.until());
    }

    double beforeWrap(Run next) {
        return levelSeen || next.time() > deadline ? Costs.IMPOSSIBLE : asDip + spikes + lasting(last.until());
    }

    double beforeRestart(Run next) {
        if (levelSeen || isOnTheWayTo(next)) {
            return Costs.IMPOSSIBLE;
        }
        return asDecline + unprovenSpikes() + lasting(next.time()) + (readings > 0 ? Costs.excess(last.count(), 1) : 0);
    }

    double beforeSwap(Run next) {
        if (levelSeen || (next.time() > deadline && isOnTheWayTo(next))) {
            return Costs.IMPOSSIBLE;
        }
        return asDip + spikes + lasting(last.until()) + (isOnTheWayTo(next) ? Costs.SWAP_AFTER_ZERO : 0);
    }

    /** If nothing more comes. */
    double atEnd() {
        boolean nearZero = dipped && last.height() >= 0 && last.height() <= level.height() / 10;
        if (levelSeen || spikeReadings > FEW || nearZero || last.until() > deadline) {
            return Costs.IMPOSSIBLE;
        }
        return asDip + (dipped ? Costs.UNRECOVERED : 0) + unprovenSpikes() + spikeRuns * 6 + lasting(last.until());
    }

    /** False readings seldom climb just as the counter does. */
    private double falseRise(Run run) {
        double usual = pace.usual(run.time() - last.until());
        return Math.max(Costs.DIP_GOES_ON, Costs.MIMICRY - Costs.excess(run.height() - last.height(), usual));
    }

    private boolean isOnTheWayTo(Run next) {
        return readings > 0 && last.height() >= 0 && last.isBelow(next);
    }

    /** Only a return to the old level proves a spike. Without one it may have been a burst. */
    private double unprovenSpikes() {
        return spikes + spikeRuns * (pace.isWellKnown() ? Costs.UNPROVEN : Costs.UNPROVEN_YOUNG);
    }

    private double lasting(long end) {
        return dipped || spikeRuns > 0 ? Costs.lasting(readings, end - since) : 0;
    }
}
