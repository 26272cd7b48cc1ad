package weir.importer.init;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import weir.importer.Yaml;
import weir.value.Path;
import weir.value.Value;
import weir.value.Wording;

/**
 * The series that have states or other text in the column where the rest have their numbers, as in an export of tags.
 *
 * @param field the part of the key that tells them from the rest
 * @param names their values of that field
 */
record StateSeries(Path column, Path field, Set<String> names) {
    static @Nullable StateSeries find(List<SeenField> fields, List<Path> key, List<Timed> records) {
        for (SeenField column : fields) {
            for (Path field : column.name.isAnyValue() ? key : List.<Path>of()) {
                Map<Boolean, List<List<Timed>>> byKind = Timed.series(records, List.of(field)).stream()
                        .collect(Collectors.partitioningBy(one -> texts(one, column.path) > numbers(one, column.path)));
                List<List<Timed>> textual = byKind.getOrDefault(true, List.of());
                List<List<Timed>> numeric = byKind.getOrDefault(false, List.of());
                Set<String> names = textual.stream()
                        .map(series -> series.get(0).at(field).text())
                        .collect(Collectors.toCollection(TreeSet::new));
                if (!names.isEmpty()
                        && isClean(textual, key, column.path)
                        && numeric.stream().anyMatch(series -> numbers(series, column.path) > 0)) {
                    return new StateSeries(column.path, field, names);
                }
            }
        }
        return null;
    }

    /** Whether leaving those out loses no series of numbers, as leaving out a whole machine would. */
    private static boolean isClean(List<List<Timed>> textual, List<Path> key, Path column) {
        return textual.stream()
                .flatMap(records -> Timed.series(records, key).stream())
                .allMatch(series -> texts(series, column) >= numbers(series, column));
    }

    private static boolean isText(Value value) {
        return !value.isNull() && value.number() == null && !Words.meansNoReading(value);
    }

    private static long texts(List<Timed> series, Path column) {
        return series.stream().filter(record -> isText(record.at(column))).count();
    }

    private static long numbers(List<Timed> series, Path column) {
        return series.stream()
                .filter(record -> record.at(column).number() != null)
                .count();
    }

    boolean holds(Timed record) {
        return names.contains(record.at(field).text());
    }

    /** Returns the condition that filters them. */
    String write(Yaml yaml) {
        yaml.note("Series whose " + column + " is a state and no number are filtered: " + names.size() + ", such as "
                + Wording.quote(names.iterator().next()) + ". A pipeline with duration() can time their states.");
        return "{field: " + Yaml.path(field) + ", op: not_in, value: "
                + Yaml.list(names.stream().map(Yaml::scalar).toList()) + "}";
    }
}
