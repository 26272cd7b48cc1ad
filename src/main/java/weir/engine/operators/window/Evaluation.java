package weir.engine.operators.window;

import org.jspecify.annotations.Nullable;
import weir.fold.PaneAggregate;
import weir.lineage.Provenance;
import weir.row.Row;

/**
 * What a window comes to.
 *
 * @param row null if it has none, as when its only record was withdrawn
 * @param carryOver null in a pipeline whose windows are independent
 * @param inherited a digest of what it took over from the windows before it
 * @param provenance of its own readings
 * @param segments how many of the timeline's it took to work out
 * @param pane what it adds to the sliding windows that hold it; null if nothing
 * @param isFinal whether the last row stays as it was emitted, since some of its readings are forgotten
 */
public record Evaluation(
        @Nullable Row row,
        @Nullable CarryOver carryOver,
        long inherited,
        Provenance provenance,
        int segments,
        @Nullable PaneAggregate pane,
        boolean isFinal) {

    /** For a window that is all of its row. */
    public Evaluation(
            @Nullable Row row, @Nullable CarryOver carryOver, long inherited, Provenance provenance, int segments) {
        this(row, carryOver, inherited, provenance, segments, null, false);
    }
}
