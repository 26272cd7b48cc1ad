package weir.counter;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import weir.counter.Verdict.Kind;
import weir.time.Times;
import weir.value.Num;

/**
 * The cheapest account of the undecided runs: which of them are true, and how the counter moved from each of those to
 * the next. It is a shortest path, on which a {@link Move} leads from one true run to a later one and the {@link
 * Stretch} between them is false.
 */
final class ViterbiPath {
    private static final double NEAR_ZERO = 0.05;
    private static final int WITHIN_REACH = 4;

    private final @Nullable Run decided;
    private final long deadline;
    private final Run[] runs;
    private final Pace pace;
    private final CounterRule rule;
    private final MoveCosts costs;
    private final CloseCalls closeCalls;

    // For the decided run and each later one: the cheapest way to it, and the runs after it as far as they were needed.
    private final TrellisNode[] nodes;
    private final @Nullable Stretch[] stretches;
    private int size;

    // Each node's height and least swap up, at hand for the loop over all pairs of nodes.
    private final double[] levels;
    private final double[] leastSwaps;

    /** The most runs that a way so far takes for true. */
    private int mostTrue;

    /** There must be a run, and the pace must not change while this is in use. */
    ViterbiPath(@Nullable Anchor anchor, long deadline, Run[] runs, Pace known, CounterRule rule) {
        this.decided = anchor == null ? null : anchor.run();
        this.deadline = deadline;
        this.runs = runs;
        nodes = new TrellisNode[runs.length + (anchor == null ? 0 : 1)];
        stretches = new Stretch[nodes.length];
        levels = new double[nodes.length];
        leastSwaps = new double[nodes.length];
        Run first = decided == null ? runs[0] : decided;
        this.pace = known.isUnknown() ? FirstPace.guess(first, List.of(runs)) : known;
        this.rule = rule;
        this.costs = new MoveCosts(anchor, runs, pace, rule, new Reach(runs, pace, rule));
        this.closeCalls = new CloseCalls(rule, pace, known.isUnknown() && Math.abs(first.height()) <= pace.most(0, 0));
        if (anchor != null) {
            add(TrellisNode.first(-1, anchor, 0));
        }
    }

    /**
     * The true runs in order, given what the false ones after the last of them cost.
     *
     * @param fewest if no path has that many, it stops as soon as it can tell, and gives none
     */
    List<TrellisNode> trueRuns(ToDoubleFunction<Stretch> ending, int fewest) {
        for (int left = nodes.length - size; left > 0; left--) {
            if (mostTrue + left < fewest) {
                return List.of();
            }
            add(cheapestTo(runs.length - left));
        }
        TrellisNode end = nodes[size - 1];
        double least = end.cost();
        for (int at = size - 2; at >= 0; at--) {
            double cost = costOfEnding(at, ending, least);
            if (cost < least) {
                least = cost;
                end = nodes[at];
            }
        }
        TrellisNode[] path = new TrellisNode[end.trueRuns()];
        for (TrellisNode node = end; node != null && node.index() >= 0; node = node.before()) {
            path[node.trueRuns() - 1] = node;
        }
        return Arrays.asList(path);
    }

    /**
     * One for each of the first runs, on the path that {@link #trueRuns} gave for that ending.
     *
     * @param count how many are wanted
     */
    List<Verdict> verdicts(List<TrellisNode> trueRuns, ToDoubleFunction<Stretch> ending, int count) {
        boolean[] doubtful = doubts(trueRuns, ending, count);
        List<Verdict> verdicts = new ArrayList<>(count);
        Run level = decided;
        for (int at = 0; at < trueRuns.size() && verdicts.size() < count; at++) {
            TrellisNode node = trueRuns.get(at);
            passOver(level, Math.min(count, node.index()), node.move() == Move.RESTART, doubtful, verdicts);
            if (node.index() < count) {
                boolean late = node.move() == Move.RETURN;
                verdicts.add(new Verdict(kindOf(node, level), node.growth(), doubtful[node.index()] || late));
            }
            level = node.run();
        }
        boolean restarting = rule.restarts() && runs[runs.length - 1].height() >= 0;
        passOver(level, count, restarting, doubtful, verdicts);
        return verdicts;
    }

    /** Right for the first {@code count} runs. */
    private boolean[] doubts(List<TrellisNode> trueRuns, ToDoubleFunction<Stretch> ending, int count) {
        boolean[] doubtful = new boolean[runs.length];
        closeCalls.markWaysTo(trueRuns, doubtful);
        int end = trueRuns.isEmpty() ? 0 : trueRuns.get(trueRuns.size() - 1).index() + size - runs.length;
        if (stretchAfter(end).mayBeBurst()) {
            // Only what comes after a leap can tell a spike from growth or a swap.
            Arrays.fill(doubtful, nodes[end].index() + 1, runs.length, true);
        }
        double close = costOfEnding(end, ending, Costs.IMPOSSIBLE)
                + closeCalls.margin(stretchAfter(end).isFaulty());
        for (int at = 0; at < size; at++) {
            TrellisNode other = nodes[at];
            if (at != end && !isOnPathFrom(count - 1, other, trueRuns) && costOfEnding(at, ending, close) < close) {
                closeCalls.mark(nodes[end], other, other.total(), runs.length - 1, doubtful);
            }
        }
        return doubtful;
    }

    /** An ending at such a node agrees with the path about the runs up to that index. */
    private static boolean isOnPathFrom(int index, TrellisNode node, List<TrellisNode> path) {
        return node.index() >= index
                && node.trueRuns() <= path.size()
                && path.get(node.trueRuns() - 1).index() == node.index();
    }

