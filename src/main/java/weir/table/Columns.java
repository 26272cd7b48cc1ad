package weir.table;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.value.DecimalMark;
import weir.value.Path;

/**
 * What a reader expects of a table. A column serves a path whatever its letter case and spaces.
 *
 * @param required the header is the line that has these; if there are none, it is told by its looks
 * @param named all that the reader asks for by name, the required among them
 * @param text those whose cells are never numbers
 * @param given the header of a file that has none; else empty
 * @param readsOthers whether columns that are not named matter too. If not, their cells are left as text
 * @param decimalMark null if the cells must show it
 */
public record Columns(
        List<Path> required,
        List<Path> named,
        List<Path> text,
        List<String> given,
        boolean readsOthers,
        @Nullable DecimalMark decimalMark) {
    /** For a file of which nothing is known. */
    public static final Columns UNKNOWN = new Columns(List.of(), List.of(), List.of(), List.of(), true, null);
}
