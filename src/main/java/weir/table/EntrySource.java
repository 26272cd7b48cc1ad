package weir.table;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The reader of one kind of file. */
interface EntrySource {
    /** Null at the end. */
    @Nullable
    FileEntry next() throws IOException;
}
