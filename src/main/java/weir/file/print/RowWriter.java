package weir.file.print;

import java.util.List;
import java.util.stream.Stream;
import weir.value.Fields;

/** Prints rows. A failure to write is an {@link java.io.UncheckedIOException}. */
public interface RowWriter extends AutoCloseable {
    void write(Fields row);

    default void writeAll(Stream<Fields> rows) {
        rows.forEach(this::write);
    }

    /** Names columns that a header must have, whatever the rows hold. They come after those of the rows. */
    default void declare(List<String> columns) {}

    /** Writes out what can be printed so far. */
    void flush();

    /** There are no more rows. */
    default void finish() {
        flush();
    }

    /** Frees what it holds, and leaves the stream open. */
    @Override
    default void close() {}
}
