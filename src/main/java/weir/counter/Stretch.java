package weir.counter;

import org.jspecify.annotations.Nullable;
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

    private static final long LONG_DROPOUT = 6 * Times.HOUR;

    private final Anchor anchor;
    private final Run level;
    private final @Nullable Run lastFalse;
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
    /** How many low runs were the highest so far. */
    private int highs;

    private int readings;
    private int spikeReadings;
    private double lowestAbove = Double.POSITIVE_INFINITY;
    private double highestBelow = Double.NEGATIVE_INFINITY;
    private boolean levelSeen;
    private boolean dipped;
    private boolean nearZero;
    private boolean mimics;
    private boolean mayBeBurst;
    private boolean allowedBurst;

    // The runs below the level are a dip if the counter comes back, and a decline if it restarts.
    private double asDip;
    private double asDecline;
    private double asSpikes;
    private double asClimbingJitter;

    /** @param lastFalse the run just before the level, if the path takes that for false */
    Stretch(Anchor anchor, @Nullable Run lastFalse, long deadline, Pace pace, CounterRule rule) {
        this.lastFalse = lastFalse;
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

    /**
     * Takes in what it still lacks of the next runs, unless they are sure to cost too much. Most stretches soon are.
     *
     * @param from the index of its first run
     * @param end that after its last
     */
    boolean passesOver(Run[] all, int from, int end, double budget) {
        while (asSpikes + Math.min(asDip, asDecline) - Costs.SAME_VALUE_AGAIN < budget) {
            if (from + runs == end) {
                return true;
            }
            add(all[from + runs]);
        }
        return false;
    }

    /**
     * A lower bound on {@link #soFar} and {@link #atEnd} for a stretch with so many runs above its level. It must not exceed
     * what {@link #addSpike} charges for them, or paths that could win are left out.
     *
     * @param afterFalse whether the run just before its level is false
     */
    static double leastCost(int above, boolean afterFalse) {
        double first = afterFalse ? Costs.SECOND_SERIES : Costs.SPIKE;
        return above == 0 ? 0 : first + (above - 1) * Costs.GOES_ON;
    }

    private void add(Run run) {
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
        if (falls == 1 && runs > 1 && last.isBelow(run)) {
            asClimbingJitter += Costs.CLIMBING_JITTER;
        }
        asDip += cost;
        asDecline += cost;
        heldUntil = dipped ? heldUntil : run.until();
    }

    private void addSpike(Run run) {
        boolean goesOn = level.isBelow(last);
        asSpikes += (goesOn ? Costs.GOES_ON : isSecondSeries(run) ? Costs.SECOND_SERIES : Costs.SPIKE) + benefit;
        asSpikes += SPIKE_WEIGHT * mimicry(goesOn ? last : level, run);
        asSpikes += !goesOn && resumesOldClimb(run) ? Costs.COINCIDENCE : 0;
        spikeReadings += run.count();
        mayBeBurst |= !run.looksLikeErrorCode();
        allowedBurst |= rule.hasMaxRate()
                && spikeReadings > 1
                && rule.allows(run.height() - level.height(), run.time() - level.until());
        lowestAbove = Math.min(lowestAbove, run.height());
    }

    private void addLow(Run run) {
        long due = anchor.deadline(run, rule);
        if (!dipped) {
            // A silence is as likely as any time to end in a fault, but much more likely to hold a reset.
            double silence = pace.silence(run.time() - last.until());
            boolean expected = due != Times.NEVER && pace.isWellKnown() && anchor.expectsReset(run.time(), rule);
            double dip = isSecondSeries(run) ? Costs.SECOND_SERIES : Costs.DIP;
            asDip += dip + benefit + silence + (expected ? Costs.ON_SCHEDULE : 0);
            asDecline += Costs.DECLINE + silence;
        } else if (last.isBelow(run)) {
            addRise(run);
        } else {
            asDip += Costs.GOES_ON;
            asDecline += runs == 2 && !pace.hasCleanRecord() ? Costs.RISE : Costs.FALLS_ON;
        }
        // A decline does not rest on its way.
        asDecline += run.height() > 0 ? Costs.excess(run.count(), 1) : 0;
        highs += run.height() > highestBelow ? 1 : 0;
        highestBelow = Math.max(highestBelow, run.height());
        dipped = true;
        nearZero |= run.height() >= 0 && run.height() <= level.height() / 10;
        deadline = Math.min(deadline, due);
    }

    /** Whether a counter with faults and no schedule is about as high as at its last restart. */
    private boolean isRipe() {
        double peak = anchor.lastPeak();
        return !pace.hasCleanRecord() && rule.schedule() == null && peak > 0 && level.height() > peak / 2;
    }

    /** Whether the counter would show about that, had it not just restarted. */
    private boolean resumesOldClimb(Run run) {
        Anchor.Fall fall = anchor.fall();
        if (fall == null || fall.swap() || level.height() != 0) {
            return false;
        }
        double step = run.height() - fall.lost().toDouble();
        long elapsed = run.time() - fall.time();
        return step > 0 && step <= 2 * pace.usual(elapsed, 0) && elapsed < LONG_DROPOUT;
    }

    /** Whether true and false readings take turns, and this one is an ordinary step from the last false one. */
    private boolean isSecondSeries(Run run) {
        return runs == 1
                && lastFalse != null
                && level.count() + lastFalse.count() + run.count() == 3
                && !run.isBelow(lastFalse)
                && lastFalse.isBelow(level) == run.isBelow(level)
                && run.height() - lastFalse.height() <= 2 * pace.most(run.time() - lastFalse.until(), 0);
    }

    /** A false run below the level, but above the one before it. */
    private void addRise(Run run) {
        double mimicry = mimicry(last, run);
        double cost = benefit + Math.max(Costs.RISE, mimicry);
        asDip += cost + (last.height() == 0 ? Costs.MIMICRY_FROM_ZERO * mimicry : 0);
        // One rise straight after the fall is a bounce, whatever its size.
        asDecline += runs == 2 && !pace.hasCleanRecord() ? Costs.RISE : cost;
        asDip += lastRise > 0 && isRipe() ? Costs.CLIMBING_DIP : 0;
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

    /** Whether it holds a fault, and not just jitter. */
    boolean isFaulty() {
        return dipped || spikeReadings > 0;
    }

    /** Whether one of its runs is a leap, and not just an error code. */
    boolean mayBeBurst() {
        return mayBeBurst;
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
        double cost = asFault();
        if (level.isBelow(next)) {
            return Math.max(0, cost - nearness(next));
        }
        if (next.height() == 0) {
            // To come back to zero is what a restart does too, but seldom straight after the first rise in a long time.
            return cost + Math.max(0, unproven() / 2 - 2 * Costs.excess(level.count(), spikeReadings + 1));
        }
        double sameValue = pace.hasCleanRecord() ? Costs.SAME_VALUE : Costs.SAME_VALUE_AGAIN;
        return Math.max(0, cost - Math.max(nearness(next), sameValue));
    }

    /** What speaks for a dropout in that the counter is back so close to its level, as a restart would be only by chance. */
    private double nearness(Run next) {
        if (!dipped || runs > 1) {
            return 0;
        }
        double step = Math.max(next.height() - level.height(), pace.usual(0, 0));
        return step > 0 ? Math.min(Costs.SAME_VALUE_AGAIN, Costs.excess(level.height(), NEAR_STEPS * step)) : 0;
    }

    /** Whether the schedule says that these runs were a reset, and so forbids that move. */
    boolean isOverdue(Move move, Run next) {
        return runs > 0 && next.time() > deadline && move != Move.RESTART && (move != Move.SWAP || leadsUpTo(next));
    }

    double beforeRestart(Run next) {
        boolean ruledOut = levelSeen || leadsUpTo(next);
        return ruledOut ? Costs.IMPOSSIBLE : asDecline + spikes() + unproven() + lasting(next.time());
    }

    double beforeSwap(Run next) {
        return asFault() + (leadsUpTo(next) || highs > FEW ? Costs.SWAP_AFTER_ZERO + Math.max(0, highs - 1) : 0);
    }

    /** If nothing more comes. What has reached zero, stayed up or begun to climb is then taken for true. */
    double atEnd() {
        boolean reachedZero = nearZero && (rule.restarts() || readings > FEW);
        if (spikeReadings > FEW || reachedZero || mimics || last.until() > deadline) {
            return Costs.IMPOSSIBLE;
        }
        return asFault() + unproven() + (dipped ? Costs.LAST_DIP : 0) + (level.isBelow(last) ? Costs.LAST_SPIKE : 0);
    }

    /** If more is to come. A fault that is young, or that goes up and down and gets nowhere, may well end yet. */
    double soFar() {
        boolean mayEnd = runs <= FEW || (falls * 4 >= runs && highs <= Math.max(FEW, runs / 2));
        return mayEnd && last.until() <= deadline ? asFault() : atEnd();
    }

    double asFault() {
        return levelSeen
                ? Costs.IMPOSSIBLE
                : asDip + (falls == 1 ? asClimbingJitter : 0) + spikes() + lasting(last.until());
    }

    private boolean leadsUpTo(Run next) {
        return runs > 0 && last.height() >= 0 && last.isBelow(next);
    }

    private double spikes() {
        return asSpikes + SPIKE_WEIGHT * Costs.excess(spikeReadings, FEW);
    }

    private double unproven() {
        if (allowedBurst && mayBeBurst) {
            return Costs.IMPOSSIBLE;
        }
        return !mayBeBurst ? 0 : pace.isWellKnown() ? Costs.UNPROVEN_SPIKE : Costs.UNPROVEN_EARLY_SPIKE;
    }

    private double lasting(long end) {
        return isFaulty() ? Costs.lasting(readings, end - since) : 0;
    }
}
