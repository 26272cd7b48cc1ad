package weir.row;

import weir.value.Fields;

/** The port by which a row becomes a message of the output topic. It is called from several threads at once. */
public interface RowEncoder {
    /** Equal {@linkplain Row#identity identities} must give equal bytes, or compaction would keep replaced revisions. */
    byte[] key(Fields identity);

    /**
     * The row as the format can hold it, with what it cannot in {@link Row#RESCUED}.
     *
     * @param shaped what {@link Output#shape} has made of the row
     */
    default Fields typed(Fields shaped) {
        return shaped;
    }

    /** @param typed what {@link #typed} gave */
    byte[] value(Fields typed);
}
