package weir.testing;

import java.nio.charset.StandardCharsets;
import java.util.List;
import weir.json.Json;
import weir.message.Message;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Value;

/** Messages and values from JSON text. */
public final class Messages {
    private Messages() {}

    public static Message of(long offset, String json) {
        return Message.ofLine(0, offset, utf8(json));
    }

    /** A message with id, ts and v. A text id is quoted, and the value stands as it is. */
    public static String reading(Object id, long secondsAfterStart, Object value) {
        return "{\"id\":" + (id instanceof String ? "\"" + id + "\"" : id) + ",\"ts\":\""
                + Times.iso(Harness.START + secondsAfterStart * Times.SECOND) + "\",\"v\":" + value + "}";
    }

    public static Message tombstone(long offset, String key) {
        return new Message("", 0, offset, 0, -1, utf8(key), Fields.EMPTY, null, null);
    }

    public static Value json(String text) {
        try {
            return Json.parse(utf8(text));
        } catch (Json.Unreadable e) {
            throw new IllegalArgumentException(text, e);
        }
    }

    public static List<Fields> jsonLines(String lines) {
        return lines.lines().map(line -> (Fields) json(line)).toList();
    }

    public static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
