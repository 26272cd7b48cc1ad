package weir.file.print;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What the process's streams lead to, which Java 17 cannot say for one of them alone. */
public enum StandardStream {
    OUTPUT("/dev/stdout"),
    ERROR("/dev/stderr");

    private static final int KIND = 0xF000;
    private static final int PIPE = 0x1000;
    private static final int DEVICE = 0x2000;
    private static final int SOCKET = 0xC000;

    private final Path path;

    StandardStream(String path) {
        this.path = Path.of(path);
    }

    public boolean isTerminal() {
        try {
            return kind() == DEVICE && !Files.isSameFile(path, Path.of("/dev/null"));
        } catch (IOException e) {
            return false;
        }
    }

    boolean isPipe() {
        return kind() == PIPE || kind() == SOCKET;
    }

    private int kind() {
        try {
            return (Integer) Files.getAttribute(path, "unix:mode") & KIND;
        } catch (IOException | UnsupportedOperationException e) {
            return 0;
        }
    }
}
