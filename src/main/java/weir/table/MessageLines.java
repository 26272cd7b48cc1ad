package weir.table;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A file in which each line that is not blank is a message. */
record MessageLines(Lines lines) implements Entries.Source {
    @Override
    public @Nullable FileEntry next() throws IOException {
        for (Lines.Line line = lines.next(); line != null; line = lines.next()) {
            byte[] bytes = line.bytes();
            if (bytes == null) {
                return FileEntry.Broken.oversized(line.number());
            }
            if (!Lines.isBlank(bytes, 0, bytes.length)) {
                return new FileEntry.JsonBytes(line.number(), bytes);
            }
        }
        return null;
    }
}
