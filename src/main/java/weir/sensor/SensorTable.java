package weir.sensor;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.reference.ColumnNames;
import weir.reference.ReferenceRow;
import weir.reference.TableContent;
import weir.value.UserError;
import weir.value.Wording;

/** Gathers a catalog. In a file, an id need only be unique among the sensors of one input. */
final class SensorTable implements TableContent {
    final Catalog catalog = new Catalog();
    private final SensorParser parser = new SensorParser();
    private final TopicRows topicRows = new TopicRows(catalog, parser);

    @Override
    public ColumnNames columns() {
        return parser.columns;
    }

    @Override
    public void checkSpelling(ReferenceRow row) {
        Spelling.check(
                row,
                Stream.concat(SensorParser.REQUIRED.stream(), SensorParser.OPTIONAL.stream())
                        .toList(),
                "column");
    }

    @Override
    public boolean apply(byte @Nullable [] key, byte @Nullable [] value) {
        return topicRows.apply(key, value);
    }

    @Override
    public void add(ReferenceRow row, long line) {
        if (row.flag(ObjectLabels.DELETED)) {
            return;
        }
        Sensor sensor = parser.parse(row, SensorParser.idOf(row));
        for (Sensor other : catalog.rowsOf(sensor.input())) {
            if (other.equals(sensor)) {
                return;
            }
            if (other.id().isNull() || sensor.id().isNull()) {
                throw new UserError(sensor.input() + " has several rows, so each needs a sensor_id");
            }
            if (other.id().equals(sensor.id())) {
                throw new UserError(sensor.input() + " has an earlier, different row with the sensor_id "
                        + Wording.quote(sensor.id()));
            }
        }
        catalog.put(sensor);
    }
}
