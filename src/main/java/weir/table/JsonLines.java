package weir.table;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Each line that is not blank is a message. */
final class JsonLines implements EntrySource {
    private final Lines lines;

    JsonLines(Lines lines) {
        this.lines = lines;
    }

    @Override
    public @Nullable FileEntry next() throws IOException {
        for (Lines.Line line = lines.next(); line != null; line = lines.next()) {
            byte[] bytes = line.bytes();
            if (bytes == null) {
                return FileEntry.Broken.oversized(line.number());
            }
            for (byte next : bytes) {
                if (next != ' ' && next != '\t') {
                    return new FileEntry.JsonBytes(line.number(), bytes);
                }
            }
        }
        return null;
    }
}
