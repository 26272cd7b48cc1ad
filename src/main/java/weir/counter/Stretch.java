package weir.counter;

import weir.time.Times;

/** The runs that a path passes over after a true one, its level, and what it costs to call them false. */
final class Stretch {
    private static final double JITTER_SHARE = 0.05;
    private static final int JITTER_STEPS = 4;
    private static final int FEW = 3;
    /** A restart may well land this few steps from the old level. */
    private static final int NEAR_STEPS = 8;
    /** How much more it counts against a spike than against a dip that it is long, or climbs like a counter. */
    private static final int SPIKE_WEIGHT = 3;

    private final Anchor anchor;
    private final Run level;
    private final Pace pace;
    private final CounterRule rule;
    private final double benefit;

    private Run last;
    private double lastRise;
    private long since;
    private long heldUntil;
    private long deadline;
    private int runs;
    private int falls;
    private int readings;
    private int spikeReadings;
    private double lowestAbove = Double.POSITIVE_INFINITY;
    private boolean levelSeen;
    private boolean dipped;
    private boolean nearZero;
    private boolean mimics;
    private boolean mayBeBurst;

    // The runs below the level are a dip if the counter comes back, and a decline if it restarts.
    private double asDip;
    private double asDecline;
    private double asSpikes;

    Stretch(Anchor anchor, long deadline, Pace pace, CounterRule rule) {
        this.anchor = anchor;
        this.level = anchor.run();
        this.last = level;
        this.heldUntil = level.until();
        this.deadline = deadline;
        this.pace = pace;
        this.rule = rule;
        this.benefit = pace.hasCleanRecord() ? Costs.CLEAN_RECORD : 0;
    }

    static boolean isJitter(Run level, Run run, Pace pace) {
        double fall = Steps.size(run.value(), level.value());
        return fall > 0
                && fall <= JITTER_SHARE * Math.abs(level.height())
                && (pace.isUnknown() || fall <= JITTER_STEPS * pace.most(0, 0));
    }

    void add(Run run) {
        since = runs++ == 0 ? run.time() : since;
        readings += run.count();
        falls += run.isBelow(last) ? 1 : 0;
        if (level.isBelow(run)) {
            addSpike(run);
        } else if (!run.isBelow(level)) {
            levelSeen = true;
        } else if (isJitter(level, run, pace)) {
            addJitter(run);
        } else {
            addLow(run);
        }
        lastRise = level.isBelow(run) == level.isBelow(last) ? run.height() - last.height() : 0;
        last = run;
    }

    /** Jitter is paid for once, unless it only falls, or climbs on from a silence that may hide a reset. */
    private void addJitter(Run run) {
        double cost = falls < runs && isJitter(level, last, pace) ? 0 : Costs.JITTER;
        if (falls == 1) {
            double depth = (level.height() - run.height()) / (JITTER_SHARE * Math.abs(level.height()));
            cost += Math.min(1, depth) * pace.silence(since - level.until());
        }
        asDip += cost;
        asDecline += cost;
        heldUntil = dipped ? heldUntil : run.until();
    }

    private void addSpike(Run run) {
        boolean goesOn = level.isBelow(last);
        asSpikes += (goesOn ? Costs.GOES_ON : Costs.SPIKE) + benefit;
        asSpikes += SPIKE_WEIGHT * mimicry(goesOn ? last : level, run);
        spikeReadings += run.count();
        mayBeBurst |= !run.looksLikeErrorCode();
        lowestAbove = Math.min(lowestAbove, run.height());
    }

    private void addLow(Run run) {
        long due = anchor.deadline(run, rule);
        if (!dipped) {
            // A silence is as likely as any time to end in a fault, but much more likely to hold a reset.
            double silence = pace.silence(run.time() - last.until());
            boolean expected = due != Times.NEVER && pace.isWellKnown() && anchor.expectsReset(run.time(), rule);
            asDip += Costs.DIP + benefit + silence + (expected ? Costs.ON_SCHEDULE : 0);
            asDecline += Costs.DECLINE + silence;
        } else if (last.isBelow(run)) {
            addRise(run);
        } else {
            asDip += Costs.GOES_ON;
            asDecline += runs == 2 && !pace.hasCleanRecord() ? Costs.RISE : Costs.FALLS_ON;
        }
        // A decline does not rest on its way.
        asDecline += run.height() > 0 ? Costs.excess(run.count(), 1) : 0;
        dipped = true;
        nearZero |= run.height() >= 0 && run.height() <= level.height() / 10;
        deadline = Math.min(deadline, due);
    }

