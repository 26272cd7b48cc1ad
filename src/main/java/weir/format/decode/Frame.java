package weir.format.decode;

import java.nio.ByteBuffer;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import weir.format.MessageType;
import weir.format.ParsedSchema;
import weir.format.SchemaId;
import weir.json.Selection;
import weir.message.InputFormat;
import weir.message.Message;
import weir.message.Rejected;
import weir.message.Rejection.Reason;
import weir.message.SchemaHeaders;
import weir.value.Value;

/**
 * A key or a value as Confluent's serializers frame it. The prefix is 00 and an id of 4 bytes, or 01 and a GUID of 16. For
 * Protobuf, the indexes of the message in its schema follow. A header may hold the prefix instead, and then wins.
 */
public final class Frame {
    private static final int WITH_NUMBER = 1 + Integer.BYTES;
    private static final int WITH_GUID = 1 + 2 * Long.BYTES;
    private static final int[] FIRST_MESSAGE = {0};

    private final byte[] prefix;
    private final byte[] bytes;
    private int at;

    private Frame(byte[] prefix, byte[] bytes) {
        this.prefix = prefix;
        this.bytes = bytes;
        at = prefixLength(prefix);
    }

    /**
     * Null if the bytes are not framed.
     *
     * @param header one of {@link SchemaHeaders}
     */
    public static @Nullable Frame of(Message message, String header, byte[] bytes) throws Rejected {
        byte[] prefix = SchemaHeaders.toBytes(header, message.headers().get(header));
        if (prefix == null) {
            return prefixLength(bytes) > 0 ? new Frame(bytes, bytes) : null;
        }
        if (prefixLength(prefix) == 0) {
            throw new Rejected(Reason.MALFORMED, "the header " + header + " holds no schema id");
        }
        return new Frame(prefix, bytes);
    }

    /** 0 if they do not start with one. */
    static int prefixLength(byte[] bytes) {
        if (bytes.length < WITH_NUMBER || (bytes[0] & ~1) != 0) {
            return 0;
        }
        return bytes[0] == 0 ? WITH_NUMBER : bytes.length >= WITH_GUID ? WITH_GUID : 0;
    }

    public SchemaId id() {
        if (prefix[0] == 0) {
            return SchemaId.of(prefix[1] << 24 | (prefix[2] & 0xFF) << 16 | (prefix[3] & 0xFF) << 8 | prefix[4] & 0xFF);
        }
        ByteBuffer guid = ByteBuffer.wrap(prefix, 1, 2 * Long.BYTES);
        return new SchemaId(0, new UUID(guid.getLong(), guid.getLong()));
    }

    /** Call it once, with the schema that {@link #id} names. */
    Value read(ParsedSchema schema, Selection selection) throws Rejected {
        MessageType type = schema.type(schema.format() == InputFormat.PROTOBUF ? messageIndexes() : FIRST_MESSAGE);
        return type.read(bytes, isInHeader() ? 0 : at, selection);
    }

    boolean isInHeader() {
        return prefix != bytes;
    }

    /** Their count and then each. A count of 0 stands for the first message. */
    private int[] messageIndexes() throws Rejected {
        int count = isInHeader() && at == prefix.length ? 0 : zigzag();
        if (count == 0) {
            return FIRST_MESSAGE;
        }
        if (count < 0 || count > Value.MAX_DEPTH) {
            throw noIndexes();
        }
        int[] indexes = new int[count];
        for (int level = 0; level < count; level++) {
            indexes[level] = zigzag();
        }
        return indexes;
    }

    private int zigzag() throws Rejected {
        int folded = 0;
        for (int shift = 0; shift < Integer.SIZE && at < prefix.length; shift += 7) {
            byte next = prefix[at++];
            folded |= (next & 0x7F) << shift;
            if (next >= 0) {
                return folded >>> 1 ^ -(folded & 1);
            }
        }
        throw noIndexes();
    }

    private static Rejected noIndexes() {
        return new Rejected(
                Reason.MALFORMED, "no valid message indexes follow its schema id, as they must for Protobuf");
    }
}
