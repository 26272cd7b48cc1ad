package weir.counter;

import org.jspecify.annotations.Nullable;
import weir.time.Times;
import weir.value.Num;

/** What it costs to get from a true run to one of the undecided runs, by each {@link Move}. */
record MoveCosts(@Nullable Anchor decided, Run[] runs, Pace pace, CounterRule rule, Reach reach) {
    /** With no pace to go by, a counter is taken to have needed this many steps to its highest value. */
    private static final int STEPS_SO_FAR = 16;
    /** With only zeros to go by, a step up to this size is ordinary. */
    private static final int FIRST_STEP = 1000;

    /** Undecided steps may all be one spike, so they vouch for no more than this after a fall. */
    private static final int VOUCHED_SPEEDUP = 4;

    private static final int STANDING_STILL = 2;
    /** Sizes this many times apart are no close call, which spares working it out. */
    private static final int FAR_APART = 32;

    private static final Move[] UP = {Move.CLIMB, Move.SWAP, Move.RETURN};
    private static final Move[] DOWN = {Move.RESTART, Move.SWAP};
    private static final Move[] DOWN_OR_WRAP = {Move.WRAP, Move.RESTART, Move.SWAP};

    /** The moves that may lead from that node to a run. Of two that cost the same, the first wins. */
    Move[] movesTo(int index, TrellisNode from) {
        return !runs[index].isBelow(from.run()) ? UP : rule.wrap() == null ? DOWN : DOWN_OR_WRAP;
    }

    /** Whether a climb is the only move that leads there. */
    boolean mustClimb(TrellisNode from, int index) {
        return !mayBeSwap(from, index) && !mayComeBack(from.anchor(), runs[index]);
    }

    /** Of opening the series there, after nothing but spikes. */
    double asFirst(int index) {
        Run run = runs[index];
        double cost = 0;
        for (int at = 0; at < index; at++) {
            Run spike = runs[at];
            if (!run.isBelow(spike)
                    || (run.height() >= 0 && run.height() <= reach.fromZero(spike, spike.until(), index, 0, true))) {
                return Costs.IMPOSSIBLE;
            }
            // Just under a swap, which is the other way to read it, unless it is repeated.
            cost += Costs.SWAP - 1 + Costs.excess(spike.count(), 2);
        }
        return cost;
    }

    /**
     * @param move one that {@link #movesTo} gave
     * @param least the whole way's cost to beat; a move that cannot is not worked out to the end
     */
    double of(Move move, TrellisNode from, Stretch between, int index, double least) {
        Run run = runs[index];
        double passedOver = switch (move) {
            case CLIMB -> between.beforeClimb(run);
            case RETURN -> mayComeBack(from.anchor(), run) ? between.beforeClimb(run) : Costs.IMPOSSIBLE;
            case WRAP -> between.asFault();
            case RESTART -> between.beforeRestart(run);
            case SWAP -> mayBeSwap(from, index) ? between.beforeSwap(run) : Costs.IMPOSSIBLE;
        };
        if (from.cost() + passedOver + (move.isStep() ? 0 : Costs.RESTART) >= least) {
            return Costs.IMPOSSIBLE;
        }
        return passedOver
                + switch (move) {
                    case CLIMB ->
                        isLeapOutOfReach(from, index) ? Costs.IMPOSSIBLE : climb(from, between.until(), index);
                    case RETURN -> comeBack(from.anchor(), index);
                    case WRAP -> wrap(from, index);
                    case RESTART -> restart(from, between, index);
                    case SWAP ->
                        run.isBelow(from.run()) ? swapDown(from, between, index) : swapUp(from, between, index);
                };
    }

    /** A rise from that node must be larger than this to be a swap. That spares most steps the look at what follows them. */
    double leastSwapUp(TrellisNode from) {
        return rule.hasMaxRate() ? Double.NEGATIVE_INFINITY : FAR_APART * pace.most(0, from.shown());
    }

    private boolean mayBeSwap(TrellisNode from, int index) {
        Run run = runs[index];
        return run.isBelow(from.run()) || run.height() - from.run().height() > leastSwapUp(from);
    }

    private boolean isLeapOutOfReach(TrellisNode from, int index) {
        if (!mayBeSwap(from, index)) {
            return false;
        }
        Run level = from.run();
        double step = Steps.size(level.value(), runs[index].value());
        return !reach.allows(step, level, index, from.shown())
                || (step > reach.ofLeap(level, index, from.shown()) && reach.stays(level, index));
    }

    /** @param lastRead the time of the last reading before the run, be that true or false */
    double climb(TrellisNode from, long lastRead, int index) {
        Run run = runs[index];
        double step = Steps.size(from.run().value(), run.value());
        long since = from.run().until();
        if (from.run().count() > STANDING_STILL) {
            // It is unlikely to have been climbing all through the fault.
            since = run.time() - (long) Math.sqrt((double) (run.time() - since) * (double) (run.time() - lastRead));
        }
        double surprise = surprise(step, since, index, from.shown());
        if (surprise > Costs.MIMICRY && pace.hasCleanRecord() && since != lastRead) {
            // The step is a burst with or without the fault, so the time that the fault took is no excuse for it.
            surprise = surprise(step, lastRead, index, from.shown());
        }
        return rule.hasMaxRate() ? Math.min(surprise, Costs.ALLOWED_STEP) : surprise;
    }