    /** A false run below the level, but above the one before it. */
    private void addRise(Run run) {
        double mimicry = mimicry(last, run);
        double cost = benefit + Math.max(Costs.RISE, mimicry);
        asDip += cost + (last.height() == 0 ? Costs.MIMICRY_FROM_ZERO * mimicry : 0);
        // One rise straight after the fall is a bounce, whatever its size.
        asDecline += runs == 2 && !pace.hasCleanRecord() ? Costs.RISE : cost;
        asDecline += lastRise > 0 ? Costs.CLIMBING_DECLINE : 0;
    }

    private double mimicry(Run from, Run to) {
        if (!from.isBelow(to)) {
            return 0;
        }
        double usual = Math.max(lastRise, pace.usual(to.time() - from.until(), 0));
        double unlike = Costs.excess(to.height() - from.height(), usual);
        mimics |= unlike < 1;
        return Math.max(0, Costs.MIMICRY - unlike);
    }

    /** The last time that the counter was seen at its level. */
    long heldUntil() {
        return heldUntil;
    }

    /** The time of the last reading before what comes next. */
    long until() {
        return last.until();
    }

    /** If the counter went on from its level to {@code next}. A reading that lies on that way cannot be false. */
    double beforeClimb(Run next) {
        if (lowestAbove <= next.height()) {
            return Costs.IMPOSSIBLE;
        }
        double cost = beforeWrap(next);
        if (level.isBelow(next)) {
            return Math.max(0, cost - nearness(next));
        }
        // To come back to zero is what a restart does too, but seldom straight after the first rise in a long time.
        return next.height() == 0
                ? cost + Math.max(0, unproven() / 2 - 2 * Costs.excess(level.count(), spikeReadings + 1))
                : Math.max(
                        0,
                        cost
                                - Math.max(
                                        nearness(next),
                                        pace.hasCleanRecord() ? Costs.SAME_VALUE : Costs.SAME_VALUE_AGAIN));
    }

    /** What speaks for a dropout in that the counter is back so close to its level, as a restart would be only by chance. */
    private double nearness(Run next) {
        double step = Math.max(next.height() - level.height(), pace.usual(0, 0));
        return dipped && runs == 1 && step > 0
                ? Math.min(Costs.SAME_VALUE_AGAIN, Costs.excess(level.height(), NEAR_STEPS * step))
                : 0;
    }

    double beforeWrap(Run next) {
        return runs > 0 && next.time() > deadline ? Costs.IMPOSSIBLE : asFault();
    }

    double beforeRestart(Run next) {
        return levelSeen || leadsUpTo(next)
                ? Costs.IMPOSSIBLE
                : asDecline + spikes() + unproven() + lasting(next.time());
    }

    double beforeSwap(Run next) {
        if (!leadsUpTo(next)) {
            return asFault();
        }
        return next.time() > deadline ? Costs.IMPOSSIBLE : asFault() + Costs.SWAP_AFTER_ZERO;
    }

    /** If nothing more comes. What has reached zero, stayed up or begun to climb is then taken for true. */
    double atEnd() {
        if (spikeReadings > FEW || nearZero || mimics || last.until() > deadline) {
            return Costs.IMPOSSIBLE;
        }
        return asFault() + unproven() + (dipped ? Costs.LAST_DIP : 0) + (level.isBelow(last) ? Costs.LAST_SPIKE : 0);
    }

    /** If more is to come. A fault that is young, or that goes up and down, may well end yet. */
    double soFar() {
        return (runs <= FEW || falls * 4 >= runs) && last.until() <= deadline ? asFault() : atEnd();
    }

    private double asFault() {
        return levelSeen ? Costs.IMPOSSIBLE : asDip + spikes() + lasting(last.until());
    }

    private boolean leadsUpTo(Run next) {
        return runs > 0 && last.height() >= 0 && last.isBelow(next);
    }

    private double spikes() {
        return asSpikes + SPIKE_WEIGHT * Costs.excess(spikeReadings, FEW);
    }

    private double unproven() {
        return !mayBeBurst ? 0 : pace.isWellKnown() ? Costs.UNPROVEN_SPIKE : Costs.UNPROVEN_EARLY_SPIKE;
    }

    private double lasting(long end) {
        return dipped || spikeReadings > 0 ? Costs.lasting(readings, end - since) : 0;
    }
}
