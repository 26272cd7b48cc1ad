package weir.reference;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weir.value.UserError;

/**
 * A table's file, which someone may be writing at any moment. It is read once it has stayed the same from
 * one poll to the next. Not thread-safe.
 */
final class WatchedFile<T extends TableContent> {

    private static final int TRIES_AT_START = 5;

    /** Describes the target of any symbolic links, so that a swapped link shows as a change. */
    private record Version(
            @Nullable Path real,
            @Nullable Object identity,
            long size,
            @Nullable FileTime modified,
            boolean readable) {}

    private record Content<T>(T table, long rows, boolean endsLine) {}

    private final Path file;
    private final Supplier<T> maker;
    private final Consumer<T> installer;
    private @Nullable Version version;
    private int polls;
    private boolean handled;
    private @Nullable Content<T> waiting;
    private long rows;
    private boolean endsLine;

    WatchedFile(Path file, Supplier<T> maker, Consumer<T> installer) {
        this.file = file;
        this.maker = maker;
        this.installer = installer;
    }

    /**
     * Installs the file as it is now.
     *
     * @throws UserError if it cannot be used
     */
    void load() {
        for (int tries = 0; tries < TRIES_AT_START; tries++) {
            Version now = version();
            Content<T> content = readUnchanged(now);
            if (content != null) {
                version = now;
                handled = true;
                install(content);
                return;
            }
        }
        throw new UserError(file + ": it changes while it is read; write a new file, and rename that");
    }

    /**
     * Returns whether it installed new content.
     *
     * @throws UserError once for each version that cannot be used
     */
    boolean poll() {
        Version now = version();
        if (!now.equals(version)) {
            version = now;
            polls = 1;
            handled = false;
            waiting = null;
            return false;
        }
        if (handled) {
            return false;
        }
        polls++;
        Content<T> content = waiting != null ? waiting : readUnchanged(now);
        if (content == null) {
            return false;
        }
        boolean mayBeCut = content.rows() < rows || (endsLine && !content.endsLine());
        handled = !mayBeCut || polls >= LiveTable.POLLS_OF_SHORTER_FILE;
        waiting = handled ? null : content;
        if (handled) {
            install(content);
        }
        return handled;
    }

    /** Null if the file changed while it was read. */
    private @Nullable Content<T> readUnchanged(Version before) {
        try {
            Content<T> content = read();
            if (content.rows() == 0 && rows > 0) {
                throw new UserError(file + ": it has no rows any more");
            }
            return version().equals(before) ? content : null;
        } catch (UserError e) {
            handled = version().equals(before);
            if (handled) {
                throw e;
            }
            return null;
        }
    }

    private Content<T> read() {
        T table = maker.get();
        return new Content<>(table, TableFile.read(file, table), endsLine());
    }

    private void install(Content<T> content) {
        installer.accept(content.table());
        rows = content.rows();
        endsLine = content.endsLine();
    }

    private boolean endsLine() {
        try (SeekableByteChannel bytes = Files.newByteChannel(file)) {
            ByteBuffer last = ByteBuffer.allocate(1);
            return bytes.position(Math.max(0, bytes.size() - 1)).read(last) == 1 && last.get(0) == '\n';
        } catch (IOException e) {
            return false;
        }
    }

    private Version version() {
        try {
            Path real = file.toRealPath();
            BasicFileAttributes facts = Files.readAttributes(real, BasicFileAttributes.class);
            return new Version(real, facts.fileKey(), facts.size(), facts.lastModifiedTime(), Files.isReadable(real));
        } catch (IOException e) {
            return new Version(null, null, 0, null, false);
        }
    }
}
