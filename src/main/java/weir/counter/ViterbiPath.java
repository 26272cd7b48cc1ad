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
    private static final Move[] UP = {Move.CLIMB, Move.SWAP, Move.RETURN};
    private static final Move[] DOWN = {Move.WRAP, Move.RESTART, Move.SWAP};
    private static final double NEAR_ZERO = 0.05;
    private static final int WITHIN_REACH = 4;

    private final @Nullable Run decided;
    private final List<Run> runs;
    private final Pace pace;
    private final CounterRule rule;
    private final MoveCosts costs;
    private final CloseCalls closeCalls;

    // For each run, the cheapest way to it, and the runs after it as far as they were needed.
    private final List<TrellisNode> nodes;
    private final List<Stretch> stretches;

    /** There must be a run, and the runs must not change while this is in use. */
    ViterbiPath(@Nullable Anchor anchor, long deadline, List<Run> runs, Pace known, CounterRule rule) {
        this.decided = anchor == null ? null : anchor.run();
        this.runs = runs;
        nodes = new ArrayList<>(runs.size() + 1);
        stretches = new ArrayList<>(runs.size() + 1);
        Run first = decided == null ? runs.get(0) : decided;
        this.pace = known.isUnknown() ? FirstPace.guess(first, runs) : known;
        this.rule = rule;
        this.costs = new MoveCosts(anchor, runs, pace, rule, new Reach(runs, pace, rule));
        this.closeCalls = new CloseCalls(rule, pace, known.isUnknown() && Math.abs(first.height()) <= pace.most(0, 0));
        if (anchor != null) {
            add(TrellisNode.first(-1, anchor, 0), deadline);
        }
        for (int at = 0; at < runs.size(); at++) {
            add(cheapestTo(at), Times.NEVER);
        }
    }

    /** The true runs in order, given what the false ones after the last of them cost. */
    List<TrellisNode> trueRuns(ToDoubleFunction<Stretch> ending) {
        TrellisNode end = nodes.get(nodes.size() - 1);
        double least = end.cost();
        for (int at = nodes.size() - 2; at >= 0; at--) {
            double cost = costOfEnding(at, ending, least);
            if (cost < least) {
                least = cost;
                end = nodes.get(at);
            }
        }
        List<TrellisNode> path = new ArrayList<>();
        for (TrellisNode node = end; node != null && node.index() >= 0; node = node.before()) {
            path.add(0, node);
        }
        return path;
    }

    /** One for each run, on the path that {@link #trueRuns} gave for that ending. */
    List<Verdict> verdicts(List<TrellisNode> trueRuns, ToDoubleFunction<Stretch> ending) {
        boolean[] doubtful = doubts(trueRuns, ending);
        List<Verdict> verdicts = new ArrayList<>(runs.size());
        Run level = decided;
        for (TrellisNode node : trueRuns) {
            passOver(level, node.index(), node.move() == Move.RESTART, doubtful, verdicts);
            boolean late = node.move() == Move.RETURN;
            verdicts.add(new Verdict(kindOf(node, level), node.growth(), doubtful[node.index()] || late));
            level = node.run();
        }
        boolean restarting = rule.restarts() && runs.get(runs.size() - 1).height() >= 0;
        passOver(level, runs.size(), restarting, doubtful, verdicts);
        return verdicts;
    }

    private boolean[] doubts(List<TrellisNode> trueRuns, ToDoubleFunction<Stretch> ending) {
        boolean[] doubtful = new boolean[runs.size()];
        closeCalls.markWaysTo(trueRuns, doubtful);
        int end = trueRuns.isEmpty() ? 0 : trueRuns.get(trueRuns.size() - 1).index() + nodes.size() - runs.size();
        if (stretches.get(end).mayBeBurst()) {
            // Only what comes after a leap can tell a spike from growth or a swap.
            Arrays.fill(doubtful, nodes.get(end).index() + 1, runs.size(), true);
        }
        double close = costOfEnding(end, ending, Costs.IMPOSSIBLE)
                + closeCalls.margin(stretches.get(end).isFaulty());
        for (int at = 0; at < nodes.size(); at++) {
            TrellisNode other = nodes.get(at);
            if (at != end && costOfEnding(at, ending, close) < close) {
                closeCalls.mark(nodes.get(end), other, other.total(), runs.size() - 1, doubtful);
            }
        }
        return doubtful;
    }

    private double costOfEnding(int at, ToDoubleFunction<Stretch> ending, double limit) {
        double cost = nodes.get(at).cost();
        if (at == nodes.size() - 1) {
            return cost;
        }
        return reaches(at, runs.size(), limit) ? cost + ending.applyAsDouble(stretches.get(at)) : Costs.IMPOSSIBLE;
    }

    /** Whether a way from that node over all the runs before {@code end} may cost less than the limit. */
    private boolean reaches(int at, int end, double limit) {
        TrellisNode node = nodes.get(at);
        return node.cost() < limit && stretches.get(at).passesOver(runs, node.index() + 1, end, limit - node.cost());
    }

    private void passOver(
            @Nullable Run level, int end, boolean restarting, boolean[] doubtful, List<Verdict> verdicts) {
        while (verdicts.size() < end) {
            Run run = runs.get(verdicts.size());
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

    private void add(TrellisNode node, long deadline) {
        nodes.add(node);
        TrellisNode before = node.before();
        Run lastFalse = before != null && before.index() < node.index() - 1 ? runs.get(node.index() - 1) : null;
        stretches.add(new Stretch(node.anchor(), lastFalse, deadline, pace, rule));
    }

    /** Of equal ways the nearest wins, which calls the fewest readings false. */
    private TrellisNode cheapestTo(int index) {
        double least = decided == null ? costs.asFirst(index) : Costs.IMPOSSIBLE;
        Run run = runs.get(index);
        TrellisNode from = null;
        Move how = Move.SWAP;
        boolean overFault = index > 0;
        double close = least + closeCalls.margin(overFault);
        for (int at = nodes.size() - 1; at >= 0; at--) {
            if (!reaches(at, index, close)) {
                continue;
            }
            TrellisNode node = nodes.get(at);
            Stretch between = stretches.get(at);
            Move[] moves = run.isBelow(node.run()) ? DOWN : UP;
            for (int next = 0; next < moves.length && node.cost() < close; next++) {
                Move move = moves[next];
                double cost = node.cost() + costs.of(move, node, between, index, close);
                if (cost < least && !between.isOverdue(move, run)) {
                    overFault = between.isFaulty();
                    close = cost + closeCalls.margin(overFault);
                    if (least < close) {
                        closeCalls.add(from, how, index, least);
                    }
                    least = cost;
                    from = node;
                    how = move;
                } else if (cost < close) {
                    closeCalls.add(node, move, index, cost);
                }
            }
        }
        return from == null
                ? TrellisNode.first(index, new Anchor(run, null), least)
                : from.then(index, run, how, overFault, least, pace, rule);
    }
}
