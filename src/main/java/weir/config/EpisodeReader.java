package weir.config;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.config.yaml.Located;
import weir.config.yaml.Scalars;
import weir.config.yaml.Section;
import weir.config.yaml.Setting;
import weir.expression.Conventions;
import weir.expression.Expression;
import weir.expression.Expressions;
import weir.plan.PipelineSettings;
import weir.time.CalendarDuration;
import weir.value.Path;
import weir.window.EpisodeSettings;

/** Reads the settings of a {@code window} whose rows are episodes, and refuses those that do not go with them. */
final class EpisodeReader {
    private static final List<String> KINDS = List.of("while", "by", "silent");

    /** The fields of a record that the conditions name. */
    final List<Located<Path>> mentions = new ArrayList<>();

    final List<Located<Path>> by = new ArrayList<>();
    private final Section pipeline;
    private final Section window;

    EpisodeReader(Section pipeline, Section window) {
        this.pipeline = pipeline;
        this.window = window;
    }

    /** Null if the window has a size, and no setting that makes episodes. */
    @Nullable
    EpisodeSettings read(Conventions conventions) {
        if (KINDS.stream().noneMatch(this::has)) {
            refuse(
                    "until",
                    "it ends what while has started; write both, and no size, as in window: {while: temp > 80, until: temp < 75}");
            refuse(
                    "for gap",
                    "it belongs to episodes; write a condition, and no size, as in window: {while: temp > 80, for: 2m, gap: 5m}");
            // A stand-in, so that the size is not reported as missing too.
            return has("size") || Stream.of("until", "for", "gap").noneMatch(this::has)
                    ? null
                    : new EpisodeSettings(null, null, List.of(), CalendarDuration.ZERO, CalendarDuration.ZERO, null);
        }
        refuse(
                "size",
                "an episode lasts as long as its condition, and has no size; leave it out, or add up the episodes in a roll-up that has one");
        refuse("every offset fill", "it is for windows that have a size, and episodes have none; leave it out");
        if (has("silent")) {
            refuse("while until by", "a silence has no condition; give each a pipeline of its own");
            refuse("for", "silent already says how long a key must be quiet; leave it out");
            refuse("gap", "any record ends a silence; leave it out");
        } else if (!has("while")) {
            refuse("until", "it ends what while has started; add while");
        }
        if (has("by")) {
            refuse("gap", "a pause cannot join stretches that by tells apart; leave one of them out");
        }
        Setting fields = window.get("by");
        by.addAll(fields.each(Path::parse));
        if (has("by") && by.isEmpty()) {
            fields.problemUnlessFaulty("it needs a field, as in by: [state]");
        }
        mentions.addAll(by);
        return new EpisodeSettings(
                condition(window.get("while"), conventions),
                condition(window.get("until"), conventions),
                Located.values(by).stream().distinct().toList(),
                window.get("for").or(CalendarDuration.ZERO, CalendarDuration::parse),
                window.get("gap").or(CalendarDuration.ZERO, CalendarDuration::parse),
                has("silent") ? window.get("silent").or(CalendarDuration.ZERO, Scalars::positiveLength) : null);
    }

    /** Every setting of a window that cannot be read counts as written, and says nothing of its kind. */
    private boolean has(String name) {
        return window.whole().isMap() && window.get(name).isWritten();
    }

    private void refuse(String names, String problem) {
        Stream.of(names.split(" "))
                .map(window::get)
                .filter(Setting::isUsable)
                .forEach(setting -> setting.problem(problem));
    }

    private @Nullable Expression condition(Setting setting, Conventions conventions) {
        Expression condition = setting.as(text -> Expressions.parse(text, conventions));
        if (condition != null) {
            condition.inputs().forEach(field -> mentions.add(new Located<>(field, setting)));
        }
        return condition;
    }

    /** Against the pipeline's other settings. */
    void check(PipelineSettings settings) {
        EpisodeSettings episodes = settings.episodes();
        if (episodes == null || KINDS.stream().noneMatch(this::has)) {
            return;
        }
        if (settings.cycles() != null) {
            pipeline.get("cycles")
                    .problemUnlessFaulty(
                            "they move the edges of windows that have a size, and episodes have none; leave them out");
        }
        if (episodes.silent() == null && !settings.input().hasSpans()) {
            pipeline.require(
                    "hold", "an episode must know how long a value stays valid without a new reading, as in hold: 10m");
        } else if (episodes.silent() != null && !settings.aggregates().isEmpty()) {
            pipeline.get("aggregates")
                    .problem(
                            "a silence has no readings to aggregate; leave them out, and write merge: {fields: [...]} for the last values before it");
        }
    }
}
