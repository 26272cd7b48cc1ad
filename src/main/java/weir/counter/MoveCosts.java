package weir.counter;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.time.Times;
import weir.value.Num;

/** What it costs to get from a true run to one of the undecided runs, by each {@node Move}. */
final class MoveCosts {
    /** A counter cannot have climbed from zero to this many times the most that it is known to grow in the time. */
    private static final int OUT_OF_REACH = 20;
    /** A jump that stays is growth, up to this many times. */
    private static final int FAR_OUT_OF_REACH = 100_000;
    /** With no pace to go by, a counter is taken to have needed this many steps to its highest value. */
    private static final int STEPS_SO_FAR = 16;
    /** With only zeros to go by, a step up to this size is ordinary. */
    private static final int FIRST_STEP = 1000;

    /** Undecided steps may all be one spike, so they vouch for no more than this after a fall. */
    private static final int VOUCHED_SPEEDUP = 4;

    private static final int STANDING_STILL = 2;

    private final @Nullable Anchor decided;
    private final List<Run> runs;
    private final Pace pace;
    private final CounterRule rule;

    MoveCosts(@Nullable Anchor decided, List<Run> runs, Pace pace, CounterRule rule) {
        this.decided = decided;
        this.runs = runs;
        this.pace = pace;
        this.rule = rule;
    }

    /** Of opening the series there, after nothing but spikes. */
    double asFirst(int index) {
        for (int at = 0; at < index; at++) {
            if (!runs.get(index).isBelow(runs.get(at))
                    || !isOutOfReach(runs.get(at), runs.get(at).until(), index, 0)) {
                return Costs.IMPOSSIBLE;
            }
        }
        // Just under a swap, which is the other way to read it, unless it is repeated.
        double cost = 0;
        for (int at = 0; at < index; at++) {
            cost += Costs.SWAP - 1 + Costs.excess(runs.get(at).count(), 2);
        }
        return cost;
    }

    /**
     * @param move one that leads the way in which the run lies
     * @param least the whole way's cost to beat; a move that cannot is not worked out to the end
     */
    double of(Move move, TrellisNode from, Stretch between, int index, double least) {
        Run run = runs.get(index);
        return switch (move) {
            case CLIMB -> climb(from, between, index, least);
            case WRAP -> run.height() >= 0 ? wrap(from, between, index) : Costs.IMPOSSIBLE;
            case RESTART ->
                run.height() >= 0 && from.cost() + Costs.RESTART < least
                        ? restart(from, between, index)
                        : Costs.IMPOSSIBLE;
            case SWAP ->
                from.cost() + Costs.SWAP >= least
                        ? Costs.IMPOSSIBLE
                        : run.isBelow(from.run()) ? swapDown(from, between, index) : swapUp(from.run(), between, run);
            case RETURN ->
                from.cost() + Costs.RETURN < least ? comeBack(from.anchor(), between, index) : Costs.IMPOSSIBLE;
        };
    }

    private double climb(TrellisNode from, Stretch between, int index, double least) {
        Run run = runs.get(index);
        double passedOver = between.beforeClimb(run);
        if (from.cost() + passedOver >= least) {
            return Costs.IMPOSSIBLE;
        }
        double step = Steps.size(from.run().value(), run.value());
        long since = from.run().until();
        if (from.run().count() > STANDING_STILL) {
            // It is unlikely to have been climbing all through the fault.
            since = run.time()
                    - (long) Math.sqrt((double) (run.time() - since) * (double) (run.time() - between.until()));
        }
        double surprise = surprise(step, since, index, from.shown());
        if (surprise > Costs.MIMICRY && pace.hasCleanRecord()) {
            // The step is a burst with or without the fault, so the time that the fault took is no excuse for it.
            surprise = surprise(step, between.until(), index, from.shown());
        }
        return passedOver + surprise;
    }

    private double wrap(TrellisNode from, Stretch between, int index) {
        Num wrap = rule.wrap();
        if (wrap == null || from.run().value().compareTo(wrap) > 0) {
            return Costs.IMPOSSIBLE;
        }
        Run run = runs.get(index);
        double step = Steps.size(from.run().value(), wrap) + run.height();
        return between.beforeWrap(run) + surprise(step, from.run().until(), index, from.shown());
    }

