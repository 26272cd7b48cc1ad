package weir.query;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.row.TimeStyle;
import weir.time.CalendarDuration;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

/** The holes that one series' rows leave in a range. Rows come in order of start, so it only tracks the latest end. */
final class Coverage {
    private static final int MOST_HOLES_LISTED = 20;

    private final Interval range;
    private final List<Value> holes = new ArrayList<>();
    private long reached;
    private long holeCount;
    private long missing;
    private long span;

    Coverage(Interval range) {
        this.range = range;
        reached = range.start();
    }

    /** @param covers whether the row gives cover, and does not only show how long rows are */
    void add(long start, long end, boolean covers) {
        span = span == 0 ? end - start : span;
        if (covers) {
            reach(start);
            reached = Math.max(reached, end);
        }
    }

    private void reach(long time) {
        if (time > reached) {
            missing += time - reached;
            if (holeCount++ < MOST_HOLES_LISTED) {
                holes.add(show(new Interval(reached, time)));
            }
            reached = time;
        }
    }

    static Fields show(Interval stretch) {
        return Fields.EMPTY
                .with("from", TimeStyle.ISO.show(stretch.start()))
                .with("to", TimeStyle.ISO.show(stretch.end()));
    }

    boolean hasRows() {
        return span > 0;
    }

    /**
     * After the last row: what is missing, or null if nothing is.
     *
     * @param asked the unit in which to count; null for the rows' span
     */
    @Nullable
    Fields shortfall(Fields key, @Nullable CalendarDuration asked, Schema schema) {
        reach(range.end());
        if (holeCount == 0) {
            return null;
        }
        CalendarDuration usual = schema.usualSpan();
        long unit = asked != null ? asked.longest() : span == 0 && usual != null ? usual.longest() : span;
        // Rounded, because days and months differ in length.
        Value intervals = unit == 0 ? Value.NULL : Num.of(Math.max(holeCount, (missing + unit / 2) / unit));
        return new Fields.Builder()
                .put("key", key)
                .put("missing", new Value.Text(CalendarDuration.of(missing).toString()))
                .put("missing_seconds", Times.seconds(missing))
                .put("missing_intervals", intervals)
                .put("hole_count", Num.of(holeCount))
                .put("holes", new Value.Items(holes))
                .build();
    }
}
