package weir.sensor;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import weir.reference.ColumnNames;
import weir.reference.ReferenceRow;
import weir.reference.TableContent;
import weir.value.Value;

/** The {@code objects}: what each device is fitted to. Of several that are not deleted, the last counts. */
final class ObjectLabels implements TableContent {
    static final String DELETED = "is_deleted";

    private final Map<String, Value> byDevice = new HashMap<>();

    @Override
    public ColumnNames columns() {
        return new ColumnNames(List.of("device_id", "object_label"), List.of(DELETED), List.of());
    }

    @Override
    public void checkSpelling(ReferenceRow row) {
        Spelling.check(row, List.of("device_id", "object_label", DELETED), "column");
    }

    /** An object may be without a device for a time. */
    @Override
    public void add(ReferenceRow row, long line) {
        String device = row.text("device_id");
        if (!row.flag(DELETED) && device != null) {
            byDevice.put(SensorIds.withoutPoint(device), row.label("object_label"));
        }
    }

    Value of(Value device) {
        return device.isNull() ? device : byDevice.getOrDefault(SensorIds.withoutPoint(device.text()), Value.NULL);
    }
}
