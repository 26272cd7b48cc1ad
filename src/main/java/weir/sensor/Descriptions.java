package weir.sensor;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.reference.ColumnNames;
import weir.reference.ReferenceRow;
import weir.reference.TableContent;
import weir.value.UserError;
import weir.value.Value;
import weir.value.Wording;

/** The {@code descriptions}: words for the codes of units and groups. Rows of any other type are ignored. */
final class Descriptions implements TableContent {
    static final String UNITS = "sensor_description_units_type";
    static final String GROUPS = "sensor_description_group_type";

    private final Map<Value, Value> units = new HashMap<>();
    private final Map<Value, Value> groups = new HashMap<>();
    private @Nullable String otherType;

    @Override
    public ColumnNames columns() {
        return new ColumnNames(List.of("type", "key", "description"), List.of(), List.of());
    }

    @Override
    public void add(ReferenceRow row, long line) {
        String type = ColumnNames.plain(row.required("type"));
        if (!type.equals(UNITS) && !type.equals(GROUPS)) {
            otherType = type;
            return;
        }
        String key = row.required("key");
        Value description = row.label("description");
        Value other = (type.equals(UNITS) ? units : groups).put(Decimals.code(row.label("key")), description);
        if (other != null && !other.equals(description)) {
            throw new UserError(
                    "the key " + Wording.quote(key) + " of " + type + " is already " + Wording.quote(other));
        }
    }

    @Override
    public void finish() {
        if (otherType != null && units.isEmpty() && groups.isEmpty()) {
            throw new UserError(
                    "no row has the type " + UNITS + " or " + GROUPS + "; the last has " + Wording.quote(otherType));
        }
    }

    Value ofUnits(Value code) {
        return units.getOrDefault(code, Value.NULL);
    }

    Value ofGroup(Value code) {
        return groups.getOrDefault(code, Value.NULL);
    }
}
