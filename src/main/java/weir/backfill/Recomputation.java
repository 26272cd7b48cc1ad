package weir.backfill;

import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;
import weir.engine.Engine;
import weir.engine.OperatorContext;
import weir.engine.Sink;
import weir.engine.operators.Operators;
import weir.engine.operators.window.WindowOperator;
import weir.engine.operators.window.WindowedSeries;
import weir.fold.Timeline;
import weir.message.LookedUpKey;
import weir.message.Parsed;
import weir.message.PinnedKeys;
import weir.message.Placement;
import weir.message.Reading;
import weir.message.Rejection;
import weir.plan.Pipeline;
import weir.row.Row;
import weir.store.Store;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Fields;
import weir.value.SeriesKey;
import weir.value.UserError;

/** Works a range out again from its source, with the same engine as the service, apart from the service's state. */
public final class Recomputation {
    /** Later readings can show that a counter's reading was false. */
    private static final long COUNTER_LOOK_AHEAD = 7 * Times.DAY;

    /** A local time may turn out to be of the second pass, and decides about those after it. */
    private static final long CLOCK_CHANGE = 3 * Times.HOUR;

    /** A piece of one series' results, small enough for one message. Its numbers give the order. */
    public record Part(SeriesKey series, int number, byte[] bytes) {}

    private final Pipeline pipeline;
    private final Interval wanted;
    private final WindowOperator operator;
    private final Engine<WindowedSeries> engine;

    private final @Nullable LookedUpKey lookedUpKey;
    private final Map<SeriesKey, PinnedKeys> pins = new HashMap<>();
    private Interval needed;
    private @Nullable Dependents dependents;
    private boolean allSeries;
    private Interval range;
    private long earliest = Times.NEVER;
    private long inRange;
    private ObjLongConsumer<SeriesKey> replaced = (series, start) -> {};

    /** @param rows takes the rows of the range, shaped, when {@link #finish} is called */
    public Recomputation(Pipeline pipeline, Interval range, Store scratch, BiConsumer<Row, Fields> rows) {
        if (!pipeline.settings().hasWindowedRows()) {
            throw new UserError("the pipeline " + pipeline.settings().name()
                    + " has neither a window nor spans, so no row of it can be replaced");
        }
        this.pipeline = pipeline;
        this.range = range;
        lookedUpKey = pipeline.settings().lookedUpKey();

        wanted = pipeline.widenForAll(range, 0);
        Interval around = pipeline.widenForAll(range, pipeline.overlap() + 1);
        Interval ofRows = pipeline.widenForAll(range, pipeline.overlap() - 1);
        needed = new Interval(
                pipeline.carries() ? -Times.NEVER : wanted.start() - CLOCK_CHANGE,
                pipeline.plan().hasCounters() ? around.end() + COUNTER_LOOK_AHEAD : ofRows.end() + CLOCK_CHANGE);
        Sink sink = new Sink() {
            @Override
            public void row(Row row, boolean withdrawn) {}

            @Override
            public void spanReplaced(SeriesKey series, long start) {
                if (pipeline.widen(series, range).holds(start)) {
                    replaced.accept(series, start);
                }
            }

            @Override
            public void publish(Row row, @Nullable Fields shaped) {
                Interval whole = pipeline.widen(row.series(), range);
                boolean touched = pipeline.settings().slides()
                        ? whole.overlaps(row.time())
                        : whole.holds(row.time().start());
                if (shaped != null && touched) {
                    rows.accept(row, shaped);
                }
            }
        };
        LongSupplier heapBytes = () -> Runtime.getRuntime().maxMemory() / 3;
        OperatorContext context = OperatorContext.atEnd(pipeline, scratch, sink, heapBytes);
        operator = Operators.windowed(context);
        engine = new Engine<>(context, operator);
    }

    /** The listener is told as {@link Sink#spanReplaced} is, of the spans in the range. */
    public void onSpanReplaced(ObjLongConsumer<SeriesKey> listener) {
        replaced = listener;
    }

    /**
     * The source has the readings after the range too, so later rows that depend on the range can be worked out again.
     * Must come before the first reading. Not where the key is looked up: a record would count twice if its new series went further
     * than its old one.
     */
    public void includeDependents(Store scratch) {
        if (pipeline.carries() && pipeline.settings().window() != null && lookedUpKey == null) {
            needed = new Interval(needed.start(), Times.NEVER);
            dependents = new Dependents(pipeline, range, scratch);
        }
    }

    /** The source had all there is, so a series that it lacks in the range has no rows there. */
    public void includeAllSeries() {
        allSeries = true;
    }

    /** Moves what the engine refuses to the message's rejections. */
    public void accept(Parsed parsed, long now) {
        for (Reading reading : parsed.takeReadings()) {
            earliest = Math.min(earliest, reading.time());
            inRange += wanted.holds(reading.time()) ? 1 : 0;
            Rejection rejection = needed.holds(reading.time()) ? engine.accept(reading, null, now) : null;
            if (dependents != null) {
                dependents.accept(reading, now);
            }
            if (rejection == null) {
                parsed.add(reading);
                notePin(reading, parsed.placementOf(reading));
            } else {
                parsed.reject(rejection);
            }
        }
    }

    private void notePin(Reading reading, @Nullable Placement placement) {
        if (lookedUpKey != null
                && placement != null
                && !reading.isWithdrawal()
                && pipeline.widen(reading.key(), range).holds(reading.time())) {
            pins.computeIfAbsent(placement.subject(), first -> new PinnedKeys())
                    .pin(reading.time(), reading.end() - reading.time(), lookedUpKey.in(reading), placement.valid(), 0);
        }
    }

    /** By subject, the keys that the records of the range have been given. */
    public Map<SeriesKey, PinnedKeys> pins() {
        return pins;
    }

    /** @throws UserError if the source had nothing for the range, which would otherwise wipe it */
    public void finish(String source) {
        if (inRange == 0) {
            throw new UserError("there is no reading from " + Times.iso(wanted.start()) + " to "
                    + Times.iso(wanted.end()) + " in " + source);
        }
        engine.finish();
        if (dependents != null) {
            dependents.finish();
        }
    }

    /** A topic says nothing about the time before its first reading. */
    public void startAtFirstReading() {
        range = new Interval(Math.min(Math.max(range.start(), earliest), range.end() - 1), range.end());
    }

    public Interval range() {
        return range;
    }

    public void export(Consumer<Part> parts) {
        engine.cache().forEach(series -> {
            Interval asked = pipeline.widen(series.key(), range);
            Interval withDependents = dependents == null
                    ? new Interval(asked.start(), OverlappingRows.endOfRowsInFiles(series, asked.end()))
                    : new Interval(
                            startOfSharing(series, asked.start()), Math.max(asked.end(), dependents.endFor(series)));
            new Exporter(operator, series, parts).export(asked, withDependents, allSeries);
        });
    }

    /**
     * The first window that shares a counter's step with a reading from that edge on, if the source has it whole. Not where the
     * counter is decoded, since the catalog may have changed at the edge.
     */
    private long startOfSharing(WindowedSeries series, long edge) {
        Timeline timeline = series.timeline();
        if (timeline == null || pipeline.settings().sensors() != null) {
            return edge;
        }
        long start = series.spec().windowOf(timeline.sharedFrom(edge)).start();
        return allSeries || earliest < start ? start : edge;
    }
}
