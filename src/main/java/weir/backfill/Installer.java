package weir.backfill;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.backfill.BackfillCommands.Proposal;
import weir.backfill.Slice.PieceKind;
import weir.codec.Decoder;
import weir.engine.Engine;
import weir.engine.OperatorContext;
import weir.engine.operators.window.Emitter;
import weir.engine.operators.window.ExpiredRows;
import weir.engine.operators.window.WindowOperator;
import weir.engine.operators.window.WindowedSeries;
import weir.message.Reading;
import weir.time.Interval;
import weir.time.Times;
import weir.value.SeriesKey;

/**
 * Installs a backfill that all partitions have agreed on, for the length of one tick. Series by series, it replaces the windows
 * of each {@link Slice}, emits their rows, and withdraws the expired rows that got no new one.
 */
final class Installer {
    private static final int STAGED_IN_STEP = 10_000;

    private final Engine<?> engine;
    private final OperatorContext context;
    private final WindowOperator operator;
    private final BackfillState state;
    private final InstallCursor cursor;
    private final Proposal proposal;
    private final Staging staging;
    private final Losses losses;
    private final BackfillOutbox outbox;
    private final long now;
    private int work;

    /** A pipeline without windows or spans has no fingerprint that a backfill could have, and never gets here. */
    Installer(Engine<?> engine, BackfillState state, Proposal proposal, BackfillOutbox outbox, long now) {
        this.engine = engine;
        this.state = state;
        this.proposal = proposal;
        this.outbox = outbox;
        this.now = now;
        context = engine.context();
        operator = (WindowOperator) engine.operator();
        cursor = state.cursor;
        staging = new Staging(context.store(), state.id);
        losses = new Losses(context);
    }

    /** Does about that much work at most, and returns how much it did. */
    int run(int most) {
        // Series that are only on the heap so far must be found in the store.
        engine.cache().flush();
        List<Losses.Known> lost = losses.all();
        for (; work < most; work += 10) {
            SeriesKey key = cursor.series != null ? cursor.series : nextSeries();
            if (key == null) {
                finish();
                return work;
            }
            cursor.series = key;
            if (engine.update(key, series -> step((WindowedSeries) series))) {
                if (cursor.part > 0 && !proposal.allSeries() && !state.afterLoss) {
                    losses.backfilled(lost, key, context.pipeline().widen(key, proposal.range()));
                }
                cursor.finishSeries();
                engine.dropOrKeep(key, now);
            }
        }
        outbox.report(state.id, BackfillReport.Stage.INSTALLING, cursor.installed);
        return work;
    }

    private @Nullable SeriesKey nextSeries() {
        SeriesKey staged = staging.seriesAfter(cursor.done);
        if (!proposal.allSeries() || cursor.part > 0) {
            return staged;
        }
        SeriesKey stored = engine.cache().storedAfter(cursor.done);
        SeriesKey dropped = operator.dropped().after(cursor.done);
        return Stream.of(staged, stored, dropped)
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    private void finish() {
        outbox.report(state.id, BackfillReport.Stage.DONE, cursor.installed);
        Interval range = context.pipeline().widenForAll(proposal.range(), 0);
        if (!state.afterLoss) {
            losses.backfilled(range, proposal.allSeries());
        }
        if (proposal.allSeries()) {
            context.sink().sentAnew(range);
        }
        state.clear();
    }

    /** Returns whether the series is done. */
    private boolean step(WindowedSeries series) {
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
