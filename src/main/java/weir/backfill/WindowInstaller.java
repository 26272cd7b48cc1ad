package weir.backfill;

import java.util.Objects;
import weir.backfill.Slice.PieceKind;
import weir.codec.Decoder;
import weir.engine.OperatorContext;
import weir.engine.operators.window.DroppedSeries;
import weir.engine.operators.window.Emitter;
import weir.engine.operators.window.ExpiredRows;
import weir.engine.operators.window.WindowOperator;
import weir.engine.operators.window.WindowedSeries;
import weir.engine.state.Series;
import weir.message.Reading;
import weir.time.Interval;
import weir.time.Times;

/** Replaces the windows of each {@link Slice}, emits their rows, and withdraws the expired rows that got no new one. */
final class WindowInstaller extends SeriesInstaller {
    private static final int STAGED_IN_STEP = 10_000;

    private final WindowOperator operator;

    WindowInstaller(
            OperatorContext context, WindowOperator operator, BackfillState state, BackfillOutbox outbox, long now) {
        super(context, state, outbox, now);
        this.operator = operator;
    }

    @Override
    DroppedSeries dropped() {
        return operator.dropped();
    }

    @Override
    boolean step(Series any) {
        WindowedSeries series = (WindowedSeries) any;
        series.raiseRevisionBound(context.clocks().revisionBound());
        Interval asked = context.pipeline().widen(series.key(), proposal.range());
        if (!cursor.replaced) {
            replace(series, asked);
        }
        work += operator.fireDue(series, now);
        if (!cursor.replaced || series.isQueued()) {
            return false;
        }
        if (!series.hasHistory() || !series.history().rows().hasPage(cursor.page)) {
            return true;
        }
        ExpiredRows rows = series.history().rows();
        Emitter emitter = new Emitter(context.pipeline(), context.sink());
        int taken = rows.take(
                cursor.page,
                new Interval(OverlappingRows.firstWhole(series, asked.start()), cursor.replacedUntil),
                series.spec().grid(),
                Slice.MOST_WINDOWS,
                (row, groups) -> emitter.withdrawExpired(series, row, groups));
        cursor.page += taken < Slice.MOST_WINDOWS ? 1 : 0;
        work += taken;
        return taken == 0 && !rows.hasPage(cursor.page);
    }

    private void replace(WindowedSeries series, Interval asked) {
        Staging.Pieces pieces = staging.pieces(series.key(), cursor.part);
        Decoder piece = pieces.next();
        // A series that the source lacks has no rows.
        long endOfRows = OverlappingRows.endOfExtension(series, asked.end());
        Slice slice = piece != null && piece.oneOf(PieceKind.values()) == PieceKind.HEADER
                ? Slice.read(piece)
                : new Slice(new Interval(asked.start(), endOfRows), true, true, -Times.NEVER, endOfRows, false);
        long from = Math.max(slice.range().start(), cursor.replacedUntil);
        boolean first = slice.first() && from == slice.range().start();
        if (first && !slice.hasRows() && !series.hadRows(asked)) {
            cursor.replaced = true;
            return;
        }
        if (from < asked.start() && !needsReplacing(series, new Interval(from, asked.start()))) {
            cursor.part = pieces.skipSlice();
            return;
        }
        long end = endOfReplacing(series, asked.end(), slice.dependentsUntil());
        long until =
                endOfStep(series, new Interval(from, Math.min(end, slice.range().end())));
        boolean last = until >= end || (slice.last() && until == slice.range().end());
        Replacement replacement =
                new Replacement(operator, series, new Interval(from, until), first, last, slice.newest(), now);
        operator.catchUp(series, now);
        replacement.clear(proposal.files());
        if (piece != null) {
            replacement.take(piece, () -> Objects.requireNonNull(pieces.next()));
        }
        replacement.addStagedReadings(staging, proposal, end, outbox);
        replacement.join(proposal.files());
        cursor.replacedUntil = until;
        cursor.part = last || until == slice.range().end() ? pieces.consume() : cursor.part;
        cursor.replaced = last;
        work += replacement.work();
    }

    /**
     * Kept windows after the range follow it by themselves, so those that depend on it are replaced only up to the last expired
     * one. Rows from files stay, since the topic may lack their readings.
     */
    private long endOfReplacing(WindowedSeries series, long asked, long dependentsUntil) {
        Interval imported = series.hasHistory() && !proposal.files()
                ? series.history().imported().atOrAfter(asked)
                : null;
        long latest = imported == null ? dependentsUntil : Math.min(dependentsUntil, imported.start());
        long end = asked;
        for (Interval stretch : series.expired().stretches()) {
            end = stretch.start() < latest ? Math.max(end, Math.min(stretch.end(), latest)) : end;
        }
        return end == asked ? end : series.spec().windowOf(end - 1).end();
    }

    /** Of the rows before the range that share a step with it. Kept ones follow it by themselves, and rows from files stay. */
    private static boolean needsReplacing(WindowedSeries series, Interval earlier) {
        return series.expired().overlaps(earlier)
                && !(series.hasHistory() && series.history().imported().overlaps(earlier));
    }

    /** A slice is of a bounded size, but what the service has in its place is not. */
    private long endOfStep(WindowedSeries series, Interval range) {
        Reading staged = staging.readingAfter(STAGED_IN_STEP, series.key(), range);
        if (staged == null) {
            return Slice.endWithin(series, range);
        }
        Interval lastWindow = context.pipeline().widen(series.key(), new Interval(staged.time(), staged.time() + 1));
        return Slice.endWithin(series, new Interval(range.start(), lastWindow.end()));
    }
}
