package weir.aggregate;

import java.util.ArrayList;
import java.util.List;
import weir.value.Path;

/** Which of a pipeline's columns share the {@link Summary} of a field, and which have an accumulator of their own. */
final class SummaryLayout {
    /** For each summary, its field. */
    final Path[] summarised;

    /** The columns that have an accumulator of their own. */
    final Column[] others;

    /** For each column, its place among the summaries or the complement of its place among the others. */
    final int[] places;

    /** That of the summary for {@code count()}; negative if there is none. */
    final int placeOfRecords;

    private final boolean[] sums;
    private final boolean[] ranks;

    SummaryLayout(List<Column> columns) {
        List<Path> fields = new ArrayList<>();
        List<Column> apart = new ArrayList<>();
        places = new int[columns.size()];
        sums = new boolean[places.length];
        ranks = new boolean[places.length];
        for (int at = 0; at < places.length; at++) {
            Column column = columns.get(at);
            if (!Summary.serves(column.call())) {
                places[at] = ~apart.size();
                apart.add(column);
                continue;
            }
            if (!fields.contains(column.input())) {
                fields.add(column.input());
            }
            places[at] = fields.indexOf(column.input());
            sums[places[at]] |= column.call().function().need() == Function.Need.NUMBER;
            ranks[places[at]] |= column.call().function().need() == Function.Need.ORDER;
        }
        summarised = fields.toArray(Path[]::new);
        placeOfRecords = fields.indexOf(Path.ROOT);
        others = apart.toArray(Column[]::new);
    }

    Summary newSummary(int place) {
        return new Summary(sums[place], ranks[place]);
    }
}
