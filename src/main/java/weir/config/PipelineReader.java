package weir.config;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.config.Draft.Outline;
import weir.config.yaml.Located;
import weir.config.yaml.Scalars;
import weir.config.yaml.Section;
import weir.config.yaml.Setting;
import weir.expression.Conventions;
import weir.expression.Derived;
import weir.expression.Expression;
import weir.expression.Expressions;
import weir.message.InputSettings;
import weir.message.TimeSettings;
import weir.plan.PipelineSettings;
import weir.time.CalendarDuration;
import weir.time.Times;
import weir.value.Path;
import weir.value.Wording;
import weir.window.WindowSettings;

/** Reads one pipeline with the readers of its sections, and checks them against each other. */
final class PipelineReader {
    private static final CalendarDuration DEFAULT_RETENTION = CalendarDuration.of(400 * Times.DAY);

    private final Outline outline;
    private final Section pipeline;
    private final @Nullable Draft below;
    private final boolean serves;
    private final InputReader input;
    private final LookupsReader lookups;
    private final MergeReader merge;
    private final HoldReader hold;
    private final WindowReader windows;
    private final CountersReader counters = new CountersReader();
    private final Results results = new Results();
    private final OutputReader output;

    /** The fields of a record that are named before {@code derive} adds to it, and after. */
    private final List<Located<Path>> readEarly = new ArrayList<>();

    private final List<Located<Path>> readLate = new ArrayList<>();

    /** @param below null unless this is a roll-up of a pipeline that exists */
    PipelineReader(Outline outline, @Nullable Draft below, boolean serves) {
        this.outline = outline;
        this.below = below;
        this.serves = serves;
        pipeline = outline.pipeline();
        input = new InputReader(outline.input());
        lookups = new LookupsReader(pipeline.get("lookup"));
        merge = new MergeReader(pipeline.get("merge"));
        hold = new HoldReader(pipeline);
        windows = new WindowReader(pipeline);

        output = new OutputReader(outline.output());
    }

    Draft read() {
        InputSettings source = input.read(below, serves);
        TimeSettings time = source.time();
        ZoneId zone = time != null ? time.zone() : below != null ? below.zone() : TimeSettings.DEFAULT_ZONE;
        WindowSettings window = windows.window(source, zone);
        Conventions conventions = Conventions.of(source, window != null ? window.zone() : zone);
        results.read(pipeline, conventions);
        boolean knowsKey = !outline.input().get("key").isFaulty() && (time != null || below != null);
        PipelineSettings settings = new PipelineSettings(
                outline.name(),
                source,
                lookups.read(
                        source, window == null || outline.input().get("zone").isWritten() ? zone : window.zone()),
                invalidWhen(conventions),
                FilterReader.read(pipeline.get("filter"), readEarly),
                SensorsReader.read(pipeline.get("sensors"), source, knowsKey, readEarly),
                merge.read(source, source.hasSpans() && outline.input().whole().isMap(), window != null),
                hold.usual,
                hold.fields(),
                Located.values(results.derive),
                window,
                windows.cycles(knowsKey && source.key().isEmpty(), readLate),
                counters.read(pipeline.get("counters")),
                Located.values(results.aggregates),
                results.compute.isEmpty() ? null : Located.values(results.compute),
                output.read(serves, zone),
                archive(pipeline.get("archive")),
                pipeline.get("forget").or(PipelineSettings.DEFAULT_FORGET, Scalars::positiveLength),
                below != null && below.settings().hasEstimates());
        RowColumns columns = RowColumns.beforeCompute(settings);
        results.failed.forEach(name -> columns.add(name, true));
        boolean hasMisplacedStage = Stream.of("merge", "derive", "window", "cycles", "aggregates", "compute")
                .anyMatch(pipeline::isMisplaced);
        if (hasMisplacedStage || !knowsKey || !merge.knowsFields() || !results.knowsNames()) {
            columns.allowAnything();
        }
        checkNeeds(settings);
        if (!hasMisplacedStage && results.knowsNames() && results.failed.isEmpty()) {
            counters.check(settings);
        }
        new Overlaps(settings).check(input.key, merge.fields, windows.episodes.by, results);
        new FormulaChecks(settings).checkCompute(results.compute, columns);
        output.check(settings, columns);
        if (below != null) {
            checkRollUp(settings, below);
        }
        return new Draft(outline, settings, columns, window != null ? window.zone() : zone, below);
    }

