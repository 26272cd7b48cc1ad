package weir.importer.init;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.json.Json;
import weir.value.Fields;
import weir.value.Path;
import weir.value.Value;

/**
 * A sample's records: its messages, or the items of the array in which they carry their readings.
 *
 * @param withoutArray the messages that lack that array
 */
record Each(@Nullable Path array, List<Fields> records, List<Fields> withoutArray) {
    static Each of(List<Fields> messages) {
        Map<Path, Integer> arrays = new LinkedHashMap<>();
        messages.forEach(message -> gather(Path.ROOT, message, arrays));
        Each whole = new Each(null, messages, List.of());
        if (arrays.isEmpty()) {
            return whole;
        }
        // Beside readings of its own, a message's array is more often a list of alarms or receivers.
        boolean hasOwn = hasReadings(messages);
        return arrays.keySet().stream()
                .filter(path -> !new Name(path).isReceivers())
                .filter(path ->
                        !hasOwn || (new Name(path).isReadings() && 2 * arrays.getOrDefault(path, 0) >= messages.size()))
                .sorted(Comparator.comparing((Path path) -> !new Name(path).isReadings())
                        .thenComparing(path -> -arrays.getOrDefault(path, 0)))
                .limit(3)
                .map(path -> split(messages, path))
                .filter(each -> hasReadings(each.records))
                .findFirst()
                .orElse(whole);
    }

    private static boolean hasReadings(List<Fields> records) {
        return SeenField.of(records).stream()
                .anyMatch(field ->
                        field.isNumeric() && !field.name.isId() && !field.name.isTime() && !field.name.isTransport());
    }

    private static void gather(Path path, Fields object, Map<Path, Integer> arrays) {
        for (int at = 0; at < object.size() && arrays.size() < SeenField.MAX_FIELDS; at++) {
            if (!SeenField.canName(object.name(at))) {
                continue;
            }
            if (object.value(at) instanceof Fields inner) {
                gather(path.then(object.name(at)), inner, arrays);
            } else if (object.value(at) instanceof Value.Items array
                    && !array.items().isEmpty()
                    && array.items().get(0) instanceof Fields) {
                arrays.merge(path.then(object.name(at)), 1, Integer::sum);
            }
        }
    }

    private static Each split(List<Fields> messages, Path array) {
        Each each = new Each(array, new ArrayList<>(), new ArrayList<>());
        // Every record repeats its message's other fields, so their size counts each time.
        long weight = 0;
        for (Fields message : messages) {
            if (!(array.in(message) instanceof Value.Items list)) {
                each.withoutArray.add(message);
                continue;
            }
            Fields shared = array.remove(message);
            for (Value item : list.items()) {
                if (each.records.size() == Sample.MAX_MESSAGES || weight > 8L * Json.MAX_BYTES) {
                    return each;
                }
                if (item instanceof Fields own) {
                    Fields record =
                            new Fields.Builder().putAll(shared).putAll(own).build();
                    each.records.add(record);
                    weight += record.weight();
                }
            }
        }
        return each;
    }
}
