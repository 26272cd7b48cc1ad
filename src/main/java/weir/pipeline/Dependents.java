package weir.pipeline;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.codec.Store;
import weir.message.Reading;
import weir.value.Interval;
import weir.value.SeriesKey;
import weir.value.Times;
import weir.window.Ranges;

/**
 * Finds how far the rows after a backfill's range depend on it, through a merged value, a held value, a counter's step or
 * a cycle's edge. A second engine gets only the readings after the range: a row that it gets wrong depends on the others.
 */
final class Dependents {
    /** One series' readings after the range, in the order in which they came. */
    private static final class Arrivals {
        long newest = -Times.NEVER;
        long stampOfNewest;

        /** The windows of readings that the service may have refused as too late. */
        @Nullable
        Ranges late;
    }

    private final Pipeline pipeline;
    private final Interval range;
    private final Engine afterRange;
    private final Map<SeriesKey, Arrivals> arrivals = new HashMap<>();

    Dependents(Pipeline pipeline, Interval range, Store scratch) {
        this.pipeline = pipeline;
        this.range = range;
        afterRange = new Engine(
                pipeline,
                scratch,
                Sink.NOWHERE,
                EmitStrategy.AT_END,
                () -> Runtime.getRuntime().maxMemory() / 6);
    }

    void accept(Reading reading, long now) {
        if (reading.time() >= range.end()
                && reading.time() >= pipeline.widen(reading.key(), range).end()) {
            afterRange.accept(reading, now);
            noteArrival(reading);
        }
    }

    private void noteArrival(Reading reading) {
        Arrivals series = arrivals.computeIfAbsent(reading.key(), first -> new Arrivals());
        long stamp = reading.moment().stamp() * Times.MILLISECOND;
        if (reading.time() >= series.newest) {
            series.newest = reading.time();
            series.stampOfNewest = stamp;
        } else if (stamp >= series.stampOfNewest
                && series.newest - reading.time() + stamp - series.stampOfNewest
                        >= pipeline.rhythmOf(reading.key()).corrections()) {
            series.late = series.late == null ? new Ranges() : series.late;
            series.late.add(pipeline.rhythmOf(reading.key()).grid().windowOf(reading.time()));
        }
    }

    void finish() {
        afterRange.finish();
    }

    /** The end of the last window that may depend on the range. */
    long endFor(Series series) {
        long edge = pipeline.widen(series.key, range).end();
        long end = Math.max(reachFrom(series, edge), endOfLastDifference(series, edge));
        // A reading that the service refused is new to it, so what depends on that changes too.
        Arrivals own = arrivals.get(series.key);
        if (own != null && own.late != null) {
            for (Interval late : own.late.stretches()) {
                end = late.start() < end ? Math.max(end, reachFrom(series, late.end())) : end;
            }
        }
        return end;
    }

    private long endOfLastDifference(Series series, long edge) {
        Series alone = afterRange.series(series.key);
        Window window = series.windows.below(Interval.at(Times.NEVER), true);
        for (; window != null && window.interval.start() >= edge; window = series.before(window)) {
            Window other = alone == null ? null : alone.windows.get(window.interval);
            if (window.sent != (other == null ? 0 : other.sent)) {
                return window.interval.end();
            }
            series.trim();
            if (alone != null) {
                alone.trim();
            }
        }
        return edge;
    }

    /** How far a reading before that time would reach. The service may have had one that the source lacks. */
    private long reachFrom(Series series, long time) {
        Window window = series.windows.above(Interval.at(time), true);
        while (window != null && window.readings == 0) {
            series.trim();
            window = series.after(window);
        }
        long hold = pipeline.recipe().hold();
        long held = hold == Times.NEVER
                ? time
                : series.rhythm.grid().windowOf(time + hold).end();
        return Math.max(held, window == null ? time : window.interval.end());
    }
}