    private @Nullable Expression invalidWhen(Conventions conventions) {
        Setting setting = outline.input().get("invalid_when");
        Expression condition = setting.as(text -> Expressions.parse(text, conventions));
        if (condition != null && condition.inputs().isEmpty() && !condition.readsTime()) {
            setting.problem("it reads no field; write a condition such as quality != 'Good'");
        } else if (condition != null
                && FormulaChecks.refuseLookingBack(
                        condition, setting, "there, x: if(abs(x - prev(x)) < 50, x, null) drops a value")) {
            condition.inputs().forEach(field -> readEarly.add(new Located<>(field, setting)));
        }
        return condition;
    }

    private static @Nullable CalendarDuration archive(Setting archive) {
        CalendarDuration retention =
                archive.section(Sections.ARCHIVE).get("retention").or(DEFAULT_RETENTION, Scalars::positiveLength);
        return archive.isWritten() || archive.isBlank() ? retention : null;
    }

    private void checkNeeds(PipelineSettings settings) {
        boolean lacksWindow = settings.window() == null && !pipeline.isMisplaced("window");
        for (String name : List.of("aggregates", "cycles")) {
            Setting stage = pipeline.get(name);
            if (lacksWindow && stage.isMap() && !stage.members().isEmpty()) {
                stage.problem("they need a window; add one, such as window: {size: 1h}");
            }
        }
        new FormulaChecks(settings).checkDerive(results.derive, lacksWindow);
        windows.episodes.check(settings);
        hold.check(settings, results.aggregates);
        windows.checkFill(settings, pipeline.get("hold"));
    }

    /** Without a window to combine them in, the rows of two series that get one key would replace each other. */
    private void checkSeriesStayApart(PipelineSettings settings, Draft lower) {
        List<Path> kept = settings.input().wholeKeyPaths();
        Setting key = outline.input().get("key");
        if (pipeline.get("window").isFaulty() || pipeline.isMisplaced("window")) {
            return;
        }
        for (String name : lower.settings().keyNames()) {
            if (!kept.contains(Path.of(name))) {
                key.problemUnlessFaulty("rows that differ only in " + Wording.quote(name) + " would replace each other;"
                        + " keep it in the key, or combine them with a window and aggregates");
            }
        }
    }

    private void checkRollUp(PipelineSettings settings, Draft lower) {
        WindowSettings windowBelow = lower.settings().window();
        if (windowBelow != null && windowBelow.slides()) {
            outline.input()
                    .get("pipeline")
                    .problem("the sliding windows of "
                            + Wording.quote(lower.settings().name())
                            + " overlap, so each reading would count " + windowBelow.overlap()
                            + " times; roll up a pipeline with window: {size: " + windowBelow.step() + "}");
        }
        if (settings.window() != null) {
            windows.checkRollUp(settings.window(), lower);
            RolledUpMerge.check(outline, lower);
        }
        input.key.forEach(field -> readEarly.add(new Located<>(field.value().path(), field.at())));
        readEarly.addAll(merge.trigger);
        readEarly.addAll(merge.fields);
        String rows = "the rows of " + Wording.quote(lower.settings().name());
        lookups.matched.forEach(field -> lower.columns().require(field, rows));
        readEarly.stream()
                .filter(field -> !lookups.mayAdd(field.value()))
                .forEach(field -> lower.columns().require(field, rows));
        if (settings.window() == null && settings.input().hasSpans()) {
            checkSeriesStayApart(settings, lower);
        }
        OutputPlaces derived = new OutputPlaces();
        results.failed.forEach(name -> derived.reserve(name, ""));
        for (Located<Derived> entry : results.derive) {
            entry.value().expression().inputs().stream()
                    .filter(path ->
                            settings.input().keyNames().stream().map(Path::of).noneMatch(path::equals))
                    .forEach(path -> readLate.add(new Located<>(path, entry.at())));
            derived.reserve(entry.value().output(), "");
        }
        readLate.addAll(windows.episodes.mentions);
        results.aggregates.forEach(
                entry -> readLate.addAll(Results.fieldsOf(entry.value().call(), entry.at())));
        readLate.stream()
                .filter(field -> !lookups.mayAdd(field.value()))
                .filter(field -> results.knowsNames() && derived.ownerAround(field.value()) == null)
                .forEach(field -> lower.columns().require(field, rows));
    }
}
