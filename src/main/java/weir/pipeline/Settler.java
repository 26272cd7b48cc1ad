package weir.pipeline;

import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import weir.codec.Digest;
import weir.codec.Encoder;
import weir.fold.Recipe;
import weir.fold.Tally;
import weir.fold.Timeline;
import weir.merge.Latest;
import weir.merge.Merger;
import weir.message.Reading;
import weir.row.Row;
import weir.row.RowFitter;
import weir.value.Fields;
import weir.value.Interval;
import weir.value.Times;
import weir.value.TreeBuilder;
import weir.value.Value;

/** Works out a window's row from its readings and from what the windows before it leave behind. */
final class Settler {
    /**
     * @param row null if the window has none, as when its only record was withdrawn
     * @param segments how many of the timeline's it took
     */
    record Settled(@Nullable Row row, int segments) {}

    private final Recipe recipe;
    private final Pipeline pipeline;

    Settler(Workspace workspace) {
        recipe = workspace.recipe();
        pipeline = workspace.pipeline();
    }

    Settled settle(Series series, Window window) {
        Reading record = window.record;
        if (record != null) {
            Fields figures = recipe.ownFields().of(record.fields());
            return new Settled(record.isWithdrawal() ? null : row(series, window, record.unquoted(), null, figures), 0);
        }
        Carried before = recipe.carries() ? carriedInto(series, window) : Carried.NOTHING;
        long start = startOf(series, window, before);
        Timeline timeline = series.timeline;
        OptionalLong drop = timeline == null || recipe.cycles() == null
                ? OptionalLong.empty()
                : timeline.drop(start, window.interval.end());
        Interval range = new Interval(start, drop.orElse(window.interval.end()));
        Tally tally = window.tally;
        int segments = 0;
        if (timeline != null) {
            tally = new Tally(recipe);
            tally.merge(window.tally);
            segments = timeline.addTo(tally, range);
        }
        int unquoted = tally.isEmpty() ? before.unquoted() : tally.unquoted();
        Latest latest = recipe.merger() == null
                ? before.latest()
                : before.with(tally.latest()).latest();
        if (recipe.carries()) {
            window.inherited = inheritance(series, window, before);
            window.carried =
                    new Carried(latest, Math.max(before.heldUntil(), tally.heldUntil()), unquoted, range.end());
            series.windows.put(window);
        }
        boolean filled = recipe.fills() && before.heldUntil() > start;
        Fields figures = tally.isEmpty() && !filled ? null : figures(tally, latest, range, drop.isPresent());
        if (figures == null) {
            return new Settled(null, segments);
        }
        return new Settled(row(series, window, unquoted, recipe.cycles() == null ? null : range, figures), segments);
    }

    /** Null if {@code merge} withholds the row. */
    private @Nullable Fields figures(Tally tally, Latest latest, Interval range, boolean reset) {
        Fields own = recipe.cycles() == null ? Fields.EMPTY : Fields.EMPTY.with(Row.RESET, Value.Bool.of(reset));
        own = recipe.spans() ? own.with(Row.COVERED, Times.seconds(tally.covered())) : own;
        TreeBuilder figures = new TreeBuilder(recipe.aggregates().columns().size() + 2).putAll(own);
        Merger merger = recipe.merger();
        if (merger != null) {
            Fields merged = merger.shown(latest, range.end() - 1);
            if (!merger.isComplete(merged) || !(tally.triggered() || merger.triggers(Fields.EMPTY))) {
                return null;
            }
            figures.putAll(recipe.afterMerge()
                    .apply(merged, field -> Recipe.mergedOrOwn(merger, field, merged, Fields.EMPTY)));
        }
        tally.figures().putResults(figures);
        return figures.putAll(own).build();
    }

    private Row row(Series series, Window window, int unquoted, @Nullable Interval cycle, Fields figures) {
        return new Row(
                series.key,
                pipeline.keyOf(series.key, unquoted),
                window.interval,
                cycle,
                window.nextRevision,
                RowFitter.fit(pipeline.labelled(series.key, figures), pipeline.roomFor(series.key)));
    }

    private static Carried carriedInto(Series series, Window window) {
        Window before = series.before(window);
        Map.Entry<Long, Carried> baseline = series.baselineOf(window.interval.start(), before);
        if (baseline != null) {
            return baseline.getValue();
        }
        return before == null || before.carried == null ? Carried.NOTHING : before.carried;
    }

    /** A cycle starts where the one before it ended. A window without any reading ends on time. */
    private long startOf(Series series, Window window, Carried before) {
        if (recipe.cycles() == null) {
            return window.interval.start();
        }
        Window previous = series.before(window);
        boolean adjacent = series.baselines.containsKey(window.interval.start())
                || (previous != null && previous.carried != null && previous.interval.end() == window.interval.start());
        return adjacent ? before.cycleEnd() : window.interval.start();
    }

    /** Whether settling it again could give another row because of what comes before it. */
    boolean inheritsAnew(Series series, Window window) {
        return window.inherited != inheritance(series, window, carriedInto(series, window));
    }

    private long inheritance(Series series, Window window, Carried before) {
        long start = startOf(series, window, before);
        Encoder inherited = new Encoder().signed(start).signed(Math.max(before.heldUntil(), start));
        before.latest().write(inherited.count(recipe.fills() ? before.unquoted() : 0));
        if (series.timeline != null) {
            inherited.raw(series.timeline.inheritedAt(start));
        }
        return new Digest().add(inherited.toBytes()).value();
    }
}
