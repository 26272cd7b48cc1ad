package weir.file.print;

import java.util.List;
import weir.value.Value;

/** The look of a format with columns. */
interface ColumnFormat {
    /** Called for each cell before the header above it is printed. */
    default void measure(String column, Value cell) {}

    /** The lines above the rows. */
    List<String> header(List<String> columns);

    /** @param cells one for each column of the last header */
    String row(List<Value> cells);
}
