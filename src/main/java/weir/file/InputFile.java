package weir.file;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.input.CloseShieldInputStream;
import weir.value.UserError;

/** A file that a user named, or standard input. */
public record InputFile(String name, Path path) {
    public static final InputFile STANDARD_INPUT = new InputFile("<stdin>", Path.of("/dev/stdin"));

    /**
     * No name at all, or {@code -}, is standard input.
     *
     * @throws UserError that names every file that cannot be read
     */
    public static List<InputFile> all(List<Path> paths) {
        List<InputFile> files = paths.stream()
                .map(path -> path.toString().equals("-") ? STANDARD_INPUT : new InputFile(path.toString(), path))
                .toList();
        String problems = files.stream().flatMap(InputFile::problem).collect(Collectors.joining("\n"));
        if (!problems.isEmpty()) {
            throw new UserError(problems);
        }
        return files.isEmpty() ? List.of(STANDARD_INPUT) : files;
    }

    private Stream<String> problem() {
        if (equals(STANDARD_INPUT)) {
            return Stream.of();
        }
        if (Files.isDirectory(path)) {
            return Stream.of(name + ": this is a folder; name its files, as in " + path.resolve("*"));
        }
        if (Files.notExists(path)) {
            return Stream.of(name + ": there is no such file");
        }
        return Files.isReadable(path) ? Stream.of() : Stream.of(name + ": there is no permission to read it");
    }

    InputStream open() throws IOException {
        if (!equals(STANDARD_INPUT)) {
            return new FileInputStream(path.toFile());
        }
        // Standard input may be named again, so it stays open.
        return CloseShieldInputStream.wrap(new FileInputStream(FileDescriptor.in));
    }

    /** In bytes; 0 for a pipe. */
    long size() {
        return Files.isRegularFile(path) ? path.toFile().length() : 0;
    }
}
