package weir.counter;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import weir.counter.Verdict.Kind;
import weir.time.Times;
import weir.value.Num;

/**
 * The cheapest account of the undecided runs: which of them are true, and how the counter moved from each of those to
 * the next. It is a shortest path, on which a {@node Move} leads from one true run to a later one and the {@node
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

    // For each run, the cheapest way to it, and all runs after it.
    private final List<TrellisNode> nodes;
    private final List<Stretch> stretches;

    /** There must be a run, and the runs must not change while this is in use. */
    ViterbiPath(@Nullable Anchor anchor, long deadline, List<Run> runs, Pace known, CounterRule rule) {
        this.decided = anchor == null ? null : anchor.run();
        this.runs = runs;
        nodes = new ArrayList<>(runs.size() + 1);
        stretches = new ArrayList<>(runs.size() + 1);
        this.pace = known.isUnknown() ? FirstPace.guess(decided == null ? runs.get(0) : decided, runs) : known;
        this.rule = rule;
        this.costs = new MoveCosts(anchor, runs, pace, rule);
        if (anchor != null) {
            add(TrellisNode.first(-1, anchor, 0), deadline);
        }
        for (int at = 0; at < runs.size(); at++) {
            TrellisNode node = cheapestTo(at);
            for (int earlier = 0; earlier < stretches.size(); earlier++) {
                stretches.get(earlier).add(runs.get(at));
            }
            add(node, Times.NEVER);
        }
    }

    /** The true runs in order, given what the false ones after the last of them cost. */
    List<TrellisNode> trueRuns(ToDoubleFunction<Stretch> ending) {
        TrellisNode end = nodes.get(nodes.size() - 1);
        double least = end.cost();
        for (int at = nodes.size() - 2; at >= 0; at--) {
            double cost = nodes.get(at).cost() + ending.applyAsDouble(stretches.get(at));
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

    /** One for each run. */
    List<Verdict> verdicts(List<TrellisNode> trueRuns) {
        List<Verdict> verdicts = new ArrayList<>(runs.size());
        Run level = decided;
        for (TrellisNode node : trueRuns) {
            passOver(level, node.index(), node.move() == Move.RESTART, verdicts);
            verdicts.add(new Verdict(kindOf(node, level), node.growth()));
            level = node.run();
        }
        passOver(level, runs.size(), runs.get(runs.size() - 1).height() >= 0, verdicts);
        return verdicts;
    }

    private void passOver(@Nullable Run level, int end, boolean restarting, List<Verdict> verdicts) {
        while (verdicts.size() < end) {
            Run run = runs.get(verdicts.size());
            Kind kind = Kind.GLITCH;
            if (level != null && run.isBelow(level)) {
                kind = Stretch.isJitter(level, run, pace) ? Kind.JITTER : restarting ? Kind.FALLING : Kind.GLITCH;
            }
            verdicts.add(new Verdict(kind, Num.ZERO));
        }
    }

    private Kind kindOf(TrellisNode node, @Nullable Run level) {
        return switch (node.move()) {
            case CLIMB, WRAP, RETURN -> Kind.CLIMB;
            case SWAP -> Kind.BASELINE;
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
        stretches.add(new Stretch(node.anchor(), deadline, pace, rule));
    }

    /** Of equal ways the nearest wins, which calls the fewest readings false. */
    private TrellisNode cheapestTo(int index) {
        double least = decided == null ? costs.asFirst(index) : Costs.IMPOSSIBLE;
        Run run = runs.get(index);
        TrellisNode from = null;
        Move how = Move.SWAP;
        for (int at = nodes.size() - 1; at >= 0; at--) {
            TrellisNode node = nodes.get(at);
            Stretch between = stretches.get(at);
            Move[] moves = run.isBelow(node.run()) ? DOWN : UP;
            for (int move = 0; move < moves.length && node.cost() < least; move++) {
                double cost = node.cost() + costs.of(moves[move], node, between, index, least);
                if (cost < least) {
                    least = cost;
                    from = node;
                    how = moves[move];
                }
            }
        }
        return from == null
                ? TrellisNode.first(index, Anchor.first(run), least)
                : from.then(index, run, how, least, pace, rule);
    }
}
