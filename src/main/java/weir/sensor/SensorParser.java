package weir.sensor;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.reference.ColumnNames;
import weir.reference.ReferenceRow;
import weir.value.Fields;
import weir.value.UserError;
import weir.value.Value;
import weir.value.Wording;

/** Makes sensors of the catalog's rows. Those of one parser share what they have in common. Not thread-safe. */
final class SensorParser {
    static final List<String> REQUIRED = List.of("device_id", "input_label");
    static final List<String> OPTIONAL = List.of(
            SensorIds.FIELD,
            "sensor_label",
            "sensor_type",
            "sensor_units",
            "units_type",
            "group_type",
            "divider",
            "multiplier",
            "calibration_data",
            "parameters");

    private static final List<String> NUMBERS =
            List.of("divider", "multiplier", "units_type", "group_type", "bit_index", "min", "max");

    private static final int SHARED = 20_000;

    /** The caches by cell are smaller, since a cell's text is far larger than what is parsed from it. */
    private static final int CELLS = 2_000;

    private final LruCache<String, String> names = new LruCache<>(SHARED);
    private final LruCache<Value, Value> labels = new LruCache<>(SHARED);
    private final LruCache<Sensor.Model, Sensor.Model> models = new LruCache<>(SHARED);
    private final LruCache<Calibration, Calibration> tables = new LruCache<>(SHARED);
    private final LruCache<Value, Optional<Calibration>> tablesByCell = new LruCache<>(CELLS);
    private final LruCache<List<Value>, Parameters> parametersByCell = new LruCache<>(CELLS);

    final ColumnNames columns = new ColumnNames(
            REQUIRED,
            Stream.concat(OPTIONAL.stream(), Parameters.NAMES.stream()).toList(),
            NUMBERS);

    /** @throws UserError if the row cannot be used */
    Sensor parse(ReferenceRow row, Value id) {
        Input input =
                new Input(name(SensorIds.withoutPoint(row.required("device_id"))), name(row.required("input_label")));
        Parameters parameters = parameters(row);
        Decoding scaled = Decoding.scaled(row.number("divider"), row.number("multiplier"));
        Sensor.Model model = new Sensor.Model(
                label(row, "sensor_type"),
                label(row, "sensor_units"),
                Decimals.code(row.label("units_type")),
                Decimals.code(row.label("group_type")),
                parameters.method() != null ? parameters.method() : scaled,
                parameters);
        return new Sensor(id, input, label(row, "sensor_label"), models.get(model, same -> same), calibration(row));
    }

    static Value idOf(ReferenceRow row) {
        String id = row.text(SensorIds.FIELD);
        return id == null ? Value.NULL : SensorIds.of(id);
    }

    private String name(String text) {
        return names.get(text, same -> same);
    }

    private Value label(ReferenceRow row, String column) {
        return labels.get(row.label(column), same -> same);
    }

    private @Nullable Calibration calibration(ReferenceRow row) {
        return tablesByCell
                .get(
                        row.get("calibration_data"),
                        cell -> Optional.ofNullable(Calibration.of(row.json("calibration_data")))
                                .map(table -> tables.get(table, same -> same)))
                .orElse(null);
    }

    /** A parameter may also have a column of its own, as suits a spreadsheet. The {@code parameters} object wins. */
    private Parameters parameters(ReferenceRow row) {
        Fields columns = row.only(Parameters.NAMES);
        return parametersByCell.get(List.of(row.get("parameters"), columns), cells -> {
            Value given = row.json("parameters");
            if (!given.isNull() && !(given instanceof Fields) && !given.equals(new Value.Items(List.of()))) {
                throw new UserError("parameters must be an object, and is " + Wording.quote(given));
            }
            ReferenceRow members = new ReferenceRow(given instanceof Fields object ? object : Fields.EMPTY);
            Spelling.check(members, List.of("calc_method", "bit_index", "value_titles"), "parameter");
            Fields.Builder all = new Fields.Builder().putAll(columns).putAll(members.only(Parameters.NAMES));
            return Parameters.of(new ReferenceRow(all.build()));
        });
    }

    /** Remembers the results for the keys last used, so that equal rows share them and old ones never pile up. */
    private static final class LruCache<K, V> {
        private final Map<K, V> results = new LinkedHashMap<>(16, 0.75f, true);
        private final int most;

        LruCache(int most) {
            this.most = most;
        }

        V get(K key, Function<K, V> maker) {
            V result = results.computeIfAbsent(key, maker);
            if (results.size() > most) {
                results.remove(results.keySet().iterator().next());
            }
            return result;
        }
    }
}