    private double restart(TrellisNode from, Stretch between, int index) {
        Run run = runs.get(index);
        // The step just before a fall may be a spike, and must not vouch for what follows it.
        TrellisNode before = from.before();
        double shown = before == null ? 0 : Math.min(before.shown(), VOUCHED_SPEEDUP * pace.fastest());
        boolean echoes =
                before != null && before.move() == Move.RESTART && from.anchor().isJustAfterFall(run.time());
        return between.beforeRestart(run)
                + Costs.RESTART
                + (run.height() > 0 ? Costs.ABOVE_ZERO : 0)
                + (echoes ? Costs.ECHO : 0)
                + offSchedule(from.anchor(), run.time())
                + surprise(run.height(), between.heldUntil(), index, shown);
    }

    private double offSchedule(Anchor from, long time) {
        if (rule.schedule() == null || from.expectsReset(time, rule)) {
            return 0;
        }
        boolean secondReset = rule.deadline(time) != Times.NEVER;
        return pace.hasCleanRecord() && !secondReset ? Costs.OFF_SCHEDULE / 2 : Costs.OFF_SCHEDULE;
    }

    private double swapDown(TrellisNode from, Stretch between, int index) {
        return isOutOfReach(from.run(), between.heldUntil(), index, from.shown())
                ? between.beforeSwap(runs.get(index)) + Costs.SWAP
                : Costs.IMPOSSIBLE;
    }

    /** The time counts from when the value last changed: a counter that was stuck catches up. */
    private double swapUp(Run level, Stretch between, Run run) {
        double reach = FAR_OUT_OF_REACH * pace.most(run.time() - level.time(), 0);
        return pace.isWellKnown() && Steps.size(level.value(), run.value()) > reach
                ? between.beforeSwap(run) + 2 * Costs.SWAP
                : Costs.IMPOSSIBLE;
    }

    /** Only from a fall that is decided: one that is not can still be called a dip. */
    private double comeBack(Anchor from, Stretch between, int index) {
        Run run = runs.get(index);
        Anchor.Fall fall = from.fall();
        if (fall == null || decided == null || !fall.equals(decided.fall()) || run.time() > fall.until()) {
            return Costs.IMPOSSIBLE;
        }
        double lost = fall.lost().toDouble();
        double step = Steps.size(from.run().value(), run.value());
        return run.height() >= lost && step > lost / 2
                ? between.beforeClimb(run) + Costs.RETURN + surprise(step - lost, from.unseenSince(), index, 0)
                : Costs.IMPOSSIBLE;
    }

    private boolean isOutOfReach(Run level, long since, int index, double shown) {
        Run run = runs.get(index);
        double rate = Math.max(shown, rateAfter(index, level));
        return run.height() < 0
                || (!pace.isUnknown() && run.height() > OUT_OF_REACH * pace.most(run.time() - since, rate));
    }

    /** How fast the counter goes on after a fall, unless that may be a recovery or a spike. */
    private double rateAfter(int index, Run level) {
        if (index + 1 == runs.size()) {
            return 0;
        }
        Run run = runs.get(index);
        Run next = runs.get(index + 1);
        boolean holds = index + 2 == runs.size() || next.isBelow(runs.get(index + 2));
        return holds && next.isBelow(level) ? pace.rate(next.height() - run.height(), next.time() - run.until()) : 0;
    }

    private double surprise(double step, long since, int index, double shown) {
        if (pace.isUnknown()) {
            double highest = decided == null ? 0 : Math.abs(decided.run().height());
            for (int at = 0; at < index; at++) {
                highest = Math.max(highest, Math.abs(runs.get(at).height()));
            }
            return Costs.excess(step, highest == 0 ? FIRST_STEP : highest / STEPS_SO_FAR);
        }
        long elapsed = runs.get(index).time() - since;
        return pace.strictness() * Costs.excess(step, pace.usual(elapsed, shown))
                + Costs.excess(step, pace.most(elapsed, shown));
    }
}
