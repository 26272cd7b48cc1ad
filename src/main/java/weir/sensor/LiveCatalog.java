package weir.sensor;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weir.value.UserError;

/** The catalog as it is now, with its objects and descriptions. Thread-safe, and readers never wait. */
public final class LiveCatalog {
    /**
     * The result of a change. A file or row that has a problem leaves the catalog as it was.
     *
     * @param problems a line each, for the log
     */
    public record Update(boolean changed, List<String> problems) {}

    public static final String NEEDS_FILE =
            "a run over files has no broker, so it needs the catalog as a file and not a"
                    + " topic; save the topic's rows as JSON lines, and name that file";

    private final List<WatchedFile<?>> files = new ArrayList<>();
    private final @Nullable TopicRows topicRows;
    private volatile Catalog sensors = new Catalog();
    private volatile ObjectLabels objects = new ObjectLabels();
    private volatile Descriptions descriptions = new Descriptions();

    private LiveCatalog(SensorSettings.Sources sources) {
        topicRows = sources.topic() == null ? null : new TopicRows(sensors);
        watch(sources.catalog(), SensorTable::new, table -> sensors = table.catalog);
        watch(sources.objects(), ObjectLabels::new, table -> objects = table);
        watch(sources.descriptions(), Descriptions::new, table -> descriptions = table);
    }

    private <T extends CatalogTable> void watch(@Nullable Path file, Supplier<T> maker, Consumer<T> installer) {
        if (file != null) {
            files.add(new WatchedFile<>(file, maker, installer));
        }
    }

    /**
     * Loads the files. A catalog from a topic starts empty, and must be {@linkplain #apply given} all of its topic
     * before the first reading is decoded.
     *
     * @throws UserError with the problems of all files, one a line, as {@code file:line: cause}
     */
    public static LiveCatalog open(SensorSettings.Sources sources) {
        LiveCatalog catalog = new LiveCatalog(sources);
        List<String> problems = update(catalog.files, WatchedFile::load).problems();
        if (!problems.isEmpty()) {
            throw new UserError(String.join("\n", problems));
        }
        return catalog;
    }

    /** As {@link #open}, where there is no broker to read a topic from. */
    public static LiveCatalog ofFiles(SensorSettings.Sources sources) {
        if (sources.topic() != null) {
            throw new UserError(NEEDS_FILE);
        }
        return open(sources);
    }

    /** Reads the files that have changed. Call it every second or two: waits are counted in calls, not by a clock. */
    public Update reload() {
        synchronized (files) {
            return update(files, WatchedFile::poll);
        }
    }

    /** Takes one record of the catalog's topic. A null value is a tombstone. */
    public Update apply(byte @Nullable [] key, byte @Nullable [] value) {
        if (topicRows == null) {
            throw new IllegalStateException("this catalog is a file");
        }
        synchronized (topicRows) {
            return update(List.of(topicRows), rows -> rows.apply(key, value));
        }
    }

    /** @param change returns whether it changed the catalog */
    private static <T> Update update(List<T> sources, Predicate<T> change) {
        List<String> problems = new ArrayList<>();
        boolean changed = false;
        for (T source : sources) {
            try {
                changed |= change.test(source);
            } catch (UserError e) {
                String.valueOf(e.getMessage()).lines().forEach(problems::add);
            }
        }
        return new Update(changed, problems);
    }

    Catalog sensors() {
        return sensors;
    }

    ObjectLabels objects() {
        return objects;
    }

    Descriptions descriptions() {
        return descriptions;
    }
}