    /** One that cannot be below the limit is not worked out. */
    private double costOfEnding(int at, ToDoubleFunction<Stretch> ending, double limit) {
        TrellisNode node = nodes[at];
        if (at == size - 1) {
            return node.cost();
        }
        boolean mayBeBelow = node.cost() + Stretch.leastCost(runsAbove(at), node.followsFalseRun()) < limit
                && reaches(at, runs.length, limit);
        return mayBeBelow ? node.cost() + ending.applyAsDouble(stretchAfter(at)) : Costs.IMPOSSIBLE;
    }

    private int runsAbove(int at) {
        int above = 0;
        for (int later = at + 1; later < size; later++) {
            above += levels[later] > levels[at] ? 1 : 0;
        }
        return above;
    }

    /** Whether a way from that node over all the runs before {@code end} may cost less than the limit. */
    private boolean reaches(int at, int end, double limit) {
        TrellisNode node = nodes[at];
        return node.cost() < limit && stretchAfter(at).passesOver(runs, node.index() + 1, end, limit - node.cost());
    }

    private void passOver(
            @Nullable Run level, int end, boolean restarting, boolean[] doubtful, List<Verdict> verdicts) {
        while (verdicts.size() < end) {
            Run run = runs[verdicts.size()];
            Kind kind = Kind.GLITCH;
            if (level != null && run.isBelow(level)) {
                kind = Stretch.isJitter(level, run, pace) ? Kind.JITTER : restarting ? Kind.FALLING : Kind.GLITCH;
            }
            verdicts.add(new Verdict(kind, Num.ZERO, doubtful[verdicts.size()]));
        }
    }

    private Kind kindOf(TrellisNode node, @Nullable Run level) {
        return switch (node.move()) {
            case CLIMB, RETURN -> Kind.CLIMB;
            case WRAP -> Kind.WRAP;
            case SWAP -> level == null ? Kind.BASELINE : Kind.NEW_BASELINE;
            case RESTART -> level != null && hidesZero(level, node.run()) ? Kind.HIDDEN_RESET : Kind.RESET;
        };
    }

    /** Whether the counter had time to pass through zero unseen, and did not merely fall to a floor above it. */
    private boolean hidesZero(Run level, Run run) {
        long elapsed = run.time() - level.until();
        return run.height() > NEAR_ZERO * level.height()
                && (pace.isUnknown()
                        || pace.silence(elapsed) > 0
                        || run.height() <= WITHIN_REACH * pace.fastest() * (double) elapsed);
    }

    private void add(TrellisNode node) {
        levels[size] = node.run().height();
        leastSwaps[size] = costs.leastSwapUp(node);
        nodes[size++] = node;
        mostTrue = Math.max(mostTrue, node.trueRuns());
    }

    private Stretch stretchAfter(int at) {
        Stretch stretch = stretches[at];
        if (stretch == null) {
            TrellisNode node = nodes[at];
            Run lastFalse = node.followsFalseRun() ? runs[node.index() - 1] : null;
            stretch = new Stretch(node.anchor(), lastFalse, node.index() < 0 ? deadline : Times.NEVER, pace, rule);
            stretches[at] = stretch;
        }
        return stretch;
    }

    /** Of equal ways the nearest wins, which calls the fewest readings false. */
    private TrellisNode cheapestTo(int index) {
        double height = runs[index].height();
        Choice choice = new Choice(index);
        double highestOnTheWay = Double.NEGATIVE_INFINITY;
        for (int at = size - 1; at >= 0; at--) {
            // A climb passes over no run that lies on its way, which rules out most nodes.
            double level = levels[at];
            if (level >= highestOnTheWay || height - level > leastSwaps[at]) {
                offerWaysFrom(at, choice);
                highestOnTheWay = level > highestOnTheWay && level <= height ? level : highestOnTheWay;
            }
        }
        return choice.node();
    }

    private void offerWaysFrom(int at, Choice choice) {
        TrellisNode node = nodes[at];
        int index = choice.index;
        if (at == size - 1 && costs.mustClimb(node, index)) {
            // The usual way passes over nothing, and so needs no stretch.
            double cost = node.cost() + costs.climb(node, node.run().until(), index);
            choice.offer(node, Move.CLIMB, cost, false, true);
        } else if (reaches(at, index, choice.close)) {
            Stretch between = stretchAfter(at);
            for (Move move : costs.movesTo(index, node)) {
                double cost = node.cost() + costs.of(move, node, between, index, choice.close);
                choice.offer(node, move, cost, between.isFaulty(), !between.isOverdue(move, runs[index]));
            }
        }
    }

    /** The cheapest way to one run so far. It notes those that come close. */
    private final class Choice {
        private final int index;
        private @Nullable TrellisNode from;
        private Move move = Move.SWAP;
        private boolean overFault;
        private double least;

        /** A way that costs this much is of no interest. */
        private double close;

        Choice(int index) {
            this.index = index;
            overFault = index > 0;
            least = decided == null ? costs.asFirst(index) : Costs.IMPOSSIBLE;
            close = least + closeCalls.margin(overFault);
        }

        /** @param allowed false if the schedule forbids it, so that it can only be a rival */
        void offer(TrellisNode node, Move how, double cost, boolean faulty, boolean allowed) {
            if (cost < least && allowed) {
                close = cost + closeCalls.margin(faulty);
                if (least < close) {
                    closeCalls.add(from, move, index, least);
                }
                from = node;
                move = how;
                overFault = faulty;
                least = cost;
            } else if (cost < close) {
                closeCalls.add(node, how, index, cost);
            }
        }

        TrellisNode node() {
            return from == null
                    ? TrellisNode.first(index, new Anchor(runs[index], null), least)
                    : from.then(index, runs[index], move, overFault, least, pace, rule);
        }
    }
}
