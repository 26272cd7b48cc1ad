package weir.backfill;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;
import weir.engine.OperatorContext;
import weir.engine.Sink;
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
    /** A piece of one series' results, small enough for one message. Its numbers give the order. */
    public record Part(SeriesKey series, int number, byte[] bytes) {}

    /** A subject in a series, during one time in which the tables put it there. */
    private record Membership(SeriesKey subject, SeriesKey series, Interval valid) {}

    private final Pipeline pipeline;
    private final Interval wanted;
    private final SeriesExporter exporter;

    private final @Nullable LookedUpKey lookedUpKey;
    private final Map<SeriesKey, PinnedKeys> pins = new HashMap<>();

    /** From the first to the last of its records in the range. */
    private final Map<Membership, Interval> memberships = new HashMap<>();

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
        exporter =
                pipeline.settings().hasEpisodes() ? new EpisodeExporter(context) : new WindowExporter(context, range);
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
            exporter.includeDependents(scratch);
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
            Rejection rejection = exporter.accept(reading, now);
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
            memberships.merge(
                    new Membership(placement.subject(), reading.key(), placement.valid()),
                    new Interval(reading.time(), reading.time() + 1),
                    (one, other) ->
                            new Interval(Math.min(one.start(), other.start()), Math.max(one.end(), other.end())));
        }
    }

    /** By subject, the keys that the records of the range have been given. */
    public Map<SeriesKey, PinnedKeys> pins() {
        return pins;
    }

    /** What a {@link MoveCheck} must ask about. Nothing, if all series are replaced. */
    public List<MoveCheck.StagedStretch> stretchesToCheck() {
        return allSeries
                ? List.of()
                : memberships.entrySet().stream()
                        .map(entry -> new MoveCheck.StagedStretch(
                                entry.getKey().subject, entry.getKey().series, entry.getValue()))
                        .toList();
    }

    /** Whether records may stay under a former key unnoticed, as the service pins only those that can be sent again. */
    public boolean hasUncheckedMoves() {
        return !allSeries && lookedUpKey != null && !lookedUpKey.pinned();
    }

    /** @throws UserError if the source had nothing for the range, which would otherwise wipe it */
    public void finish(String source) {
        if (inRange == 0) {
            throw new UserError("there is no reading from " + Times.iso(wanted.start()) + " to "
                    + Times.iso(wanted.end()) + " in " + source);
        }
        exporter.finish();
    }

    /** A topic says nothing about the time before its first reading. */
    public void startAtFirstReading() {
        range = new Interval(Math.min(Math.max(range.start(), earliest), range.end() - 1), range.end());
    }

    public Interval range() {
        return range;
    }

    public void export(Consumer<Part> parts) {
        exporter.export(range, allSeries, earliest, parts);
    }
}
