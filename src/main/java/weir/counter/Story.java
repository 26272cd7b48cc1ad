package weir.counter;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.counter.Verdict.Kind;
import weir.value.Num;
import weir.value.Times;

/** The cheapest account of the undecided runs: which are true, and how the counter moved from each of those to the next. */
final class Story {
    /** A counter cannot have climbed from zero to this many times the most that it is known to grow in the time. */
    private static final int OUT_OF_REACH = 20;

    private static final int FAR_OUT_OF_REACH = 100_000;
    private static final double NEAR_ZERO = 0.05;

    /** A true run, with the cheapest way to it. The index is -1 for the last decided one. */
    record Link(
            int index,
            Footing footing,
            Move move,
            Num growth,
            double cost,
            @Nullable Link before) {}

    private final List<Run> runs;
    private final Pace pace;
    private final CounterRule rule;
    private final List<Link> links = new ArrayList<>();
    private final List<Stretch> stretches = new ArrayList<>();
    private final List<Link> chosen = new ArrayList<>();
    private double highest;

    Story(@Nullable Footing footing, long deadline, List<Run> runs, Pace known, CounterRule rule) {
        this.runs = runs;
        this.pace = known.isUnknown() ? guess(footing, runs) : known;
        this.rule = rule;
        if (footing != null) {
            add(new Link(-1, footing, Move.CLIMB, Num.ZERO, 0, null), deadline);
        }
        for (int at = 0; at < runs.size(); at++) {
            Link link = cheapestTo(at, footing == null);
            for (Stretch stretch : stretches) {
                stretch.add(runs.get(at));
            }
            add(link, Times.NEVER);
        }
        Link end = links.get(links.size() - 1);
        double least = end.cost();
        for (int at = links.size() - 2; at >= 0; at--) {
            double cost = links.get(at).cost() + stretches.get(at).atEnd();
            if (cost < least) {
                least = cost;
                end = links.get(at);
            }
        }
        for (Link link = end; link != null && link.index() >= 0; link = link.before()) {
            chosen.add(0, link);
        }
    }

    List<Link> chosen() {
        return chosen;
    }

    /** Gives the verdicts of the first {@code count} runs. */
    void tell(@Nullable Footing footing, int count, Verdicts out) {
        Run level = footing == null ? null : footing.run();
        int next = 0;
        for (int at = 0; at < count; at++) {
            Run run = runs.get(at);
            Link link = next < chosen.size() ? chosen.get(next) : null;
            if (link != null && link.index() == at) {
                out.accept(run.at(), new Verdict(kindOfTrue(level, link), link.growth()));
                level = run;
                next++;
            } else {
                out.accept(run.at(), new Verdict(kindOfFalse(level, run, link), Num.ZERO));
            }
        }
    }

    private static Kind kindOfTrue(@Nullable Run level, Link link) {
        return switch (link.move()) {
            case CLIMB, WRAP, RETURN -> Kind.CLIMB;
            case SWAP -> Kind.BASELINE;
            case RESTART ->
                level != null && link.footing().run().height() > NEAR_ZERO * level.height()
                        ? Kind.HIDDEN_RESET
                        : Kind.RESET;
        };
    }

    private Kind kindOfFalse(@Nullable Run level, Run run, @Nullable Link next) {
        if (level == null || level.isBelow(run)) {
            return Kind.GLITCH;
        }
        if (Stretch.isJitter(level, run, pace)) {
            return Kind.JITTER;
        }
        boolean restarting = next == null ? run.height() >= 0 : next.move() == Move.RESTART;
        return restarting ? Kind.FALLING : Kind.GLITCH;
    }

    private void add(Link link, long deadline) {
        links.add(link);
        stretches.add(new Stretch(link.footing().run(), deadline, pace, rule));
        highest = Math.max(highest, Math.abs(link.footing().run().height()));
    }

    private Link cheapestTo(int index, boolean mayBeFirst) {
        Run run = runs.get(index);
        double least = mayBeFirst ? asFirst(index) : Costs.IMPOSSIBLE;
        Link from = null;
        Move how = Move.SWAP;
        for (int at = links.size() - 1; at >= 0; at--) {
            Link link = links.get(at);
            for (Move move : MOVES) {
                double cost = link.cost() < least ? link.cost() + cost(link, stretches.get(at), move, run) : least;
                if (cost < least) {
                    least = cost;
                    from = link;
                    how = move;
                }
            }
        }
        if (from == null) {
            return new Link(index, Footing.first(run), Move.SWAP, Num.ZERO, least, null);
        }
        Footing footing = from.footing();
        return new Link(index, footing.after(how, run, rule), how, footing.growth(how, run, rule), least, from);
    }

