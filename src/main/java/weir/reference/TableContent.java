package weir.reference;

import org.jspecify.annotations.Nullable;

/** What is made of a table's rows. A file fills a new one each time that it is read, and a topic keeps changing one. */
public interface TableContent {
    ColumnNames columns();

    /**
     * Takes a row of a file.
     *
     * @throws UserError if it cannot be used
     */
    void add(ReferenceRow row, long line);

    /** @throws UserError if the row has a column that seems to be meant for an optional one */
    default void checkSpelling(ReferenceRow row) {}

    /** @throws UserError if the file's rows make no sense together */
    default void finish() {}

    /**
     * Takes a record of a topic while other threads read, and returns whether anything changed.
     *
     * @param value null for a tombstone
     * @throws UserError if it cannot be used
     */
    default boolean apply(byte @Nullable [] key, byte @Nullable [] value) {
        throw new UnsupportedOperationException("this table can only be a file");
    }
}
