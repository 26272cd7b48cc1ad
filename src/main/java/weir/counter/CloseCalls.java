package weir.counter;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.value.Num;

/** Finds where the cheapest path is in doubt: another is nearly as cheap, and gives materially different growth. */
final class CloseCalls {
    /** Of the larger growth that two paths give between their parting and their meeting. */
    private static final double MATERIAL = 0.05;
    /** Of the last cycle, where each row is a whole one. */
    private static final double MATERIAL_IN_CYCLE = 0.005;

    /** A way to a run that lost, or that the schedule forbids. A null {@code from} opens the series there. */
    private record Rival(@Nullable TrellisNode from, Move move, int index, double cost) {}

    private final List<Rival> rivals = new ArrayList<>();
    private final CounterRule rule;
    private final double marginIfPlain;
    private final double marginIfFaulty;

    CloseCalls(CounterRule rule, Pace pace, boolean justLeftZero) {
        this.rule = rule;
        double firstFault = justLeftZero ? Costs.CLOSE_AT_THE_START : Costs.CLOSE_TO_FIRST_FAULT;
        marginIfPlain = pace.hasCleanRecord() ? Costs.CLOSE_WHEN_CLEAN : Costs.CLOSE;
        marginIfFaulty = pace.hasCleanRecord() ? firstFault : Costs.CLOSE;
    }

    /**
     * A way that costs this much more than the cheapest is no rival.
     *
     * @param findsFault whether the cheapest passes over a fault
     */
    double margin(boolean findsFault) {
        return findsFault ? marginIfFaulty : marginIfPlain;
    }

    void add(@Nullable TrellisNode from, Move move, int index, double cost) {
        rivals.add(new Rival(from, move, index, cost));
    }

    /** Marks the runs on which the ways to the true ones are contested. */
    void markWaysTo(List<TrellisNode> trueRuns, boolean[] doubtful) {
        int next = 0;
        for (TrellisNode node : trueRuns) {
            for (; next < rivals.size() && rivals.get(next).index() <= node.index(); next++) {
                Rival rival = rivals.get(next);
                if (rival.index() == node.index() && rival.cost() < node.cost() + margin(node.afterFault())) {
                    TrellisNode from = rival.from();
                    Num step = from == null ? Num.ZERO : from.anchor().growth(rival.move(), node.run(), rule);
                    double total = from == null ? 0 : from.total() + step.toDouble();
                    mark(node, from, total, node.index(), doubtful);
                }
            }
        }
    }

    /**
     * Marks the runs from where two paths part up to {@code last}, if their growth differs.
     *
     * @param other the last true run of the other path before they meet
     */
    void mark(TrellisNode best, @Nullable TrellisNode other, double otherTotal, int last, boolean[] doubtful) {
        TrellisNode fork = fork(best, other);
        double larger = Math.max(best.total(), otherTotal) - (fork == null ? 0 : fork.total());
        double cycle = rule.schedule() == null ? 0 : best.anchor().lastPeak();
        if (Math.abs(best.total() - otherTotal) > Math.max(MATERIAL * larger, MATERIAL_IN_CYCLE * cycle)) {
            Arrays.fill(doubtful, fork == null ? 0 : fork.index() + 1, last + 1, true);
        }
    }

    /** The last run that both paths take for true, if there is one. */
    private static @Nullable TrellisNode fork(@Nullable TrellisNode one, @Nullable TrellisNode other) {
        while (one != null && other != null && one.index() != other.index()) {
            if (one.index() > other.index()) {
                one = one.before();
            } else {
                other = other.before();
            }
        }
        return other == null ? null : one;
    }
}
