package weir.format.decode;

import org.jspecify.annotations.Nullable;
import weir.format.SchemaId;
import weir.json.Selection;
import weir.message.Message;
import weir.message.Rejected;
import weir.message.SchemaHeaders;
import weir.value.Fields;
import weir.value.Value;

/**
 * Reads Kafka keys that are framed for a registry, in whatever format. Many topics with framed values have plain keys.
 *
 * @param schemas null if there is no registry, so that only JSON can be read
 */
record FramedKeys(@Nullable SchemaSource schemas) {
    /** No registry gives it, and it is how Kafka's serializers for numbers start a small one. */
    private static final SchemaId NO_ID = SchemaId.of(0);

    /** Null unless the message has a framed key. */
    @Nullable
    Value read(Message message) throws Rejected {
        byte[] key = message.key();
        Frame frame = key == null ? null : Frame.of(message, SchemaHeaders.KEY, key);
        if (frame == null || frame.id().equals(NO_ID)) {
            return null;
        }
        if (schemas == null) {
            return json(frame);
        }
        try {
            return frame.read(schemas.get(frame.id(), message), Selection.ALL);
        } catch (Rejected e) {
            throw new Rejected(
                    e.rejection().reason(), "the key: " + e.rejection().detail());
        }
    }

    /** One byte of Avro can pass for a JSON number, but hardly for more. */
    private static @Nullable Value json(Frame frame) {
        try {
            Value key = frame.read(JsonType.ANY, Selection.ALL);
            return key instanceof Fields || key instanceof Value.Text ? key : null;
        } catch (Rejected e) {
            return null;
        }
    }
}
