package weir.reference;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where a table comes from: a file or a compacted topic, never both. */
public record TableSource(@Nullable Path file, @Nullable String topic) {
    /** For a message that may leave the machine, and so without the file's folder. */
    public String name() {
        return file == null ? "the topic " + topic : String.valueOf(file.getFileName());
    }
}
