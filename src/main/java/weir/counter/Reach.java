package weir.counter;

import java.util.Arrays;

/**
 * How far a counter can get in a time, by what the readings before and after a jump show. A jump within its reach is
 * growth, and one beyond it is a new baseline.
 */
final class Reach {
    /** A leap that stays is growth, up to this many times what the steps around it climb in the time. */
    private static final int LEAP = 1000;
    /** And up to this many times the most that the counter is known to climb. */
    private static final int RECORD_LEAP = 64;
    /** A counter that was stuck catches up, by at most this many times what it climbs in that time. */
    private static final int CATCHING_UP = 4;
    /** From zero, a counter whose steps are all alike gets at most this many times as far as they would take it. */
    private static final int STEADY = 3;
    /** The same for any counter. */
    private static final int BURSTY = 20;
    /** So many steps must be known to call a counter steady. */
    private static final int STEADY_STEPS = 3;
    /** A step up to this many times the largest one is more of the same. */
    private static final int ALIKE = 2;
    /** The newest readings may be a spike that has not ended. */
    private static final int UNPROVEN = 3;

    private final Run[] runs;
    private final Pace pace;
    private final CounterRule rule;
    private double spread = Double.NaN;

    Reach(Run[] runs, Pace pace, CounterRule rule) {
        this.runs = runs;
        this.pace = pace;
        this.rule = rule;
    }

    /** The largest leap from that level to a run that is growth. */
    double ofLeap(Run level, int index, double shown) {
        if (pace.isUnknown() || rule.hasMaxRate()) {
            return Double.POSITIVE_INFINITY;
        }
        long time = runs[index].time();
        double rate = Math.max(shown, rateAbove(index));
        long elapsed = time - level.until();
        return Math.max(
                Math.max(LEAP * pace.lately(elapsed, rate), RECORD_LEAP * pace.most(elapsed, rate)),
                CATCHING_UP * pace.most(time - level.time(), rate));
    }

    /** The highest value that a run below that level can have climbed to from zero. */
    double fromZero(Run level, long since, int index, double shown, boolean expected) {
        if (pace.isUnknown()) {
            return Double.POSITIVE_INFINITY;
        }
        Run run = runs[index];
        double rate = Math.max(shown, rateBelow(index, level));
        double most = pace.most(run.time() - since, rate);
        boolean mayBeSteady = !expected && level.count() == 1 && run.height() <= BURSTY * most;
        double times = mayBeSteady ? Math.min(BURSTY, STEADY * Math.sqrt(spread())) : BURSTY;
        // Once its pace is known, a burst does not last all through a silence.
        return expected || !pace.isWellKnown() ? times * most : STEADY * most + (times - STEADY) * pace.most(0, rate);
    }

    /**
     * Whether {@code max_rate} allows that step. A register that is read more often than it changes moves in jumps, so a
     * step like its others has all the time since the last change.
     */
    boolean allows(double step, Run level, int index, double shown) {
        long time = runs[index].time();
        return rule.allows(step, pace.apart(time - level.until()))
                || (rule.allows(step, time - level.time())
                        && (pace.isUnknown() || step <= ALIKE * pace.most(0, Math.max(shown, rateAbove(index)))));
    }

    /** Whether the counter is seen again above the middle of its leap from that level. */
    boolean stays(Run level, int index) {
        double middle = level.height() / 2 + runs[index].height() / 2;
        return runs[index].count() > 1
                || Arrays.stream(runs, index + 1, runs.length).anyMatch(later -> later.height() > middle);
    }

    /** Whether it climbs on as before from a fall: by its usual steps, and past the old level or to the newest reading. */
    boolean climbsOn(Run level, int index, double shown) {
        for (int at = index + 1; at < runs.length; at++) {
            Run before = runs[at - 1];
            Run run = runs[at];
            double most = ALIKE * pace.most(run.time() - before.until(), shown);
            boolean backAtOnce = at == index + 1 && !run.isBelow(level);
            if (run.isBelow(before) || run.height() - before.height() > most || backAtOnce) {
                return false;
            }
            if (level.isBelow(run)) {
                return true;
            }
        }
        return runs.length - index > 2;
    }

    /**
     * Its fastest rate over the slowest of its recent ones: 1 for a steady counter. Infinite if few steps are known, or if
     * it rests or has fallen more than once.
     */
    double spread() {
        if (Double.isNaN(spread)) {
            spread = findSpread();
        }
        return spread;
    }

    private double findSpread() {
        double fastest = pace.fastest();
        double slowest = pace.slowest();
        int falls = 0;
        for (int at = 1; at < runs.length; at++) {
            Run before = runs[at - 1];
            Run run = runs[at];
            if (before.count() > 1 || (run.isBelow(before) && ++falls > 1)) {
                return Double.POSITIVE_INFINITY;
            }
            if (before.isBelow(run)) {
                double rate = rate(before, run);
                fastest = Math.max(fastest, rate);
                slowest = Math.min(slowest, rate);
            }
        }
        boolean known = pace.steps() + runs.length - 1 - falls > STEADY_STEPS && slowest > 0;
        return known ? fastest / slowest : Double.POSITIVE_INFINITY;
    }

    /** How fast the counter goes on after a leap, leaving out rises that it comes back from. */
    private double rateAbove(int index) {
        int end = Math.min(runs.length, Math.max(index + 2 + UNPROVEN, runs.length - UNPROVEN));
        double fastest = 0;
        Run top = runs[index];
        for (int at = index + 1; at < end; at++) {
            Run run = runs[at];
            if (top.isBelow(run) && !run.looksLikeErrorCode() && !comesBack(top, at)) {
                fastest = Math.max(fastest, rate(top, run));
                top = run;
            }
        }
        return fastest;
    }

    private boolean comesBack(Run level, int index) {
        double middle = level.height() / 2 + runs[index].height() / 2;
        for (int at = index + 1; at < runs.length; at++) {
            if (!runs[at].isBelow(level) && runs[at].height() < middle) {
                return true;
            }
        }
        return false;
    }

    /** How fast the counter goes on after a fall, unless that may be a recovery or a spike. */
    private double rateBelow(int index, Run level) {
        if (index + 1 == runs.length) {
            return 0;
        }
        Run next = runs[index + 1];
        boolean holds = index + 2 == runs.length || next.isBelow(runs[index + 2]);
        return holds && next.isBelow(level) ? rate(runs[index], next) : 0;
    }

    private double rate(Run from, Run to) {
        return pace.rate(to.height() - from.height(), to.time() - from.until());
    }
}
