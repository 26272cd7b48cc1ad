package weir.engine.operators.timewindow;

import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weir.codec.Digest;
import weir.codec.Encoder;
import weir.engine.operators.window.CarryOver;
import weir.engine.operators.window.Window;
import weir.engine.operators.window.WindowedSeries;
import weir.fold.AggregationPlan;
import weir.fold.Timeline;
import weir.lineage.ConfigHistory;
import weir.lineage.Mismatches;
import weir.lineage.Provenance;
import weir.time.Interval;

/** Finds what a window takes over from those before it, and under which configs that was made. It changes nothing. */
record Inheritance(AggregationPlan plan, ConfigHistory history) {
    /** Further back than so many windows without a reading, their carry-over has to do. */
    private static final int MOST_ASKED = 64;

    CarryOver into(WindowedSeries series, Window window) {
        Window before = series.before(window);
        Map.Entry<Long, CarryOver> restorePoint = series.restorePointOf(window.start(), before);
        if (restorePoint != null) {
            return restorePoint.getValue();
        }
        CarryOver carryOver = Objects.requireNonNullElse(before == null ? null : before.carryOver(), CarryOver.NOTHING);
        // A config whose windows were independent has left them without a carry-over.
        return history.isUniform() ? carryOver : carryOver.with(since(series, before, window.start()));
    }

    /** Of the readings in that window, and in any that were deleted between it and the time. */
    private Provenance since(WindowedSeries series, @Nullable Window before, long start) {
        Provenance all = before == null ? Provenance.NONE : before.provenance();
        if (!series.expired().holds(start) && history.hasOneThatCarriedNothing()) {
            for (Interval stretch : series.expired().stretches()) {
                if (stretch.end() <= start && (before == null || stretch.end() > before.end())) {
                    all = all.with(Provenance.LOST, stretch.end() - 1);
                }
            }
        }
        return all;
    }

    /**
     * Among the given configs and those of the windows from one time to the other. It asks each window, since a dirty one's
     * carry-over is out of date.
     */
    Mismatches mismatches(WindowedSeries series, long from, long to, Provenance more) {
        Window window = history.isUniform() ? null : series.get(series.spec().windowOf(to));
        Provenance all = window == null ? more : more.with(window.provenance());
        for (int left = MOST_ASKED; window != null && window.start() > from; left--) {
            Window before = series.before(window);
            if (left == 0 || series.restorePointOf(window.start(), before) != null) {
                return history.mismatches(all.with(into(series, window).provenance()));
            }
            all = all.with(since(series, before, window.start()));
            CarryOver finalCarryOver = before != null && before.isExpired() ? before.carryOver() : null;
            all = finalCarryOver == null ? all : all.with(finalCarryOver.provenance());
            window = before;
        }
        return history.mismatches(all);
    }

    /** Changes when the window's row may, because of what comes before it. */
    long digest(WindowedSeries series, Window window, CarryOver before, long start) {
        Encoder inherited = new Encoder().signed(start).signed(Math.max(before.heldUntil(), start));
        before.latest().write(inherited.count(plan.fills() ? before.unquoted() : 0));
        if (plan.spans()) {
            before.spans().write(inherited);
        }
        Timeline timeline = series.timeline();
        if (timeline != null) {
            inherited.raw(timeline.inheritedAt(start));
        }
        Mismatches mismatches = history.mismatches(before.provenance());
        if (!mismatches.isEmpty() && !history.predatesChange(window.provenance())) {
            inherited.fixed(mismatches.digest());
        }
        return new Digest().add(inherited.toBytes()).value();
    }
}
