package weir.file.print;

import java.util.List;
import weir.value.Value;

/** The look of a format with columns. */
interface ColumnFormat {
    /** Sees a cell before its header is asked for. */
    default void measure(String column, Value cell) {}

    /** The lines above the rows. */
    List<String> header(List<String> columns);

    /** @param cells one for each column of the last header */
    String row(List<Value> cells);
}
