package weir.engine.operators.window;

import org.jspecify.annotations.Nullable;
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
 */
public record Evaluation(
        @Nullable Row row, @Nullable CarryOver carryOver, long inherited, Provenance provenance, int segments) {}