    /** Within reach it costs more than the climb, and so can only put that in doubt. */
    private double swapUp(TrellisNode from, Stretch between, int index) {
        double climb = climb(from, between.until(), index);
        if (isLeapOutOfReach(from, index)) {
            return rule.hasMaxRate() ? Costs.SWAP : Math.min(Costs.SWAP_UP, climb);
        }
        double step = Steps.size(from.run().value(), runs[index].value());
        return climb + Costs.LEAP_WITHIN_REACH * Costs.excess(reach.ofLeap(from.run(), index, from.shown()), step);
    }

    /** A signed counter goes from its highest value to its lowest, which is half the modulus below zero. */
    private double wrap(TrellisNode from, int index) {
        Num wrap = rule.wrap();
        Run level = from.run();
        Run run = runs[index];
        if (wrap == null || level.value().compareTo(wrap) > 0) {
            return Costs.IMPOSSIBLE;
        }
        double half = wrap.toDouble() / 2;
        double step = Steps.size(Steps.minus(level.value(), wrap), run.value());
        boolean fits = run.height() >= 0 || (run.height() >= -half && level.height() <= half);
        boolean allowed = fits && reach.allows(step, level, index, from.shown());
        return allowed ? surprise(step, level.until(), index, from.shown()) : Costs.IMPOSSIBLE;
    }

    private double restart(TrellisNode from, Stretch between, int index) {
        boolean tooHigh = runs[index].height() > reachFromZero(from, between, index);
        return tooHigh || !mayRestartTo(from, index) ? Costs.IMPOSSIBLE : climbFromZero(from, between, index);
    }

    /** Within reach it costs more than the restart, and so can only put that in doubt. */
    private double swapDown(TrellisNode from, Stretch between, int index) {
        double most = rule.restarts() ? Costs.SWAP : Costs.NO_RESTART;
        double height = runs[index].height();
        double reachable = reachFromZero(from, between, index);
        if (height <= FAR_APART * reachable && mayRestartTo(from, index)) {
            double restart = climbFromZero(from, between, index);
            if (height <= reachable) {
                double rival = restart + Costs.FALL_WITHIN_REACH * Costs.excess(reachable, height);
                return rival > most && height > pace.most(0, 0) && reach.climbsOn(from.run(), index, from.shown())
                        ? most
                        : rival;
            }
            most = Math.min(most, restart);
        }
        boolean fellBack = reach.climbsOn(from.run(), index, from.shown());
        return fellBack ? Math.min(most, Costs.FALL_BACK + Costs.excess(reach.spread(), 1)) : most;
    }

    private boolean mayRestartTo(TrellisNode from, int index) {
        Run run = runs[index];
        long elapsed = pace.apart(run.time() - from.run().until());
        return rule.restarts() && run.height() >= 0 && rule.allows(run.height(), elapsed);
    }

    private double reachFromZero(TrellisNode from, Stretch between, int index) {
        boolean expected = from.anchor().expectsReset(runs[index].time(), rule);
        return reach.fromZero(from.run(), between.heldUntil(), index, from.shown(), expected);
    }

    private double climbFromZero(TrellisNode from, Stretch between, int index) {
        Run run = runs[index];
        // The step just before a fall may be a spike, and must not vouch for what follows it.
        TrellisNode before = from.before();
        double shown = before == null ? 0 : Math.min(before.shown(), VOUCHED_SPEEDUP * pace.fastest());
        Anchor anchor = from.anchor();
        double early = Costs.excess(anchor.lastPeak() / 2, Math.abs(from.run().height()));
        boolean echoes = before != null && before.move() == Move.RESTART && anchor.isJustAfterFall(run.time());
        return Costs.RESTART
                + (run.height() > 0 ? Costs.ABOVE_ZERO : 0)
                + (echoes ? Costs.ECHO : 0)
                + (pace.hasCleanRecord() ? 0 : Costs.EARLY * Math.min(2, early))
                + offSchedule(anchor, run.time())
                + surprise(run.height(), between.heldUntil(), index, shown);
    }

    private double offSchedule(Anchor from, long time) {
        if (rule.schedule() == null || from.expectsReset(time, rule)) {
            return 0;
        }
        boolean secondReset = rule.deadline(time) != Times.NEVER;
        return pace.hasCleanRecord() && !secondReset ? Costs.OFF_SCHEDULE / 2 : Costs.OFF_SCHEDULE;
    }

    /** Whether that is a leap back to before its last fall. A restart that is not decided can still be called a dip. */
    private boolean mayComeBack(Anchor from, Run run) {
        Anchor.Fall fall = from.fall();
        double step = run.height() - from.run().height();
        return fall != null
                && step > 2 * pace.most(0, 0)
                && step > fall.lost().toDouble() / 2
                && run.height() >= fall.lost().toDouble()
                && run.time() <= fall.until()
                && (fall.swap() || (decided != null && fall.equals(decided.fall())));
    }

    private double comeBack(Anchor from, int index) {
        Run run = runs[index];
        double step = from.growth(Move.RETURN, run, rule).toDouble();
        long since = from.unseenSince();
        return rule.allows(step, run.time() - since)
                ? Costs.RETURN + surprise(step, since, index, 0)
                : Costs.IMPOSSIBLE;
    }

    private double surprise(double step, long since, int index, double shown) {
        if (pace.isUnknown()) {
            double highest = decided == null ? 0 : Math.abs(decided.run().height());
            for (int at = 0; at < index; at++) {
                highest = Math.max(highest, Math.abs(runs[at].height()));
            }
            return Costs.excess(step, highest == 0 ? FIRST_STEP : highest / STEPS_SO_FAR);
        }
        long elapsed = runs[index].time() - since;
        return pace.strictness() * Costs.excess(step, pace.usual(elapsed, shown))
                + Costs.excess(step, pace.most(elapsed, shown));
    }
}
