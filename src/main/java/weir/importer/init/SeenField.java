package weir.importer.init;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.DoubleStream;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Path;
import weir.value.Value;

/** One place in a sample's records that holds plain values, with all that it held. */
final class SeenField {
    static final int MAX_FIELDS = 500;

    /** A longer array is a waveform or a dump, not a reading for each phase or channel. */
    private static final int MAX_ITEMS = 8;

    private static final int MAX_NAME = 500;

    final Path path;
    final Name name;
    final List<Value> values = new ArrayList<>();

    private SeenField(Path path) {
        this.path = path;
        name = new Name(path);
    }

    /** In the order in which they first appear. */
    static List<SeenField> of(List<Fields> records) {
        Map<Path, SeenField> fields = new LinkedHashMap<>();
        records.forEach(record -> gather(Path.ROOT, record, fields));
        return List.copyOf(fields.values());
    }

    /** Whether a config can name a member of that name, or it is a part of the Kafka record. */
    static boolean canName(String name) {
        return name.length() <= MAX_NAME
                && (!Path.isEnvelope(name) || name.equals(Path.KEY) || name.equals(Path.TIMESTAMP));
    }

    private static void gather(Path path, Value value, Map<Path, SeenField> fields) {
        if (value instanceof Fields members) {
            members.forEach((name, member) -> {
                if (canName(name)) {
                    gather(path.then(name), member, fields);
                }
            });
        } else if (value instanceof Value.Items array) {
            for (int at = 0; at < array.items().size() && array.items().size() <= MAX_ITEMS; at++) {
                if (!(array.items().get(at) instanceof Fields)) {
                    gather(path.then(Path.Step.item(at)), array.items().get(at), fields);
                }
            }
        } else if (!value.isNull() && (fields.size() < MAX_FIELDS || fields.containsKey(path))) {
            fields.computeIfAbsent(path, SeenField::new).values.add(value);
        }
    }

    /** Those of its values that are numbers, or text that is one. */
    DoubleStream numbers() {
        return values.stream().map(Value::number).filter(Objects::nonNull).mapToDouble(Num::toDouble);
    }

    /** Whether most of its values are numbers. */
    boolean isNumeric() {
        return 2 * numbers().count() > values.size();
    }
}
