package weir.query.archive;

import weir.time.Times;
import weir.value.Fields;

/**
 * A row on its way into a block.
 *
 * @param end its start if it has only a time; {@link Times#NEVER} for an open episode
 * @param whole false if it is estimated, or its {@code covered} falls short of its span
 * @param cells its fields, with those that only repeat its start or end as {@link Cells}' stand-ins
 */
record ArchivedRow(RowKind kind, RowPosition place, long end, boolean whole, Fields cells) {
    private static final long LONGEST_COUNTED = 366 * Times.DAY;

    /** How far a scan must look back for it. Episodes do not overlap, so the last one before a range is the only one to find. */
    long reach() {
        return kind == RowKind.SPAN ? end - place.start() : 0;
    }

    /** Where retention counts from: the row's end. A span ages a year after its start at the latest, so that a wrong end expires. */
    long agesFrom() {
        return kind == RowKind.SPAN ? Math.min(end, place.start() + LONGEST_COUNTED) : end;
    }

    /** A range that starts before this time lacks something without it. */
    long neededBefore() {
        return kind == RowKind.EPISODE ? end : place.start() + 1;
    }
}
