package weir.pipeline;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.codec.Digest;
import weir.codec.Encoder;
import weir.fold.Recipe;
import weir.lineage.ConfigHistory;
import weir.lineage.Mismatches;
import weir.lineage.Provenance;
import weir.value.Interval;

/** Finds what a window takes over from those before it, and under which configs that was made. */
final class Inheritance {
    /** Further back than so many windows without a reading, what they hand on has to do. */
    private static final int MOST_ASKED = 64;

    private final Recipe recipe;
    private final ConfigHistory history;

    Inheritance(Workspace workspace) {
        recipe = workspace.recipe();
        history = workspace.history();
    }

    Carried into(Series series, Window window) {
        long start = window.interval.start();
        Window before = series.before(window);
        Map.Entry<Long, Carried> baseline = series.baselineOf(start, before);
        if (baseline != null) {
            return baseline.getValue();
        }
        Carried carried = before == null || before.carried == null ? Carried.NOTHING : before.carried;
        // A config that carried nothing has left its windows without that.
        return history.isUniform() ? carried : carried.with(since(series, before, start));
    }

    /** Of the readings in that window, and in any that were deleted between it and the time. */
    private Provenance since(Series series, @Nullable Window before, long start) {
        Provenance all = before == null ? Provenance.NONE : before.tally.provenance(before.interval);
        if (!series.forgotten.holds(start) && history.hasOneThatCarriedNothing()) {
            for (Interval stretch : series.forgotten.stretches()) {
                if (stretch.end() <= start && (before == null || stretch.end() > before.interval.end())) {
                    all = all.with(Provenance.LOST, stretch.end() - 1);
                }
            }
        }
        return all;
    }

    /**
     * Among those, and among the readings of the windows from one time to the other. It asks each window, since what they
     * hand on may be out of date until they are settled.
     */
    Mismatches mismatches(Series series, long from, long to, Provenance more) {
        Window window = history.isUniform()
                ? null
                : series.windows.get(series.rhythm.grid().windowOf(to));
        Provenance all = window == null ? more : more.with(window.tally.provenance(window.interval));
        for (int left = MOST_ASKED; window != null && window.interval.start() > from; left--) {
            Window before = series.before(window);
            if (left == 0 || series.baselineOf(window.interval.start(), before) != null) {
                return history.mismatches(all.with(into(series, window).provenance()));
            }
            all = all.with(since(series, before, window.interval.start()));
            all = before != null && before.forgotten && before.carried != null
                    ? all.with(before.carried.provenance())
                    : all;
            window = before;
        }
        return history.mismatches(all);
    }

    /**
     * Tells later windows from before a change that the window has readings which they do not know of. They are not sent
     * again for that, which would only take their figures away. But if the config is changed back, what they hand on is no
     * longer whole. Windows fetched before, but for this one, must be fetched again.
     *
     * @return how many it has told
     */
    int notifyOlderWindows(Series series, Window window, Provenance readings) {
        if (history.isUniform()) {
            return 0;
        }
        int told = 0;
        Provenance handedOn = readings;
        for (Window next = series.after(window); next != null; next = series.after(next)) {
            Carried carried = next.carried;
            Provenance own = next.tally.provenance(next.interval);
            if (carried == null
                    || carried.provenance().includes(handedOn)
                    || !(next.forgotten || history.predatesChange(own))
                    || series.baselineOf(next.interval.start(), series.before(next)) != null) {
                break;
            }
            handedOn = handedOn.with(own);
            next.carried = carried.with(handedOn);
            series.windows.put(next);
            series.trim();
            told++;
        }
        series.windows.put(window);
        return told;
    }

    /** Changes when the window's row may, because of what comes before it. */
    long digest(Series series, Window window, Carried before, long start) {
        Encoder inherited = new Encoder().signed(start).signed(Math.max(before.heldUntil(), start));
        before.latest().write(inherited.count(recipe.fills() ? before.unquoted() : 0));
        if (series.timeline != null) {
            inherited.raw(series.timeline.inheritedAt(start));
        }
        Mismatches mismatches = history.mismatches(before.provenance());
        if (!mismatches.isEmpty() && !history.predatesChange(window.tally.provenance(window.interval))) {
            inherited.fixed(mismatches.digest());
        }
        return new Digest().add(inherited.toBytes()).value();
    }
}
