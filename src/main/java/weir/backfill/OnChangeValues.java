package weir.backfill;

import weir.engine.operators.window.CarryOver;
import weir.engine.operators.window.Window;
import weir.engine.operators.window.WindowedSeries;
import weir.fold.Timeline;
import weir.merge.Merger;
import weir.time.Times;

/** Finds how far back a series' rows depend on fields that are sent on change, which no other reading replaces. */
final class OnChangeValues {
    private OnChangeValues() {}

    /** When the oldest such value was read that the windows from that time on inherit; never, if none is known. */
    static long oldestAt(WindowedSeries series, long time) {
        Timeline timeline = series.timeline();
        Merger merger = series.context().plan().merger();
        Window before = merger == null ? null : series.lastBefore(time);
        CarryOver carryOver = before == null ? null : before.carryOver();
        return Math.min(
                timeline == null ? Times.NEVER : timeline.oldestOnChange(time),
                merger == null || carryOver == null ? Times.NEVER : merger.oldestOnChange(carryOver.latest()));
    }
}
