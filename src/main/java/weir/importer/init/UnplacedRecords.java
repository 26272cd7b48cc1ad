package weir.importer.init;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.importer.Yaml;
import weir.value.Fields;
import weir.value.Path;

/** The records of a sample that the config cannot place in a series and a time. */
final class UnplacedRecords {
    private final List<Fields> records = new ArrayList<>();
    private final List<@Nullable String> causes = new ArrayList<>();

    /** @param cause null if it is not rejected, since the time of receipt dates it */
    void add(Fields record, @Nullable String cause) {
        records.add(record);
        causes.add(cause);
    }

    /**
     * Filters those that bring no reading, such as status messages. The loss of a reading must stay a rejection.
     *
     * @param good the records that count, as the filter sees them
     * @param candidates the fields whose presence the filter might test
     * @return the filter's condition, if it needs one
     */
    Optional<String> write(Yaml yaml, List<Timed> good, Stream<Path> candidates, List<Path> readings) {
        List<Fields> empty = records.stream()
                .filter(record ->
                        readings.stream().allMatch(path -> path.in(record).number() == null))
                .toList();
        Optional<Path> mark = candidates
                .filter(path -> !empty.isEmpty() && empty.stream().allMatch(lacks(path)))
                .filter(path -> records.stream().filter(lacks(path)).count() == empty.size())
                .filter(path -> good.stream().map(Timed::fields).noneMatch(lacks(path)))
                .findFirst();
        if (mark.isPresent()) {
            yaml.note("Messages without " + mark.get() + " are filtered. The sample has " + empty.size()
                    + ", and they bring no readings.");
        }
        List<String> rejected = new ArrayList<>();
        for (int at = 0; at < records.size(); at++) {
            String cause = causes.get(at);
            if (cause != null && (mark.isEmpty() || !lacks(mark.get()).test(records.get(at)))) {
                rejected.add(cause);
            }
        }
        if (!rejected.isEmpty()) {
            yaml.note(rejected.size() + " of the sample will be rejected. The first " + rejected.get(0) + ".");
        }
        return mark.map(path -> "{field: " + Yaml.path(path) + ", op: exists}");
    }

    private static Predicate<Fields> lacks(Path path) {
        return record -> path.in(record).isNull();
    }
}
