package weir.sensor;

import weir.value.UserError;
import weir.value.Wording;

/** Gathers a catalog from a file. An id need only be unique among the sensors of one input. */
final class SensorTable extends CatalogTable {
    final Catalog catalog = new Catalog();
    private final SensorParser parser = new SensorParser();

    SensorTable() {
        super(SensorParser.REQUIRED, SensorParser.OPTIONAL);
    }

    @Override
    void add(CatalogRow row) {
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
