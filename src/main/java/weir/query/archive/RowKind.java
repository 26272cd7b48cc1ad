package weir.query.archive;

/** What tells a series' rows apart, and so what the rank of a {@link RowPosition} is. Blocks store the ordinal. */
enum RowKind {
    /** It has only a time, and its rank is its number in order of arrival. */
    RECORD,
    /** Its rank is its length. */
    SPAN,
    /** Its rank is 0, so that a revision with another end takes its place. */
    EPISODE
}
