package weir.message;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The format of a pipeline's messages, where that is not JSON.
 *
 * @param schema the file that describes bare messages; null if they name their schema in a registry
 * @param message which of a .proto file's messages they are
 */
public record FormatSettings(
        InputFormat type, @Nullable Path schema, @Nullable String message) {}
