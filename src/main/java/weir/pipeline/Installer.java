package weir.pipeline;

import java.util.Objects;
import weir.codec.Decoder;
import weir.message.Reading;
import weir.pipeline.BackfillCommands.Ending;
import weir.value.Interval;
import weir.value.Times;

/**
 * Installs a backfill in one series, a bounded step at a time: it replaces the windows of each {@link Slice}, sends
 * their rows, and withdraws the forgotten rows that got no new one.
 */
final class Installer {
    private static final int WINDOWS_IN_STEP = 1000;
    private static final int READINGS_IN_STEP = 100_000;
    private static final int NOTES_IN_STEP = 10_000;

    /** @param series whether the series is done */
    record Done(boolean series, int work) {}

    private final Workspace workspace;
    private final Scheduler scheduler;
    private final Admission admission;
    private final Sweeper sweeper;
    private final Publisher publisher;

    Installer(Workspace workspace, Scheduler scheduler, Admission admission, Sweeper sweeper) {
        this.workspace = workspace;
        this.scheduler = scheduler;
        this.admission = admission;
        this.sweeper = sweeper;
        publisher = new Publisher(workspace);
    }

    Done step(Series series, InstallCursor cursor, Staging staging, Ending ending, BackfillOutbox outbox, long now) {
        series.revisionBound = Math.max(series.revisionBound, workspace.clocks().revisionBound());
        Interval asked = workspace.pipeline().widen(series.key, ending.range());
        int work = cursor.replaced ? 0 : replace(series, asked, cursor, staging, ending, outbox, now);
        work += sweeper.sendQuiet(series, now);
        if (!cursor.replaced || series.wakeAt == Scheduler.HAS_TURN) {
            return new Done(false, work);
        }
        History history = series.history;
        if (history == null || !history.rows.hasPage(cursor.page)) {
            return new Done(true, work);
        }
        int taken = withdraw(series, history.rows, new Interval(asked.start(), cursor.replacedUntil), cursor);
        return new Done(taken == 0 && !history.rows.hasPage(cursor.page), work + taken);
    }

    private int replace(
            Series series,
            Interval asked,
            InstallCursor cursor,
            Staging staging,
            Ending ending,
            BackfillOutbox outbox,
            long now) {
        Staging.Pieces pieces = staging.pieces(series.key, cursor.part);
        Decoder piece = pieces.next();
        // A series that the source lacks has no rows.
        Slice slice = piece != null && Slice.Kind.read(piece) == Slice.Kind.HEADER
                ? Slice.read(piece)
                : new Slice(asked, true, true, -Times.NEVER, asked.end(), false);
        long from = Math.max(slice.range().start(), cursor.replacedUntil);
        boolean first = slice.first() && from == slice.range().start();
        if (first && !slice.hasRows() && !series.hadRows(asked)) {
            cursor.replaced = true;
            return 0;
        }
        long end = endOfReplacing(series, asked.end(), slice.dependentsUntil());
        long until = endOfStep(
                series, staging, new Interval(from, Math.min(end, slice.range().end())));
        boolean last = until >= end || (slice.last() && until == slice.range().end());
        Replacement replacement = new Replacement(
                workspace, scheduler, admission, series, new Interval(from, until), first, last, slice, now);
        sweeper.settleTimeline(series, Times.NEVER, now);
        replacement.clear(ending.files());
        if (piece != null) {
            replacement.take(piece, () -> Objects.requireNonNull(pieces.next()));
        }
        replacement.addNotes(staging, ending, outbox);
        replacement.join(ending.files());
        cursor.replacedUntil = until;
        cursor.part = last || until == slice.range().end() ? pieces.consume() : cursor.part;
        cursor.replaced = last;
        return replacement.work();
    }

    /**
     * Kept windows after the range follow it by themselves, so those that depend on it are replaced only up to the last
     * forgotten one. Rows from files stay, since the topic may lack their readings.
     */
    private static long endOfReplacing(Series series, long asked, long dependentsUntil) {
        Interval imported = series.history == null ? null : series.history.imported.atOrAfter(asked);
        long latest = imported == null ? dependentsUntil : Math.min(dependentsUntil, imported.start());
        long end = asked;
        for (Interval stretch : series.forgotten.stretches()) {
            end = stretch.start() < latest ? Math.max(end, Math.min(stretch.end(), latest)) : end;
        }
        return end == asked ? end : series.rhythm.grid().windowOf(end - 1).end();
    }

    /** A slice is of a bounded size, but what the service has in its place is not. A step takes at least one window. */
    private long endOfStep(Series series, Staging staging, Interval range) {
        long end = range.end();
        Reading note = staging.noteAfter(NOTES_IN_STEP, series.key, range);
        if (note != null) {
            end = workspace
                    .pipeline()
                    .widen(series.key, new Interval(note.time(), note.time() + 1))
                    .end();
        }
        long readings = 0;
        Window window = series.windows.above(Interval.at(range.start()), true);
        for (int count = 0; window != null && window.interval.start() < end; count++) {
            if ((count >= WINDOWS_IN_STEP || readings >= READINGS_IN_STEP) && window.interval.start() > range.start()) {
                return window.interval.start();
            }
            readings += series.timeline == null ? 0 : window.readings;
            series.trim();
            window = series.after(window);
        }
        return end;
    }

    private int withdraw(Series series, ForgottenRows rows, Interval replaced, InstallCursor cursor) {
        int taken = rows.take(cursor.page, replaced, series.rhythm.grid(), WINDOWS_IN_STEP, (row, groups) -> {
            series.trim();
            Window successor = series.windows.get(row);
            if (publisher.withdrawForgotten(series, row, groups, successor)
                    && successor != null
                    && successor.sent != 0) {
                // A roll-up for which both rows are in one group has just lost the new one.
                successor.sent = Publisher.ANOTHER_ROW;
                series.windows.put(successor);
                scheduler.changedWhileQuiet(series, successor, 0);
            }
        });
        cursor.page += taken < WINDOWS_IN_STEP ? 1 : 0;
        return taken;
    }
}
