package weir.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.aggregate.Aggregate;
import weir.aggregate.Call;
import weir.aggregate.Function;
import weir.counter.CounterSettings;
import weir.counter.CycleSettings;
import weir.expression.Derived;
import weir.expression.Expression;
import weir.filter.Filter;
import weir.lookup.Lookups;
import weir.merge.FieldHolds;
import weir.merge.Holds;
import weir.merge.MergeSettings;
import weir.message.FormatSettings;
import weir.message.InputSettings;
import weir.message.LookedUpKey;
import weir.row.OutputSettings;
import weir.row.Row;
import weir.sensor.SensorIds;
import weir.sensor.SensorSettings;
import weir.time.CalendarDuration;
import weir.time.Times;
import weir.value.Path;
import weir.value.Value;
import weir.window.EpisodeSettings;
import weir.window.WindowSettings;

/**
 * One entry of {@code pipelines}, checked.
 *
 * @param invalidWhen the condition of {@code input.invalid_when}
 * @param hold that of the fields for which fieldHolds has none
 * @param compute null if it has none; see {@link #formulas}
 * @param rollsUpEstimates whether the rows below it {@link #hasEstimates may be estimated}
 * @param archive how long its archive keeps rows; null if it has none
 */
public record PipelineSettings(
        String name,
        InputSettings input,
        @Nullable Lookups lookups,
        @Nullable Expression invalidWhen,
        Filter filter,
        @Nullable SensorSettings sensors,
        @Nullable MergeSettings merge,
        @Nullable CalendarDuration hold,
        @Nullable FieldHolds fieldHolds,
        List<Derived> derive,
        @Nullable WindowSettings window,
        @Nullable CycleSettings cycles,
        @Nullable Map<Path, CounterSettings> counters,
        List<Aggregate> aggregates,
        @Nullable List<Derived> compute,
        OutputSettings output,
        @Nullable CalendarDuration archive,
        CalendarDuration forget,
        boolean rollsUpEstimates) {
    public static final CalendarDuration DEFAULT_FORGET = CalendarDuration.of(400 * Times.DAY);

    /** One reading can fill at most this many windows. */
    public static final int MAX_FILLED_WINDOWS = 100_000;

    /** Whether its rows have {@code window_start}, {@code window_end} and {@code revision}, and not {@code time}. */
    public boolean hasWindowedRows() {
        return window != null || input.hasSpans();
    }

    /** Null if no field of its key comes from a lookup. */
    public @Nullable LookedUpKey lookedUpKey() {
        return LookedUpKey.of(input, lookups, window != null && sensors == null);
    }

    /** The places in a message that its lookups match on. */
    public List<Path> matched() {
        return lookups == null ? List.of() : lookups.inputs();
    }

    /** The places in a message from which its key comes, be that through lookups. */
    List<Path> keySources() {
        if (lookups == null) {
            return input.keyPaths();
        }
        Stream<Path> own = input.keyPaths().stream().filter(path -> !lookups.adds(path));
        return Stream.concat(own, lookups.behind(input.keyPaths()).inputs().stream())
                .toList();
    }

    /** Whether its rows overlap, so that a reading is in several. */
    public boolean slides() {
        return window != null && window.slides();
    }

    /** Null unless its windows are episodes. */
    public @Nullable EpisodeSettings episodes() {
        return window == null ? null : window.episodes();
    }

    public boolean hasEpisodes() {
        return episodes() != null;
    }

    /** The fields of {@code window.by}. */
    public List<Path> by() {
        EpisodeSettings episodes = episodes();
        return episodes == null ? List.of() : episodes.by();
    }

    /** The fields that tell its rows' series apart. */
    public List<String> keyNames() {
        return Stream.concat(input.keyNames().stream(), Stream.ofNullable(sensors == null ? null : SensorIds.FIELD))
                .toList();
    }

    /** Those that the config lists, after those that {@code sensors} gives a window unless the config takes their names. */
    public List<Aggregate> allAggregates() {
        if (sensors == null || window == null) {
            return aggregates;
        }
        List<Aggregate> all = new ArrayList<>();
        for (Function function : List.of(Function.AVG, Function.MIN, Function.MAX)) {
            Path output = Path.of("value_" + function.label());
            if (aggregates.stream().noneMatch(entry -> entry.output().overlaps(output))) {
                all.add(new Aggregate(output, new Call(function, sensors.value(), false, null, Value.NULL)));
            }
        }
        all.addAll(aggregates);
        return all;
    }

    /** The entries of {@code compute}. */
    public List<Derived> formulas() {
        return Objects.requireNonNullElse(compute, List.of());
    }

    /** Those of {@code invalid_when}, {@code derive}, the window and {@code compute}. */
    public Stream<Expression> expressions() {
        Stream<Expression> ofWindow = Stream.ofNullable(episodes()).flatMap(EpisodeSettings::expressions);
        Stream<Expression> ofEntries =
                Stream.concat(derive.stream(), formulas().stream()).map(Derived::expression);
        return Stream.of(Stream.ofNullable(invalidWhen), ofWindow, ofEntries).flatMap(each -> each);
    }

    /** The pipeline that it rolls up, if any. */
    @Nullable
    PipelineSettings below(List<PipelineSettings> all) {
        return all.stream()
                .filter(other -> other.name.equals(input.pipeline()))
                .findFirst()
                .orElse(null);
    }

    /** The same pipeline between other topics. Its rows are JSON, so that it registers no schema. */
    public PipelineSettings withTopics(List<String> inputTopics, @Nullable String outputTopic) {
        return withTopics(inputTopics, input.format(), outputTopic);
    }

    /** @param inputFormat null for JSON */
    public PipelineSettings withTopics(
            List<String> inputTopics, @Nullable FormatSettings inputFormat, @Nullable String outputTopic) {
        InputSettings in = new InputSettings(
                inputTopics,
                input.pipeline(),
                input.key(),
                input.time(),
                input.hasSpans(),
                input.shape(),
                input.nullValues(),
                input.duplicates(),
                input.columns(),
                input.decimalMark(),
                input.encoding(),
                inputFormat);
        OutputSettings out = new OutputSettings(
                outputTopic,
                output.filter(),
                output.fields(),
                output.rename(),
                output.timeStyle(),
                null,
                output.types());
        return new PipelineSettings(
                name,
                in,
                lookups,
                invalidWhen,
                filter,
                sensors,
                merge,
                hold,
                fieldHolds,
                derive,
                window,
                cycles,
                counters,
                aggregates,
                compute,
                out,
                archive,
                forget,
                rollsUpEstimates);
    }

    public CounterSettings counter(Path field) {
        return counters == null ? CounterSettings.DEFAULT : counters.getOrDefault(field, CounterSettings.DEFAULT);
    }

    /** Whether its rows may rest on more than the readings show. */
    public boolean hasEstimates() {
        return rollsUpEstimates
                || hasEpisodes()
                || aggregates.stream().anyMatch(entry -> entry.call().function().addsSteps());
    }

    /** Whether its rows say so in {@code estimated}. A field of that name which the config names wins. */
    public boolean showsEstimated() {
        Stream<Path> named = Stream.of(
                        keyNames().stream().map(Path::of),
                        by().stream(),
                        aggregates.stream().map(Aggregate::output),
                        derive.stream().map(Derived::output).filter(output -> merge != null || window == null),
                        merge == null
                                ? Stream.<Path>empty()
                                : merge.fields().stream().filter(field -> !rollsUpEstimates))
                .flatMap(paths -> paths);
        return hasEstimates() && named.noneMatch(Path.of(Row.ESTIMATED)::overlaps);
    }

    boolean uses(Function.Feed feed) {
        return aggregates.stream().anyMatch(entry -> entry.call().function().feed() == feed);
    }

    public Holds holds() {
        return Holds.of(hold, fieldHolds, derive);
    }

    /** The places that decide whether a record is accepted, and what is looked up for it. */
    List<Path> tested() {
        return Stream.of(filter.fields(), invalidWhen == null ? List.<Path>of() : invalidWhen.inputs(), matched())
                .flatMap(List::stream)
                .toList();
    }

    public boolean fills() {
        if (window == null || (hold == null && fieldHolds == null)) {
            return false;
        }
        return window.fill() != null ? window.fill() : uses(Function.Feed.HELD_VALUES) && !input.hasSpans();
    }
}
