package weir.sensor;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.sensor.Calibration.Volume;
import weir.value.ColumnType;
import weir.value.Fields;
import weir.value.Num;
import weir.value.SeriesKey;
import weir.value.Value;

/**
 * The second half of {@code sensors}: adds labels and calibrated volumes to a row, from the catalog as it is now.
 *
 * @param windowed whether a row has the three figures of a window, and not the value of one record
 */
public record SensorColumns(SensorSettings settings, LiveCatalog catalog, boolean windowed) {
    private static final String AVERAGE = "value_avg";
    private static final String MINIMUM = "value_min";
    private static final String MAXIMUM = "value_max";
    private static final List<String> FIGURES = List.of(AVERAGE, MINIMUM, MAXIMUM);
    private static final List<String> LEADING =
            List.of("input_label", "sensor_label", "sensor_type", "sensor_units", "units_type", "group_type");
    private static final List<String> OF_RECORD =
            List.of("val_low", "val_high", "vol_low", "vol_high", "calibrated_volume");
    private static final List<List<String>> OF_FIGURES = Stream.of("avg", "min", "max")
            .map(function ->
                    OF_RECORD.stream().map(name -> name + "_" + function).toList())
            .toList();
    private static final List<String> TRAILING =
            List.of("object_label", Descriptions.UNITS, Descriptions.GROUPS, "sensor_units_final", "value_title");

    /** The columns that come from the catalog, apart from {@code sensor_id}, which is in the row's key. */
    public static List<String> names(boolean windowed) {
        List<String> volumes =
                windowed ? OF_FIGURES.stream().flatMap(List::stream).toList() : OF_RECORD;
        return Stream.of(LEADING, volumes, TRAILING).flatMap(List::stream).toList();
    }

    /** Of one of the {@link #names}. Null for a code, which is a number or a text as the catalog has it. */
    public static @Nullable ColumnType typeOf(String name) {
        if (name.equals("units_type") || name.equals("group_type")) {
            return null;
        }
        if (LEADING.contains(name) || TRAILING.contains(name)) {
            return ColumnType.TEXT;
        }
        if (names(true).contains(name) || names(false).contains(name)) {
            return ColumnType.NUMBER;
        }
        throw new IllegalArgumentException("no type is defined for the column " + name);
    }

    public Fields addTo(Fields figures, SeriesKey series) {
        List<Value> key = series.texts();
        Value device = key.get(settings.device());
        Value id = SensorIds.of(series);
        Sensor known = catalog.sensors().behind(device, key.get(settings.name()), id);
        Sensor sensor = known == null ? Sensor.UNCONFIGURED : known;
        Sensor.Model model = sensor.model();
        Fields.Builder row = new Fields.Builder();
        Value input = sensor.inputLabel();
        put(row, LEADING, input, sensor.label(), model.type(), model.units(), model.unitsType(), model.groupType());
        Num titled = windowed ? putWindow(row, figures, known) : putRecord(row, figures, known);
        Descriptions descriptions = catalog.descriptions();
        Value unitsType = descriptions.ofUnits(model.unitsType());
        Value groupType = descriptions.ofGroup(model.groupType());
        Value units = model.units().isNull() ? unitsType : model.units();
        Value title = model.parameters().titleOf(titled);
        put(row, TRAILING, catalog.objects().of(device), unitsType, groupType, units, title);
        for (int at = 0; at < figures.size(); at++) {
            if (row.get(figures.name(at)).isNull()) {
                row.put(figures.name(at), figures.value(at));
            }
        }
        return row.build();
    }

    /** Returns the value by which {@code value_title} is looked up. */
    private static @Nullable Num putWindow(Fields.Builder row, Fields figures, @Nullable Sensor sensor) {
        put(row, FIGURES, figures.get(AVERAGE), figures.get(MINIMUM), figures.get(MAXIMUM));
        for (int at = 0; at < FIGURES.size(); at++) {
            putVolume(row, OF_FIGURES.get(at), row.get(FIGURES.get(at)).number(), sensor);
        }
        return figures.get(MAXIMUM).number();
    }

    private @Nullable Num putRecord(Fields.Builder row, Fields figures, @Nullable Sensor sensor) {
        Value inPlace = settings.value().in(figures);
        Num value = (inPlace.isNull() ? settings.value().inRow().in(figures) : inPlace).number();
        String field = settings.value().name(0);
        if (figures.has(field)) {
            row.put(field, figures.get(field));
        }
        putVolume(row, OF_RECORD, value, sensor);
        return value;
    }

    /** A sensor that has left the catalog may have had a calibration table, so its value must not pass for a volume. */
    private static void putVolume(
            Fields.Builder row, List<String> names, @Nullable Num value, @Nullable Sensor sensor) {
        Volume found = Volume.UNKNOWN;
        if (value != null && sensor != null) {
            Calibration table = sensor.calibration();
            found = table == null ? Volume.uncalibrated(value) : table.at(value.toDouble());
        }
        put(row, names, found.valueLow(), found.valueHigh(), found.volumeLow(), found.volumeHigh(), found.volume());
    }

    private static void put(Fields.Builder row, List<String> names, Value... values) {
        for (int at = 0; at < values.length; at++) {
            row.put(names.get(at), values[at]);
        }
    }
}
