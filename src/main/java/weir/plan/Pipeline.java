package weir.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.aggregate.Aggregates;
import weir.codec.Digest;
import weir.expression.Expression;
import weir.fold.AggregationPlan;
import weir.format.decode.Decoders;
import weir.format.decode.SchemaSource;
import weir.lookup.Lookups;
import weir.message.InputSettings;
import weir.message.LookupReader;
import weir.message.MessageDecoder;
import weir.message.MessageReader;
import weir.message.Validity;
import weir.row.Output;
import weir.row.Row;
import weir.row.RowFitter;
import weir.row.TimeFigures;
import weir.sensor.LiveCatalog;
import weir.sensor.SensorColumns;
import weir.sensor.SensorDecoder;
import weir.sensor.SensorIds;
import weir.sensor.SensorSettings;
import weir.time.Interval;
import weir.value.Fields;
import weir.value.Path;
import weir.value.Rounding;
import weir.value.SeriesKey;
import weir.value.Value;
import weir.window.WindowSpec;

/** One pipeline, ready to run. Immutable but for its tables, and shared by all of its engines. */
public final class Pipeline {
    /** For a row's own fields, longer names from {@code rename}, and Kafka's framing. */
    private static final int ROW_OVERHEAD = 4096;

    private final PipelineSettings settings;
    private final AggregationPlan plan;
    private final Intake intake;
    private final Computation computation;
    private final Output output;
    private final @Nullable SensorColumns sensorColumns;
    private final WindowSpecs specs;

    private final List<Path> groupings;
    private final List<Path> behindGroupings;
    private final boolean feedsRollUps;
    private final boolean showsEstimated;
    private final long delayBelow;
    private final int messageBytes;
    private final long fingerprint;

    /**
     * For a run over files, with rows no larger than Kafka takes by default.
     *
     * @throws weir.value.UserError if it has a table that is not a usable file
     */
    public Pipeline(PipelineSettings settings, List<PipelineSettings> all, @Nullable SchemaSource schemas) {
        this(
                settings,
                all,
                RowFitter.DEFAULT_MESSAGE_BYTES,
                ReferenceTables.ofFiles(settings),
                Decoders.of(settings.input(), schemas));
    }

    /** The same without a registry. */
    public Pipeline(PipelineSettings settings, List<PipelineSettings> all) {
        this(settings, all, null);
    }

    /**
     * @param all the config's pipelines, among which are those that it rolls up or that roll it up
     * @param messageBytes the largest message that its topics take
     * @param tables loaded
     */
    public Pipeline(PipelineSettings settings, List<PipelineSettings> all, int messageBytes, ReferenceTables tables) {
        this(settings, all, messageBytes, tables, Decoders.of(settings.input(), null));
    }

    /** @param format decodes its messages */
    public Pipeline(
            PipelineSettings settings,
            List<PipelineSettings> all,
            int messageBytes,
            ReferenceTables tables,
            MessageDecoder format) {
        this.settings = settings;
        this.messageBytes = Math.min(messageBytes, Aggregates.LARGEST_ROW);
        InputSettings input = settings.input();
        plan = AggregationPlans.of(settings, all);

        fingerprint = Fingerprint.ofFigures(settings, all);
        List<Path> parsed = new ArrayList<>(plan.values());
        if (input.duplicates() != InputSettings.Duplicates.KEEP && !input.hasSpans()) {
            parsed.add(Path.ROOT);
        }
        parsed.addAll(settings.tested().stream()
                .filter(field -> !settings.filter().fields().contains(field))
                .toList());
        if (settings.fieldHolds() != null) {
            // So that a misspelt one is noticed.
            settings.fieldHolds().named().stream()
                    .filter(field -> settings.derive().stream()
                            .noneMatch(entry -> entry.output().overlaps(field)))
                    .forEach(parsed::add);
        }
        Expression invalidWhen = settings.invalidWhen();
        Validity validity = new Validity(
                input.nullValues(),
                invalidWhen == null ? (record, time) -> false : invalidWhen::holdsFor,
                invalidWhen != null && invalidWhen.readsTime(),
                plan.holdsUntilNext() ? plan.values() : List.of());
        SensorSettings sensors = settings.sensors();
        LiveCatalog catalog = tables.catalog();
        SensorDecoder decoder = sensors == null
                ? null
                : new SensorDecoder(sensors, Objects.requireNonNull(catalog), plan.holdsUntilNext());
        sensorColumns = sensors == null
                ? null
                : new SensorColumns(sensors, Objects.requireNonNull(catalog), settings.window() != null);
        Lookups lookups = settings.lookups();
        LookupReader lookupReader =
                lookups == null ? null : new LookupReader(lookups, tables.lookups(), input, settings.lookedUpKey());
        MessageReader reader = new MessageReader(input, settings.filter(), validity, parsed, format, lookupReader);
        intake = new Intake(reader, decoder, settings, plan);
        computation = new Computation(settings.formulas(), plan.lineage());
        output = new Output(settings.output(), timeFigures(settings, all), this::roomFor);
        specs = new WindowSpecs(settings, all);
        List<PipelineSettings> rollUps = all.stream()
                .filter(other -> settings.name().equals(other.input().pipeline()))
                .toList();
        groupings = rollUps.stream()
                .flatMap(rollUp -> rollUp.keySources().stream())
                .filter(path -> !settings.keyNames().contains(path.name(0)))
                .toList();
        behindGroupings = computation.withSources(groupings);
        feedsRollUps = !rollUps.isEmpty();
        showsEstimated = settings.showsEstimated();
        delayBelow = delayBelow(settings, all);
    }

