package weir.engine.operators.timewindow;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weir.engine.OperatorContext;
import weir.engine.operators.window.CarryOver;
import weir.engine.operators.window.Window;
import weir.engine.operators.window.WindowedSeries;
import weir.fold.Timeline;
import weir.lineage.Provenance;
import weir.time.Interval;

/**
 * Passes a window's change on to the later windows. One that fires with a new carry-over makes the next dirty, so a late reading
 * travels forward a window at a time, and only as far as it makes a difference.
 */
record Propagation(OperatorContext context, WindowAssigner assigner, Inheritance inheritance) {
    /** Returns how many windows it wrote beside the next. */
    int after(WindowedSeries series, Window window, Provenance readings, long now, boolean quiet) {
        int work = context.history().isUniform() ? 0 : tellWindowsOfOlderConfigs(series, window, readings);
        CarryOver carryOver = window.carryOver();
        Window next = carryOver == null ? null : successor(series, window, carryOver);
        if (next != null) {
            if (quiet) {
                next.markDirtyAndDue(window);
            } else {
                next.markDirtyLike(window, now);
            }
            next.backdate(window.staleFrom());
        }
        return work;
    }

    /**
     * Later windows from before a change of config are not emitted again for new readings before them, which would only take
     * their figures away. But they must know of those: if the config is changed back, their carry-over is no longer whole.
     */
    private int tellWindowsOfOlderConfigs(WindowedSeries series, Window window, Provenance readings) {
        int told = 0;
        Provenance handedOn = readings;
        for (Window next : series.windowsIn(Interval.from(window.end()))) {
            CarryOver carryOver = next.carryOver();
            if (carryOver == null
                    || carryOver.provenance().includes(handedOn)
                    || !(next.isExpired() || context.history().predatesChange(next.provenance()))
                    || series.restorePointOf(next.start(), series.before(next)) != null) {
                break;
            }
            handedOn = handedOn.with(next.provenance());
            next.setCarryOver(carryOver.with(handedOn), next.inherited());
            told++;
        }
        return told;
    }

    /** The later window whose row may have changed. It is opened if something reaches into it. */
    private @Nullable Window successor(WindowedSeries series, Window window, CarryOver carryOver) {
        long end = window.end();
        Window next = series.after(window);
        if ((next == null || next.start() > end)
                && !series.expired().holds(end)
                && reachesBeyond(series, end, carryOver)) {
            return series.open(series.spec().windowOf(end));
        }
        // Expired rows are final, but a merged value still reaches the kept ones behind them.
        for (; next != null && next.isExpired(); next = series.after(next)) {
            CarryOver before = next.carryOver();
            CarryOver merged = before == null ? null : before.with(carryOver.latest());
            if (Objects.equals(before, merged)) {
                return null;
            }
            next.setCarryOver(merged, next.inherited());
        }
        // One that is dirty anyway matters only if it has a row out there.
        return next != null && (!next.isDirty() || next.emission().exists()) && inheritsAnew(series, next)
                ? next
                : null;
    }

    /** Whether a held value, a cycle, a span, a counter's step or a sliding window goes on past a window's end. */
    private boolean reachesBeyond(WindowedSeries series, long end, CarryOver carryOver) {
        Timeline timeline = series.timeline();
        return (context.plan().fills() && carryOver.heldUntil() > end)
                || carryOver.cycleEnd() < end
                || assigner.reachesInto(series, end)
                || (context.plan().holdsValues()
                        && !carryOver.spans().overhangs().isEmpty())
                || (timeline != null && (timeline.sharesBeyond(end) || timeline.fillsFrom(end)));
    }

    private boolean inheritsAnew(WindowedSeries series, Window window) {
        CarryOver before = inheritance.into(series, window);
        return window.inherited()
                != inheritance.digest(series, window, before, assigner.startOf(series, window, before))
                        + assigner.digestOfEarlier(series, window);
    }
}
