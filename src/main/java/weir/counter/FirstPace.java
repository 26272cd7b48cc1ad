package weir.counter;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Guesses the pace of a counter that has no decided step yet, from the rises that nothing puts in doubt. */
final class FirstPace {
    private static final int LONGEST_EXCURSION = 4;
    /** Runs that lie further apart than this share of the leap to them look like a climb. */
    private static final double MOST_SPREAD = 0.75;

    private record Rise(double step, long elapsed) {}

    private FirstPace() {}

    static Pace guess(Run first, List<Run> runs) {
        List<Rise> rises = rises(first, withoutExcursions(first, runs));
        if (rises.isEmpty()) {
            rises = rises(first, runs);
        }
        Pace pace = new Pace();
        if (!rises.isEmpty()) {
            rises.sort(Comparator.comparingDouble(Rise::step));
            Rise middle = rises.get((rises.size() - 1) / 2);
            pace.learn(middle.step(), middle.elapsed(), first.time());
        }
        return pace;
    }

    private static List<Rise> rises(Run first, List<Run> runs) {
        List<Rise> rises = new ArrayList<>();
        Run before = first;
        Run top = first;
        for (int at = 0; at < runs.size(); at++) {
            Run run = runs.get(at);
            // What gets back to the top may be the end of a dip, and what leaps and falls may be a spike.
            Run from = run.isBelow(top) ? before : top;
            boolean holds = at + 1 == runs.size() || run.isBelow(runs.get(at + 1));
            double step = Steps.size(from.value(), run.value());
            if (step > 0 && (holds || step < from.height() / 2)) {
                rises.add(new Rise(step, run.time() - from.until()));
            }
            top = run.isBelow(top) ? top : run;
            before = run;
        }
        return rises;
    }

    /** A few runs that leap from a level and come back to just above it may be a spike, whose own rises say nothing. */
    private static List<Run> withoutExcursions(Run first, List<Run> runs) {
        List<Run> kept = new ArrayList<>();
        Run level = first;
        int at = 0;
        while (at < runs.size()) {
            at = afterExcursion(level, runs, at);
            level = runs.get(at++);
            kept.add(level);
        }
        return kept;
    }

    /** Where the counter is back from an excursion that begins at {@code start}; {@code start} if there is none. */
    private static int afterExcursion(Run level, List<Run> runs, int start) {
        double lowest = runs.get(start).height();
        double highest = lowest;
        for (int at = start + 1; at < runs.size() && at <= start + LONGEST_EXCURSION; at++) {
            double step = runs.get(at).height() - level.height();
            double leap = lowest - level.height();
            boolean back = step >= 0 && step < level.height() / 2;
            if (back && leap > 2 * runs.get(at).height() && highest - lowest < MOST_SPREAD * leap) {
                return at;
            }
            lowest = Math.min(lowest, runs.get(at).height());
            highest = Math.max(highest, runs.get(at).height());
        }
        return start;
    }
}
