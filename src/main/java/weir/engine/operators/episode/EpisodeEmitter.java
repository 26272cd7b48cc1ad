package weir.engine.operators.episode;

import weir.codec.Digest;
import weir.engine.OperatorContext;
import weir.engine.operators.window.Emitter;
import weir.row.Row;
import weir.time.Interval;
import weir.value.Fields;
import weir.value.SeriesKey;

/** An episode is known by its start, and a revision may change its end. Roll-ups know a row by both. */
final class EpisodeEmitter extends Emitter {
    EpisodeEmitter(OperatorContext context) {
        super(context.pipeline(), context.sink());
    }

    @Override
    protected boolean hasMoved(Row row, Interval lastTime) {
        return !row.time().equals(lastTime);
    }

    @Override
    protected Row tombstone(SeriesKey series, Interval time, long revision, Fields groups) {
        return new Row(series, pipeline.keyOf(series, 0), time, null, revision, groups, null, false, true);
    }

    @Override
    protected void addBounds(Row row, Digest digest) {
        digest.add(row.time().end());
    }
}
