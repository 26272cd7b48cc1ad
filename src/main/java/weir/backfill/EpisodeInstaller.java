package weir.backfill;

import weir.codec.Decoder;
import weir.engine.OperatorContext;
import weir.engine.operators.episode.EpisodeOperator;
import weir.engine.operators.episode.EpisodeReplacement;
import weir.engine.operators.episode.EpisodeSeries;
import weir.engine.operators.episode.EpisodeSource;
import weir.engine.operators.episode.EpisodeSplice;
import weir.engine.operators.window.DroppedSeries;
import weir.engine.state.Series;
import weir.time.Interval;
import weir.time.Times;

/** Installs what an {@link EpisodeExporter} has sent, a piece at a time. */
final class EpisodeInstaller extends SeriesInstaller {
    /** A piece is about as much work as so many windows. */
    private static final int WORK_OF_PIECE = 100;

    private final EpisodeOperator operator;

    EpisodeInstaller(
            OperatorContext context, EpisodeOperator operator, BackfillState state, BackfillOutbox outbox, long now) {
        super(context, state, outbox, now);
        this.operator = operator;
    }

    @Override
    DroppedSeries dropped() {
        return operator.dropped();
    }

    @Override
    boolean step(Series any) {
        EpisodeSeries series = (EpisodeSeries) any;
        EpisodeReplacement replacement = new EpisodeReplacement(operator, series);
        EpisodeSplice splice = replacement.splice();
        if (cursor.replaced) {
            work += replacement.emit(now);
            return !series.isQueued();
        }
        Staging.Pieces pieces = staging.pieces(series.key(), cursor.part);
        if (splice == null) {
            Decoder piece = pieces.next();
            EpisodeSource.Outline outline = piece == null
                    ? EpisodeSource.Outline.ofMissing(proposal.range())
                    : EpisodeSource.Outline.read(piece);
            boolean begun = replacement.begin(proposal.range(), outline, proposal.files());
            cursor.part = begun ? pieces.consume() : cursor.part;
            work += begun ? 0 : WORK_OF_PIECE;
        } else if (series.hasHistory() && series.history().rows().hasPage(cursor.page)) {
            cursor.page += replacement.revive(cursor.page) ? 1 : 0;
        } else {
            // Rows that expire from here on are new ones.
            cursor.page = Long.MAX_VALUE;
            take(pieces, series, replacement, splice);
            work += WORK_OF_PIECE;
        }
        return false;
    }

    private void take(
            Staging.Pieces pieces, EpisodeSeries series, EpisodeReplacement replacement, EpisodeSplice splice) {
        Decoder piece = pieces.next();
        boolean onlyRows = splice.readings().length() == 0;
        if (piece != null && piece.oneOf(EpisodeExporter.Content.values()) == EpisodeExporter.Content.ROWS) {
            while (onlyRows && piece.hasMore()) {
                replacement.replace(EpisodeExporter.readRow(series.key(), piece));
            }
            cursor.part = pieces.consume();
            return;
        }
        // After the last chunk, the source has no readings.
        long until = Math.min(
                piece == null ? Times.NEVER : piece.signed(), splice.readings().end());
        long from = Math.max(cursor.replacedUntil, splice.readings().start());
        if (from < until) {
            cursor.replacedUntil = replacement.replace(new Interval(from, until), piece == null ? null : piece.bytes());
            addStaged(
                    series,
                    replacement,
                    new Interval(Math.max(from, proposal.range().start()), cursor.replacedUntil));
            if (cursor.replacedUntil < until) {
                return;
            }
        }
        cursor.part = pieces.consume();
        if (piece == null) {
            if (onlyRows) {
                addStaged(series, replacement, splice.starts());
            }
            replacement.end();
            cursor.replaced = true;
        }
    }

    /** Where only rows are replaced, those that the backfill did not read are too late still. */
    private void addStaged(EpisodeSeries series, EpisodeReplacement replacement, Interval range) {
        if (range.length() > 0) {
            int taken = staging.takeReadings(
                    series.key(),
                    range,
                    proposal,
                    outbox,
                    staged -> replacement.addAgain(staged.reading(), staged.parsedWithOther(context.pipeline())));
            work += taken / 10;
        }
    }
}
