package weir.reference;

import java.nio.file.Path;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weir.value.UserError;

/** A table as it is now. What cannot be used leaves it as it was. Thread-safe, and readers never wait. */
public final class LiveTable<T extends TableContent> {
    /** A half-written file can still be valid, so one that has shrunk must stay the same for this many reloads. */
    public static final int POLLS_OF_SHORTER_FILE = 8;

    /** @param problems a line each, for the log */
    public record Update(boolean changed, List<String> problems) {}

    private final TableSource source;
    private final @Nullable WatchedFile<T> file;
    private volatile T content;

    /** It is empty until it is {@linkplain #load loaded} or, for a topic, has been {@linkplain #apply given} its records. */
    public LiveTable(TableSource source, Supplier<T> maker) {
        this.source = source;
        content = maker.get();
        Path path = source.file();
        file = path == null ? null : new WatchedFile<>(path, maker, read -> content = read);
    }

    /**
     * Reads those that are files.
     *
     * @throws UserError with the problems of all, one a line, as {@code file:line: cause}
     */
    public static void load(List<LiveTable<?>> tables) {
        List<String> problems = tables.stream()
                .flatMap(table -> table.loadFile().problems().stream())
                .distinct()
                .toList();
        if (!problems.isEmpty()) {
            throw new UserError(String.join("\n", problems));
        }
    }

    private Update loadFile() {
        return update(() -> {
            if (file != null) {
                file.load();
            }
            return file != null;
        });
    }

    public TableSource source() {
        return source;
    }

    public T content() {
        return content;
    }

    /** Reads its file if that has changed. Call it every second or two: waits are counted in calls, not by a clock. */
    public Update reload() {
        return update(() -> file != null && file.poll());
    }

    /** Takes one record of its topic. A null value is a tombstone. */
    public Update apply(byte @Nullable [] key, byte @Nullable [] value) {
        return update(() -> content.apply(key, value));
    }

    private synchronized Update update(BooleanSupplier change) {
        try {
            return new Update(change.getAsBoolean(), List.of());
        } catch (UserError e) {
            return new Update(false, String.valueOf(e.getMessage()).lines().toList());
        }
    }
}
