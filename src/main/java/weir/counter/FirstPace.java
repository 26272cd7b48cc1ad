package weir.counter;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Guesses the pace of a counter that has no decided step yet, from the rises that nothing puts in doubt. */
final class FirstPace {
    private record Rise(double step, long elapsed) {}

    private FirstPace() {}

    static Pace guess(Run first, List<Run> runs) {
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
        Pace pace = new Pace();
        if (!rises.isEmpty()) {
            rises.sort(Comparator.comparingDouble(Rise::step));
            Rise middle = rises.get((rises.size() - 1) / 2);
            pace.learn(middle.step(), middle.elapsed(), first.time());
        }
        return pace;
    }
}
