package weir.importer.init;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.value.Fields;
import weir.value.Path;
import weir.value.Value;

/** The two fields of messages that each bring one named value, and the key that goes with them. */
record PivotGuess(Path name, Path value, List<Path> key) {
    /** With more tags than a config should list, each is better a series of its own. */
    private static final int MOST_TAGS = Metrics.MOST;

    static @Nullable PivotGuess find(List<SeenField> fields, List<Path> time, List<Timed> records, KeyFinder keys) {
        List<SeenField> values =
                fields.stream().filter(field -> field.name.isValue()).toList();
        if (values.size() != 1) {
            return null;
        }
        Path value = values.get(0).path;
        for (SeenField tag : fields) {
            boolean sure = tag.name.isTag();
            if (!sure && !tag.name.mayBeTag()) {
                continue;
            }
            List<Path> key = keys.find(List.of(tag.path));
            if ((sure || !key.isEmpty()) && namesFields(tag, value, key, time, records)) {
                return new PivotGuess(tag.path, value, key);
            }
        }
        return null;
    }

    private static boolean namesFields(
            SeenField tag, Path value, List<Path> key, List<Path> time, List<Timed> records) {
        Set<String> tags = tag.values.stream().map(Value::text).collect(Collectors.toSet());
        List<Path> withTag = KeyFinder.with(key, tag.path);
        return tags.size() <= MOST_TAGS
                && !tag.isNumeric()
                && !key.contains(value)
                && tags.stream().allMatch(SeenField::canName)
                && Stream.concat(key.stream(), time.stream()).noneMatch(path -> tags.contains(path.name(0)))
                && records.stream()
                        .noneMatch(record -> record.at(tag.path).isNull()
                                && !record.at(value).isNull())
                && Timed.series(records, withTag).size()
                        > Timed.series(records, key).size();
    }

    Timed turn(Timed record) {
        Value tag = record.at(name);
        if (tag.isNull()) {
            return record;
        }
        Fields rest = value.remove(name.remove(record.fields()));
        return new Timed(record.time(), rest.with(tag.text(), record.at(value)));
    }
}
