package weir.file;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import weir.value.UserError;

/** Opens the file of {@code --rejects}. */
public final class RejectsFile {
    private RejectsFile() {}

    /**
     * Empties the file, so that none of an earlier run's rejections seem to be this one's.
     *
     * @param spared files that the run reads
     */
    public static OutputStream open(Path file, List<Path> spared) {
        try {
            for (Path other : spared) {
                if (Files.isRegularFile(file) && Files.exists(other) && Files.isSameFile(file, other)) {
                    throw new UserError("--rejects " + file + " would overwrite a file that this run reads");
                }
            }
            return new FileOutputStream(file.toFile());
        } catch (IOException e) {
            throw new UserError("--rejects cannot write " + e.getMessage());
        }
    }
}
