package weir.engine.operators.window;

import org.jspecify.annotations.Nullable;
import weir.codec.Digest;
import weir.engine.Sink;
import weir.plan.Pipeline;
import weir.row.Row;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Path;
import weir.value.SeriesKey;

/** Sends a window's row if it differs from the last, with the next revision, and withdraws one that no longer stands. */
public class Emitter {
    protected final Pipeline pipeline;
    private final Sink sink;

    public Emitter(Pipeline pipeline, Sink sink) {
        this.pipeline = pipeline;
        this.sink = sink;
    }

    /** Returns what now stands for the window. */
    Emission emit(SeriesKey series, Window window, @Nullable Row row) {
        return emit(series, window.key(), window.emission(), row);
    }

    /**
     * The same for a row without a {@link Window}. Roll-ups get a row only once it has an end.
     *
     * @param lastTime that of the last row
     */
    public Emission emit(SeriesKey series, Interval lastTime, Emission last, @Nullable Row row) {
        long digest = digestOf(row);
        if (digest == last.digest()) {
            return last;
        }
        Fields groups = row == null ? Fields.EMPTY : groupsOf(row);
        if (last.exists()
                && lastTime.end() != Times.NEVER
                && (row == null || !groups.equals(last.groups()) || hasMoved(row, lastTime))) {
            sink.row(tombstone(series, lastTime, last.nextRevision(), last.groups()), true);
        }
        if (row != null && !row.isOpen()) {
            sink.row(row, false);
        }
        Fields shaped = row == null ? null : pipeline.output().shape(row);
        if (row != null && shaped != null) {
            sink.publish(row, shaped);
            return new Emission(digest, groups, true, last.nextRevision() + 1);
        }
        if (last.published()) {
            sink.publish(tombstone(series, lastTime, last.nextRevision(), last.groups()), null);
        }
        return new Emission(digest, groups, false, last.nextRevision());
    }

    /**
     * Withdraws an expired row wherever the window that a backfill has put in its place, if any, has not replaced it.
     *
     * @param groups of the expired row
     */
    public void withdrawExpired(WindowedSeries series, Interval interval, Fields groups) {
        Window successor = series.fetch(interval);
        Emission standing = successor == null ? Emission.NONE : successor.emission();
        Row gone = tombstone(series.key(), interval, series.revisionBound(), groups);
        if (!standing.published()) {
            sink.publish(gone, null);
        }
        if (!standing.exists() || !standing.groups().equals(groups)) {
            sink.row(gone, true);
            if (successor != null && standing.exists()) {
                // A roll-up for which both rows are in one group has just lost the new one.
                successor.invalidateEmission();
                successor.markDirtyAndDue(null);
            }
        }
    }

    /** To roll-ups alone, and for a window that has been emitted. */
    void replay(Window window, @Nullable Row row) {
        Emission last = window.emission();
        if (row != null) {
            window.setEmission(replay(last, row));
        }
        if (window.isDirty() && digestOf(row) != last.digest()) {
            // Should it change back before it is due, roll-ups must still hear of that.
            window.invalidateEmission();
        }
    }

    /** Returns what now stands for that row. */
    public Emission replay(Emission last, Row row) {
        sink.row(row.withRevision(Math.max(0, last.nextRevision() - 1)), false);
        return new Emission(last.digest(), groupsOf(row), last.published(), last.nextRevision());
    }

    /** Whether roll-ups would take the row for another one than the last. */
    protected boolean hasMoved(Row row, Interval lastTime) {
        return false;
    }

    /** Enough of a row for a reader to know which one to take back. */
    protected Row tombstone(SeriesKey series, Interval window, long revision, Fields groups) {
        return new Row(
                series, pipeline.keyOf(series, 0), pipeline.specOf(series).rowOf(window), null, revision, groups);
    }

    private Fields groupsOf(Row row) {
        Fields groups = Fields.EMPTY;
        for (Path field : pipeline.groupings()) {
            groups = Path.of(field.name(0)).put(groups, row.figures().get(field.name(0)));
        }
        return groups;
    }

    public final long digestOf(@Nullable Row row) {
        if (row == null) {
            return 0;
        }
        Digest digest = new Digest().add(row.key()).add(row.figures());
        if (row.estimated()) {
            digest.add(1);
        }
        addBounds(row, digest);
        return digest.value() | 1;
    }

    /** Adds those of the row's times that a revision can change. */
    protected void addBounds(Row row, Digest digest) {
        if (row.cycle() != null) {
            digest.add(row.cycle().start()).add(row.cycle().end());
        }
    }
}
