package weir.pipeline;

import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import weir.aggregate.Counter;
import weir.fold.Recipe;
import weir.fold.Tally;
import weir.fold.Timeline;
import weir.lineage.ConfigHistory;
import weir.lineage.Provenance;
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
     * @param others how many other windows it had to write
     */
    record Settled(@Nullable Row row, int segments, int others) {}

    private final Recipe recipe;
    private final Pipeline pipeline;
    private final ConfigHistory history;
    private final Inheritance inheritance;

    Settler(Workspace workspace) {
        recipe = workspace.recipe();
        pipeline = workspace.pipeline();
        history = workspace.history();
        inheritance = new Inheritance(workspace);
    }

    Settled settle(Series series, Window window) {
        Reading record = window.record;
        if (record != null) {
            return new Settled(record.isWithdrawal() ? null : rowOf(series, window, record), 0, 0);
        }
        Carried before = recipe.carries() ? inheritance.into(series, window) : Carried.NOTHING;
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
        Provenance own = tally.provenance(window.interval).with(window.tally.provenance(window.interval));
        if (recipe.carries()) {
            window.inherited = inheritance.digest(series, window, before, start);
            window.carried = new Carried(
                    latest,
                    Math.max(before.heldUntil(), tally.heldUntil()),
                    unquoted,
                    range.end(),
                    before.provenance().with(own));
            series.windows.put(window);
        }
        int others = inheritance.notifyOlderWindows(series, window, own);
        boolean filled = recipe.fills() && before.heldUntil() > start;
        if (tally.isEmpty() && !filled) {
            return new Settled(null, segments, others);
        }
        KnownFigures known = new KnownFigures(
                pipeline,
                history.mismatches(own.with(borrowed(series, window))),
                history.mismatches(before.provenance()),
                timeline,
                start);
        Counter counter = recipe.cycleCounter();
        boolean hasEdges = counter != null && known.checkEdges(counter, earliestStartBefore(series, window));
        Fields figures = figures(tally, latest, range, hasEdges ? Value.Bool.of(drop.isPresent()) : Value.NULL, known);
        return new Settled(
                figures == null ? null : row(series, window, unquoted, hasEdges ? range : null, figures, known),
                segments,
                others);
    }

    private Row rowOf(Series series, Window window, Reading record) {
        Provenance provenance = window.tally.provenance(window.interval);
        provenance = recipe.lineage().rollsUp() ? provenance.withRow(record.fields(), record.time()) : provenance;
        KnownFigures known = new KnownFigures(pipeline, history.mismatches(provenance)).ofRecord();
        return row(series, window, record.unquoted(), null, recipe.ownFields().of(record.fields()), known);
    }

    /** A cycle's end depends on the first readings of the next window. */
    private Provenance borrowed(Series series, Window window) {
        Window next = recipe.cycles() == null || history.isUniform() ? null : series.after(window);
        return next == null || next.interval.start() > window.interval.end()
                ? Provenance.NONE
                : next.tally.provenance(next.interval);
    }

    private static long earliestStartBefore(Series series, Window window) {
        return series.rhythm.grid().windowOf(window.interval.start() - 1).start() - series.rhythm.drift();
    }

    /** Null if {@code merge} withholds the row. */
    private @Nullable Fields figures(Tally tally, Latest latest, Interval range, Value reset, KnownFigures known) {
        Fields own = recipe.cycles() == null ? Fields.EMPTY : Fields.EMPTY.with(Row.RESET, reset);
        own = recipe.spans() ? own.with(Row.COVERED, Times.seconds(tally.covered())) : own;
        TreeBuilder figures = new TreeBuilder(recipe.aggregates().columns().size() + 2).putAll(own);
        Merger merger = recipe.merger();
        if (merger != null) {
            Fields merged = known.merged(merger, latest, range.end() - 1);
            if (!known.hasRow(merger, merged, tally.triggered() || merger.triggers(Fields.EMPTY))) {
                return null;
            }
            figures.putAll(recipe.afterMerge()
                    .apply(merged, field -> Recipe.mergedOrOwn(merger, field, merged, Fields.EMPTY)));
        }
        known.putAggregates(tally.figures(), figures);
        return figures.putAll(own).build();
    }

    private Row row(
            Series series, Window window, int unquoted, @Nullable Interval cycle, Fields figures, KnownFigures known) {
        return new Row(
                series.key,
                pipeline.keyOf(series.key, unquoted),
                window.interval,
                cycle,
                window.nextRevision,
                RowFitter.fit(pipeline.labelled(series.key, figures), pipeline.roomFor(series.key)),
                known.rowLineage());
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
        Carried before = inheritance.into(series, window);
        return window.inherited != inheritance.digest(series, window, before, startOf(series, window, before));
    }
}
