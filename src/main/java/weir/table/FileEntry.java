package weir.table;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.value.Fields;
import weir.value.Path;
import weir.value.Value;

/** One message of a file. */
public sealed interface FileEntry {
    /** Where it starts, from 1. */
    long line();

    /** What should be one JSON value or, from {@link Entries#ofLines}, any line. It has not been parsed. */
    record JsonBytes(long line, byte[] bytes) implements FileEntry {}

    /**
     * A row of a table. An empty cell is a null.
     *
     * @param length of its text
     * @param doubt why a cell was left out: it could be either of two numbers
     * @param leftOut the places of such cells
     */
    record TableRow(
            long line, Fields fields, int length, @Nullable String doubt, List<Path> leftOut) implements FileEntry {}

    /**
     * A record of an Avro container file.
     *
     * @param line its number among the file's records
     */
    record Decoded(long line, Value message) implements FileEntry {}

    /** A message that cannot be read. Reading goes on after it. */
    record Broken(long line, String detail, boolean tooLarge) implements FileEntry {
        static Broken malformed(long line, String detail) {
            return new Broken(line, detail, false);
        }

        static Broken oversized(long line) {
            return new Broken(line, "the message is longer than the limit of 16 MiB", true);
        }
    }
}
