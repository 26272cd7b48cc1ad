package weir.engine.operators.episode;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weir.fold.AggregationPlan;
import weir.fold.Episode;
import weir.fold.EpisodeFolder;
import weir.fold.PartialAggregate;
import weir.lineage.ConfigHistory;
import weir.lineage.Provenance;
import weir.merge.Merger;
import weir.plan.KnownFigures;
import weir.plan.Pipeline;
import weir.row.Row;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Fields;
import weir.value.TreeBuilder;
import weir.value.Value;

/** Works out the rows of one series' episodes, which are best asked for in order. It is good until the series gets a reading. */
final class EpisodeEvaluator {
    private final EpisodeSeries series;
    private final Pipeline pipeline;
    private final AggregationPlan plan;
    private final ConfigHistory history;
    private final EpisodeFolder folder;
    private int segments;

    EpisodeEvaluator(EpisodeSeries series) {
        this.series = series;
        pipeline = series.context().pipeline();
        plan = pipeline.plan();
        history = series.context().history();
        folder = series.timeline.folder();
    }

    boolean evaluatesSilences() {
        return Objects.requireNonNull(plan.episodes()).silent() != null;
    }

    /** How many it has gone through so far. */
    int segments() {
        return segments;
    }

    /** An open one has the figures of its readings so far. Null if {@code merge} withholds the row. */
    @Nullable
    Row rowOf(Episode episode, boolean open, long revision) {
        long start = episode.start();
        long soFar = Math.max(start + 1, Math.max(series.clock.horizon(), series.clock.time() + 1));
        Interval range = evaluatesSilences()
                ? new Interval(plan.spans() ? start - 1 : start, plan.spans() ? start : start + 1)
                : new Interval(start, open ? Math.min(episode.end(), soFar) : episode.end());
        EpisodeFolder.Folded folded = folder.add(range, !open, !history.isUniform());
        segments += folded.segments();
        PartialAggregate total = folded.partial();
        KnownFigures known = new KnownFigures(
                pipeline,
                series.mismatches(range, total.provenance(range)),
                series.mismatches(new Interval(-Times.NEVER, range.start()), Provenance.NONE),
                folded.earlier(),
                range.start(),
                Times.NEVER);
        Fields key = pipeline.keyOf(series.key(), total.isEmpty() ? series.unquoted : total.unquoted());
        Value isOpen = Value.Bool.of(open);
        TreeBuilder figures = new TreeBuilder().put(Row.OPEN, isOpen).putAll(episode.by());
        Merger merger = plan.merger();
        if (merger != null) {
            Fields merged = known.merged(merger, folded.latest(), range.end() - 1);
            if (!known.hasRow(merger, merged, total.triggered() || merger.triggers(Fields.EMPTY))) {
                return null;
            }
            figures.putAll(known.withDerived(merger, merged, Fields.EMPTY, key, start));
            pipeline.settings()
                    .by()
                    .forEach(field -> figures.put(field.inRow(), field.inRow().in(episode.by())));
        }
        known.putAggregates(total.figures(), figures);
        Fields all = figures.put(Row.OPEN, isOpen).build();
        boolean estimated = total.isEstimated() || (!open && episode.ranOut());
        return pipeline.computed(new Row(
                series.key(),
                key,
                new Interval(start, open ? Times.NEVER : episode.end()),
                null,
                revision,
                pipeline.fitted(series.key(), pipeline.withEstimated(all, estimated)),
                known.rowLineage(),
                estimated,
                true));
    }
}
