package weir.sensor;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.json.Json;
import weir.reference.RecordKeys;
import weir.reference.ReferenceRow;
import weir.value.Fields;
import weir.value.UserError;
import weir.value.Value;
import weir.value.Wording;

/** Keeps a catalog as the records of its compacted topic say. Not thread-safe. */
final class TopicRows {
    private final Catalog catalog;
    private final SensorParser parser;
    private final Map<Value, Sensor> byId = new HashMap<>();

    /** For the Kafka keys that are not their rows' ids, since a tombstone has nothing else to go by. */
    private final Map<Value, Value> idsByKey = new HashMap<>();

    TopicRows(Catalog catalog, SensorParser parser) {
        this.parser = parser;
        this.catalog = catalog;
    }

    /**
     * Returns whether the catalog changed.
     *
     * @throws UserError if the record cannot be used, and then nothing has changed
     */
    boolean apply(byte @Nullable [] key, byte @Nullable [] value) {
        Value named = idIn(key);
        try {
            return value == null ? delete(named) : put(named, parser.columns.row(Json.parse(value)));
        } catch (Json.Unreadable | UserError e) {
            throw new UserError((named.isNull() ? "" : "key " + Wording.quote(named) + ": ") + e.getMessage());
        }
    }

    private boolean delete(Value key) {
        if (key.isNull()) {
            throw new UserError("a tombstone needs a key to say which sensor it deletes");
        }
        Value id = idsByKey.remove(key);
        return remove(id == null ? key : id);
    }

    private boolean remove(Value id) {
        Sensor old = byId.remove(id);
        if (old != null) {
            catalog.remove(old);
        }
        return old != null;
    }

    private boolean put(Value key, ReferenceRow row) {
        Spelling.check(row, SensorParser.OPTIONAL, "column");
        Value own = SensorParser.idOf(row);
        Value id = own.isNull() ? key : own;
        if (id.isNull()) {
            throw new UserError("the row has no sensor_id");
        }
        boolean changed = row.flag(ObjectLabels.DELETED) ? remove(id) : replace(parser.parse(row, id));
        if (key.equals(id)) {
            idsByKey.remove(key);
        } else if (!key.isNull()) {
            idsByKey.put(key, id);
        }
        return changed;
    }

    private boolean replace(Sensor sensor) {
        catalog.put(sensor);
        Sensor old = byId.put(sensor.id(), sensor);
        if (old != null && !old.input().equals(sensor.input())) {
            catalog.remove(old);
        }
        return !sensor.equals(old);
    }

    /** From a key that is the id, or an object with a sensor_id. */
    private static Value idIn(byte @Nullable [] bytes) {
        Value key = RecordKeys.read(bytes);
        Value id = key instanceof Fields object ? ReferenceRow.member(object, SensorIds.FIELD) : key;
        return key.isNull() ? key : SensorIds.of((id.isNull() ? key : id).text().strip());
    }
}