    private static final Move[] MOVES = Move.values();

    /** A series may open with spikes. */
    private double asFirst(int index) {
        for (int at = 0; at < index; at++) {
            if (!runs.get(index).isBelow(runs.get(at)) || runs.get(at).count() > 3 || pace.isUnknown()) {
                return Costs.IMPOSSIBLE;
            }
        }
        return index == 0
                ? 0
                : isOutOfReach(runs.get(index - 1), runs.get(index)) ? index * (Costs.SWAP - 1) : Costs.IMPOSSIBLE;
    }

    private double cost(Link from, Stretch between, Move move, Run run) {
        Footing footing = from.footing();
        Run level = footing.run();
        long elapsed = run.time() - level.until();
        boolean falls = run.isBelow(level);
        double step = Steps.size(level.value(), run.value());
        Num wrap = rule.wrap();
        return switch (move) {
            case CLIMB -> falls ? Costs.IMPOSSIBLE : between.beforeClimb(run) + surprise(step, elapsed, from);
            case WRAP ->
                falls && wrap != null && run.height() >= 0 && level.value().compareTo(wrap) <= 0
                        ? between.beforeWrap(run) + surprise(step + wrap.toDouble(), elapsed, from)
                        : Costs.IMPOSSIBLE;
            case RESTART ->
                falls && !isOutOfReach(level, run)
                        ? between.beforeRestart(run) + restart(run) + surprise(run.height(), elapsed, null)
                        : Costs.IMPOSSIBLE;
            case SWAP ->
                (falls ? isOutOfReach(level, run) : isFarOutOfReach(level, run))
                        ? between.beforeSwap(run) + Costs.SWAP + (falls ? 0 : Costs.SWAP)
                        : Costs.IMPOSSIBLE;
            case RETURN ->
                footing.mayReturnAt(run)
                                && run.height() >= footing.lost().toDouble()
                                && step > footing.lost().toDouble() / 2
                        ? between.beforeClimb(run)
                                + Costs.RETURN
                                + surprise(step - footing.lost().toDouble(), elapsed, null)
                        : Costs.IMPOSSIBLE;
        };
    }

    private double restart(Run run) {
        boolean unexpected = rule.schedule() != null && rule.deadline(run.time()) == Times.NEVER;
        return Costs.RESTART + (unexpected ? Costs.OFF_SCHEDULE : 0);
    }

    private boolean isOutOfReach(Run level, Run run) {
        return run.height() < 0
                || (!pace.isUnknown() && run.height() > OUT_OF_REACH * pace.most(run.time() - level.until()));
    }

    private boolean isFarOutOfReach(Run level, Run run) {
        return pace.isWellKnown()
                && Steps.size(level.value(), run.value()) > FAR_OUT_OF_REACH * pace.most(run.time() - level.time());
    }

    private double surprise(double step, long elapsed, @Nullable Link after) {
        if (pace.isUnknown()) {
            return highest == 0 ? 0 : Costs.excess(step, highest / 16);
        }
        double stepBefore =
                after == null || after.move() != Move.CLIMB ? 0 : after.growth().toDouble();
        return Costs.A * Costs.excess(step, pace.usual(elapsed))
                + Costs.BB * Costs.excess(step, Math.max(stepBefore, pace.most(elapsed)));
    }

    /** Before any step is decided, the pace is that of the middle one among the rises that nothing puts in doubt. */
    private static Pace guess(@Nullable Footing footing, List<Run> runs) {
        record Rise(double step, long elapsed) {}
        List<Rise> rises = new ArrayList<>();
        Run before = footing == null ? runs.get(0) : footing.run();
        Run top = before;
        for (int at = 0; at < runs.size(); at++) {
            Run run = runs.get(at);
            Run from = run.isBelow(top) ? before : top;
            if (from.isBelow(run) && (at + 1 == runs.size() || run.isBelow(runs.get(at + 1)))) {
                rises.add(new Rise(Steps.size(from.value(), run.value()), run.time() - from.until()));
            }
            top = run.isBelow(top) ? top : run;
            before = run;
        }
        Pace pace = new Pace();
        if (!rises.isEmpty()) {
            rises.sort(Comparator.comparingDouble(Rise::step));
            Rise middle = rises.get((rises.size() - 1) / 2);
            pace.learn(middle.step(), middle.elapsed(), 0);
        }
        return pace;
    }
}
