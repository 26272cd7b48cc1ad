package weir.query.archive;

import weir.time.Times;
import weir.value.Fields;

/**
 * A row on its way into a block.
 *
 * @param whole false if it is estimated, or its {@code covered} falls short of its span
 * @param cells its fields, with those that only repeat its start or end as {@link Cells}' stand-ins
 */
record ArchivedRow(RowPosition place, boolean spans, boolean whole, Fields cells) {
    private static final long LONGEST_COUNTED = 366 * Times.DAY;

    long length() {
        return spans ? place.rank() : 0;
    }

    /** Where retention counts from: the row's end, but at most a year after its start, so that every row expires. */
    long agesFrom() {
        return place.start() + Math.min(length(), LONGEST_COUNTED);
    }
}
