package weir.format.decode;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import weir.json.Json;
import weir.message.Message;
import weir.message.SchemaHeaders;
import weir.table.Utf8;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

/**
 * Reads the Kafka record that a line of {@code kcat -J} describes. kcat escapes control bytes and writes all others as they are,
 * so a line with a binary payload is not UTF-8. Such a line is read as Latin-1, in which each byte is one character.
 */
public final class KcatRecord {
    private final Fields members;
    private final boolean isUtf8;
    private final boolean isAscii;

    private KcatRecord(Fields members, boolean isUtf8, boolean isAscii) {
        this.members = members;
        this.isUtf8 = isUtf8;
        this.isAscii = isAscii;
    }

    /** Null if the line has no payload. */
    public static @Nullable KcatRecord parse(byte[] line) throws Json.Unreadable {
        String text = Utf8.decode(line);
        Value parsed = Json.parse(
                text != null ? line : new String(line, StandardCharsets.ISO_8859_1).getBytes(StandardCharsets.UTF_8));
        return parsed instanceof Fields members && members.has("payload")
                ? new KcatRecord(members, text != null, text != null && text.length() == line.length)
                : null;
    }

    /** Whether it also says where the record was, which tells it from a message that just has a field called payload. */
    public boolean hasPlace() {
        return members.has("partition") && members.has("offset");
    }

    /** Whether the payload is JSON in the line itself, as when kcat has decoded it, and not a string of its bytes. */
    public boolean isDecoded() {
        return members.get("payload") instanceof Fields || members.get("payload") instanceof Value.Items;
    }

    /** @param binary whether the payload is in a binary format */
    public Message message(int partition, long offset, boolean binary) {
        return new Message(
                members.get("topic") instanceof Value.Text topic ? topic.text() : "",
                partition,
                offset,
                0,
                members.get("ts").number() instanceof Num.Whole millis ? millis.value() : -1,
                bytes(members.get("key"), false),
                headers(members.get("headers")),
                bytes(members.get("payload"), binary && !isDecoded()),
                null);
    }

    /** kcat lists names and values in turn, or in some versions writes an object. */
    private Fields headers(Value written) {
        Fields.Builder headers = new Fields.Builder();
        BiConsumer<String, Value> add =
                (name, value) -> headers.put(name, SchemaHeaders.toValue(name, bytes(value, false)));
        if (written instanceof Value.Items array) {
            List<Value> items = array.items();
            for (int at = 0; at + 1 < items.size(); at += 2) {
                add.accept(items.get(at).text(), items.get(at + 1));
            }
        } else if (written instanceof Fields named) {
            named.forEach(add);
        }
        return headers.build();
    }

    /** Tools other than kcat keep a line in ASCII by escaping the high bytes too. In text, those escapes are letters. */
    private byte @Nullable [] bytes(Value value, boolean binary) {
        if (value.isNull()) {
            return null;
        }
        String text = value.text();
        boolean escapedBytes = isAscii
                && (binary || text.startsWith("\0") || text.startsWith("\1"))
                && text.chars().allMatch(next -> next <= 0xFF);
        return text.getBytes(!isUtf8 || escapedBytes ? StandardCharsets.ISO_8859_1 : StandardCharsets.UTF_8);
    }
}
