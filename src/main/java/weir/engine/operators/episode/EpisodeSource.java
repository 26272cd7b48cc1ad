package weir.engine.operators.episode;

import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.fold.Episode;
import weir.fold.TimelineTransfer;
import weir.row.Row;
import weir.time.Interval;
import weir.time.Times;

/** What a backfill has worked out for one series, in the forms in which an {@link EpisodeReplacement} takes it. */
public final class EpisodeSource {
    /**
     * @param starts of the episodes that may differ because of the range's readings
     * @param readingsUntil those episodes rest on no reading from this time on
     * @param hasEarlier whether the source has readings before the range
     * @param origin what the readings from some time before the range go on from
     */
    public record Outline(Interval starts, long readingsUntil, boolean hasEarlier, byte[] origin) {
        /** For a series of which the source has nothing. */
        public static Outline ofMissing(Interval range) {
            return new Outline(range, range.end(), false, new byte[0]);
        }

        public void write(Encoder out) {
            out.interval(starts).signed(readingsUntil).flag(hasEarlier).bytes(origin);
        }

        public static Outline read(Decoder in) {
            return new Outline(in.interval(), in.signed(), in.flag(), in.bytes());
        }
    }

    private final EpisodeSeries series;
    private final TimelineTransfer transfer;
    private final Interval range;

    /** @param series of an engine whose input has ended. Its earlier readings are let go */
    public EpisodeSource(EpisodeSeries series, Interval range) {
        this.series = series;
        this.range = range;
        transfer = new TimelineTransfer(series.timeline);
    }

    public boolean hasReadings() {
        return transfer.hasReadingsIn(range);
    }

    /** @param withDependents whether the source has all readings around the range, so that episodes there can be worked out too */
    public Outline outline(boolean withDependents) {
        boolean hasEarlier = transfer.hasReadingsIn(new Interval(-Times.NEVER, range.start()));
        // Where the counter is decoded, the catalog may have changed at the edge.
        boolean shares =
                withDependents && series.context().pipeline().settings().sensors() == null;
        long from = shares ? transfer.sharedFrom(range.start()) : range.start();
        long start = transfer.undecidedAt(from);
        long end = range.end();
        long readingsUntil = end;
        if (withDependents) {
            Episode last = transfer.lastDependingOn(range.end());
            end = last == null ? Times.NEVER : last.end();
            readingsUntil = last == null ? Times.NEVER : last.endedAt() + 1;
        } else {
            // The source does not know what ended its last silence.
            EpisodeWindow last = series.windows.lastBefore(end);
            end = last != null && last.episode != null && last.episode.end() == Times.NEVER
                    ? Math.max(start, last.start)
                    : end;
        }
        EpisodeExpiry.deleteBefore(series, from, Times.NEVER, Integer.MAX_VALUE);
        return new Outline(new Interval(start, end), readingsUntil, hasEarlier, transfer.origin());
    }

    /** Those of the episodes that have an end. */
    public void forEachRow(Outline outline, Consumer<Row> action) {
        EpisodeEvaluator evaluator = new EpisodeEvaluator(series);
        EpisodeWindow window = series.windows.firstFrom(outline.starts.start());
        for (;
                window != null && window.start < outline.starts.end();
                window = series.windows.firstFrom(window.start + 1)) {
            Episode episode = window.episode;
            Row row = episode == null || episode.end() == Times.NEVER ? null : evaluator.rowOf(episode, false, 0);
            if (row != null) {
                action.accept(row);
            }
        }
    }

    /** See {@link TimelineTransfer#export}. */
    public void forEachChunk(Outline outline, ObjLongConsumer<byte[]> action) {
        transfer.export(outline.readingsUntil, action);
    }
}
