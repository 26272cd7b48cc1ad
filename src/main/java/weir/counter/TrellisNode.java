package weir.counter;

import org.jspecify.annotations.Nullable;
import weir.value.Num;

/**
 * A run taken for true, with the cheapest way to it.
 *
 * @param index its place among the undecided runs; -1 for the last decided one
 * @param trueRuns how many undecided runs that way takes for true, with this one
 * @param shown the rate that the undecided steps up to here have shown, in which older ones fade
 * @param afterFault whether that way passes over a fault just before it
 * @param total the growth of the whole way
 * @param cost of the whole way
 */
record TrellisNode(
        int index,
        int trueRuns,
        Anchor anchor,
        Move move,
        Num growth,
        boolean afterFault,
        double total,
        double shown,
        double cost,
        @Nullable TrellisNode before) {
    private static final double FADING = 0.75;

    static TrellisNode first(int index, Anchor anchor, double cost) {
        return new TrellisNode(index, index < 0 ? 0 : 1, anchor, Move.SWAP, Num.ZERO, index > 0, 0, 0, cost, null);
    }

    Run run() {
        return anchor.run();
    }

    /** Whether the way to it takes the run just before it for false. */
    boolean followsFalseRun() {
        return before != null && before.index < index - 1;
    }

    TrellisNode then(
            int nextIndex, Run next, Move how, boolean overFault, double wayCost, Pace pace, CounterRule rule) {
        Num step = anchor.growth(how, next, rule);
        double rate = how.isStep() ? pace.rate(step.toDouble(), next.time() - run().until()) : 0;
        Anchor after = anchor.after(how, next, rule);
        double fastest = Math.max(rate, shown * FADING);
        return new TrellisNode(
                nextIndex, trueRuns + 1, after, how, step, overFault, total + step.toDouble(), fastest, wayCost, this);
    }
}
