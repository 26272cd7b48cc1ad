package weir.sensor;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.json.Json;
import weir.value.Fields;
import weir.value.UserError;
import weir.value.Value;
import weir.value.Wording;

/** Keeps a catalog as the records of its compacted topic say. Not thread-safe. */
final class TopicRows {
    private final Catalog catalog;
    private final SensorParser parser = new SensorParser();
    private final Map<Value, Sensor> byId = new HashMap<>();

    /** For the Kafka keys that are not their rows' ids, since a tombstone has nothing else to go by. */
    private final Map<Value, Value> idsByKey = new HashMap<>();

    TopicRows(Catalog catalog) {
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
            return value == null ? delete(named) : put(named, CatalogRow.of(Json.parse(value)));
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

    private boolean put(Value key, CatalogRow row) {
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

    /** From plain text, a JSON number or string, or an object with a sensor_id, also in Kafka Connect's envelope. */
    private static Value idIn(byte @Nullable [] key) {
        if (key == null || key.length == 0) {
            return Value.NULL;
        }
        // Bytes that are no text, such as a binary integer, must still be told apart.
        String text = new String(key, StandardCharsets.UTF_8);
        if (text.indexOf('\uFFFD') >= 0 || text.indexOf('\0') >= 0) {
            return new Value.Text("0x" + HexFormat.of().formatHex(key));
        }
        Value found = text.stripLeading().startsWith("{") || text.startsWith("\"") ? parsed(key) : Value.NULL;
        if (found instanceof Fields object && object.has("schema")) {
            found = object.get("payload");
        }
        if (found instanceof Fields object) {
            found = CatalogRow.member(object, SensorIds.FIELD);
        }
        return SensorIds.of((found.isNull() ? text : found.text()).strip());
    }

    private static Value parsed(byte[] key) {
        try {
            return Json.parse(key);
        } catch (Json.Unreadable e) {
            return Value.NULL;
        }
    }
}
