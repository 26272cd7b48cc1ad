package weir.reference;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;
import weir.json.Json;
import weir.value.Fields;
import weir.value.Value;

/** Reads the Kafka keys of a table's topic. */
public final class RecordKeys {
    private RecordKeys() {}

    /** From plain text or JSON, also in Kafka Connect's envelope. Null if there is no key. */
    public static Value read(byte @Nullable [] key) {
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
        return found.isNull() ? new Value.Text(text) : found;
    }

    private static Value parsed(byte[] key) {
        try {
            return Json.parse(key);
        } catch (Json.Unreadable e) {
            return Value.NULL;
        }
    }
}
