package weir.pipeline;

import org.jspecify.annotations.Nullable;
import weir.codec.Digest;
import weir.row.Row;
import weir.value.Fields;
import weir.value.Interval;
import weir.value.Path;

/** Sends a window's row if it differs from the last, with the next revision, and withdraws one that no longer stands. */
final class Publisher {
    /** No digest is even, so the next row is news whatever it is. */
    static final long ANOTHER_ROW = 2;

    private final Pipeline pipeline;
    private final Sink sink;

    Publisher(Workspace workspace) {
        pipeline = workspace.pipeline();
        sink = workspace.sink();
    }

    /** Returns whether the row was news. */
    boolean publish(Series series, Window window, @Nullable Row row) {
        long digest = row == null ? 0 : digest(row);
        if (digest == window.sent) {
            return false;
        }
        Fields groups = row == null ? Fields.EMPTY : groups(row);
        if (window.sent != 0 && (row == null || !groups.equals(window.groups))) {
            sink.row(gone(series, window), true);
        }
        if (row != null) {
            sink.row(row, false);
        }
        Fields shaped = row == null ? null : pipeline.output().shape(row);
        if (row != null && shaped != null) {
            sink.publish(row, shaped);
            series.revisionBound = Math.max(series.revisionBound, ++window.nextRevision);
        } else if (window.published) {
            sink.publish(gone(series, window), null);
        }
        window.published = shaped != null;
        window.sent = digest;
        window.groups = groups;
        return true;
    }

    /**
     * Withdraws a forgotten row wherever the window that a backfill has put in its place, if any, has not replaced it.
     *
     * @param groups of the forgotten row
     * @return whether roll-ups were told
     */
    boolean withdrawForgotten(Series series, Interval interval, Fields groups, @Nullable Window successor) {
        Row gone = new Row(series.key, pipeline.keyOf(series.key, 0), interval, null, series.revisionBound, groups);
        if (successor == null || !successor.published) {
            sink.publish(gone, null);
        }
        boolean standsInRollUps = successor == null || successor.sent == 0 || !successor.groups.equals(groups);
        if (standsInRollUps) {
            sink.row(gone, true);
        }
        return standsInRollUps;
    }

    /** For roll-ups alone, and for a window that has been sent. */
    void resend(Window window, @Nullable Row row) {
        if (row != null) {
            long revision = Math.max(0, window.nextRevision - 1);
            sink.row(row.withRevision(revision), false);
            window.groups = groups(row);
        }
        if (window.unsent && (row == null || digest(row) != window.sent)) {
            // Should it change back before it is due, roll-ups must still hear of that.
            window.sent = ANOTHER_ROW;
        }
    }

    /** Enough of the last row for a reader to know which one to take back. */
    private Row gone(Series series, Window window) {
        return new Row(
                series.key, pipeline.keyOf(series.key, 0), window.interval, null, window.nextRevision, window.groups);
    }

    private Fields groups(Row row) {
        Fields groups = Fields.EMPTY;
        for (Path field : pipeline.groupings()) {
            groups = Path.of(field.name(0)).put(groups, row.figures().get(field.name(0)));
        }
        return groups;
    }

    private static long digest(Row row) {
        Digest digest = new Digest().add(row.key()).add(row.figures());
        if (row.cycle() != null) {
            digest.add(row.cycle().start()).add(row.cycle().end());
        }
        return digest.value() | 1;
    }
}
