package weir.backfill;

import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import weir.engine.Engine;
import weir.engine.OperatorContext;
import weir.engine.Sink;
import weir.engine.operators.Operators;
import weir.engine.operators.window.Window;
import weir.engine.operators.window.WindowedSeries;
import weir.merge.Holds;
import weir.message.Reading;
import weir.plan.Pipeline;
import weir.store.Store;
import weir.time.Interval;
import weir.time.Times;
import weir.value.SeriesKey;
import weir.window.Ranges;

/**
 * Finds how far the rows after a backfill's range depend on it, through a merged value, a held value, a counter's step or
 * a cycle's edge, or as sliding windows that overlap it. A second engine gets only the readings after the range: a row that it gets wrong depends on the others.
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
    private final Engine<WindowedSeries> afterRange;
    private final Map<SeriesKey, Arrivals> arrivals = new HashMap<>();

    Dependents(Pipeline pipeline, Interval range, Store scratch) {
        this.pipeline = pipeline;
        this.range = range;
        LongSupplier heapBytes = () -> Runtime.getRuntime().maxMemory() / 6;
        OperatorContext context = OperatorContext.atEnd(pipeline, scratch, Sink.NOWHERE, heapBytes);
        afterRange = new Engine<>(context, Operators.windowed(context));
    }

    void accept(Reading reading, long now) {
        if (reading.time() >= range.end()
                && reading.time() >= pipeline.widen(reading.key(), range).end()) {
            afterRange.accept(reading, null, now);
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
                        >= pipeline.specOf(reading.key()).corrections()) {
            series.late = series.late == null ? new Ranges() : series.late;
            series.late.add(pipeline.specOf(reading.key()).windowOf(reading.time()));
        }
    }

    void finish() {
        afterRange.finish();
    }

    /** The end of the last window that may depend on the range. */
    long endFor(WindowedSeries series) {
        long edge = pipeline.widen(series.key(), range).end();
        long end = Math.max(reachFrom(series, edge), endOfLastDifference(series, edge));
        // A reading that the service refused is new to it, so what depends on that changes too.
        Arrivals own = arrivals.get(series.key());
        if (own != null && own.late != null) {
            for (Interval late : own.late.stretches()) {
                end = late.start() < end ? Math.max(end, reachFrom(series, late.end())) : end;
            }
        }
        return end;
    }

    private long endOfLastDifference(WindowedSeries series, long edge) {
        afterRange.cache().keepToBudget();
        WindowedSeries alone = afterRange.cache().find(series.key());
        for (Window window : series.windowsNewestFirst()) {
            if (window.start() < edge) {
                break;
            }
            Window other = alone == null ? null : alone.fetch(window.key());
            if (window.emission().digest()
                    != (other == null ? 0 : other.emission().digest())) {
                return window.end();
            }
        }
        return edge;
    }

    /** How far a reading before that time would reach. The service may have had one that the source lacks. */
    private long reachFrom(WindowedSeries series, long time) {
        Holds holds = pipeline.plan().holds();
        long longest = holds.longest();
        long reached =
                longest == 0 ? time : series.spec().windowOf(time + longest).end();
        for (Window window : series.windowsIn(Interval.from(time))) {
            if (window.readings() > 0) {
                reached = Math.max(reached, window.end());
                if (!holds.anyOnChange() || Interval.from(time).holds(OnChangeValues.oldestAt(series, window.end()))) {
                    break;
                }
            }
        }
        return OverlappingRows.endOfRows(series, reached);
    }
}