    /** The figures that {@code output} writes as it writes the row's own times. */
    public static TimeFigures timeFigures(PipelineSettings settings, List<PipelineSettings> all) {
        PipelineSettings below = settings.below(all);
        TimeFigures read = below == null ? TimeFigures.NONE : timeFigures(below, all);
        List<Path> ownTimes = (settings.hasWindowedRows()
                        ? Stream.of(Row.WINDOW_START, Row.WINDOW_END, Row.CYCLE_START, Row.CYCLE_END)
                        : Stream.of(Row.TIME))
                .map(Path::of)
                .toList();
        return read.withResults(settings.derive(), List.of())
                .through(settings.aggregates(), settings.window() == null || settings.merge() != null)
                .withResults(settings.formulas(), ownTimes);
    }

    private static long delayBelow(PipelineSettings settings, List<PipelineSettings> all) {
        PipelineSettings below = settings.below(all);
        return below == null ? 0 : new WindowSpecs(below, all).longestDelay() + delayBelow(below, all);
    }

    public PipelineSettings settings() {
        return settings;
    }

    public boolean feedsRollUps() {
        return feedsRollUps;
    }

    public Intake intake() {
        return intake;
    }

    public Output output() {
        return output;
    }

    /** Every place in a record that the config names. */
    public List<Path> namedFields() {
        InputSettings input = settings.input();
        return Stream.of(input.keyPaths(), input.timePaths(), input.shape().paths(), settings.tested(), plan.values())
                .flatMap(List::stream)
                .filter(path -> path.depth() > 0)
                .distinct()
                .toList();
    }

    /** Whether fields that the config does not name can reach a row. */
    public boolean readsUnnamedFields() {
        return plan.values().contains(Path.ROOT)
                || settings.input().shape().paths().contains(Path.ROOT);
    }

    /** The whole windows of the series that the range touches. Episodes, and records that are rows of their own, go by their start. */
    public Interval widen(SeriesKey series, Interval range) {
        return settings.window() == null || settings.hasEpisodes()
                ? range
                : specOf(series).widen(range, 0);
    }

    /** Holds the range as any series widens it, with that many more windows on either side. */
    public Interval widenForAll(Interval range, int more) {
        return settings.window() == null || settings.hasEpisodes() ? range : specs.widen(range, more);
    }

    /** In how many rows a reading counts. */
    public int overlap() {
        return settings.window() == null ? 1 : settings.window().overlap();
    }

    /** Whether a window's row depends on readings before it. */
    public boolean carries() {
        return plan.carries();
    }

    /** Equal for two configs that make the same state of the same readings. */
    public long stateFingerprint() {
        return fingerprint;
    }

    /** Equal for two configs whose published rows mean the same, column by column. */
    public static long fingerprintOfRows(PipelineSettings settings, List<PipelineSettings> all) {
        return new Digest()
                .add(Fingerprint.ofFigures(settings, all))
                .add(Fingerprint.of(settings.output()))
                .value();
    }

    /** Says for which config its readings are parsed. */
    public byte[] aggregateFingerprint() {
        return plan.lineage().aggregateFingerprint();
    }

    public AggregationPlan plan() {
        return plan;
    }

    public WindowSpec specOf(SeriesKey series) {
        return specs.of(series);
    }

    /** How long after a window's end the rows that it rolls up are emitted. */
    public long delayBelow() {
        return delayBelow;
    }

    /** The figures by which roll-ups tell their series apart. */
    public List<Path> groupings() {
        return groupings;
    }

    /** The same with the figures from which those are computed. */
    List<Path> behindGroupings() {
        return behindGroupings;
    }

    /** The bytes that a row of the series has for its figures. Its key is in the message twice, and may be escaped. */
    public int roomFor(SeriesKey series) {
        return messageBytes - ROW_OVERHEAD - 12 * series.bytes().length;
    }

    public Fields keyOf(SeriesKey series, int unquoted) {
        List<Value> values = series.values(unquoted);
        List<InputSettings.KeyField> fields = settings.input().key();
        Fields.Builder key = new Fields.Builder();
        for (int at = 0; at < fields.size(); at++) {
            key.put(fields.get(at).name(), values.get(at));
        }
        if (sensorColumns != null) {
            key.put(SensorIds.FIELD, SensorIds.of(series));
        }
        return key.build();
    }

    /** Every kind of row passes through here before anything else sees it. It gets the results of {@code compute}. */
    public Row computed(Row row) {
        // A roll-up must add up the same numbers whether or not they have crossed a topic as JSON.
        Row shown = settings.derive().isEmpty() ? row : row.with((Fields) Rounding.shown(row.figures()));
        if (settings.compute() == null) {
            return shown;
        }
        Row computed = computation.apply(shown);
        // A record that is a row of its own is rejected if it is too large, and never cut.
        return row.hasWindow() || plan.merger() != null
                ? computed.with(RowFitter.fit(computed.figures(), roomFor(row.series())))
                : computed;
    }

    /** With the field that says so, if its rows have that. A merged field of that name is the device's own, unless it is the mark of the rows below. */
    public Fields withEstimated(Fields figures, boolean estimated) {
        boolean marks = showsEstimated && (settings.rollsUpEstimates() || !figures.has(Row.ESTIMATED));
        return marks ? figures.with(Row.ESTIMATED, Value.Bool.of(estimated)) : figures;
    }

    /** With what {@code sensors} adds, and cut to fit a message. */
    public Fields fitted(SeriesKey series, Fields figures) {
        return RowFitter.fit(labelled(series, figures), roomFor(series));
    }

    /** With what {@code sensors} adds to a row. */
    public Fields labelled(SeriesKey series, Fields figures) {
        return sensorColumns == null ? figures : sensorColumns.addTo(figures, series);
    }
}
