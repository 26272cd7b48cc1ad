package weir.message;

import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.json.Json;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Path;
import weir.value.Value;

/** Makes fields of the parts of a Kafka record that a pipeline reads, such as {@code $key}. */
final class EnvelopeReader {
    private final MessageDecoder decoder;
    private final List<String> parts;
    private final boolean readsKey;

    /** @param read all places in a message that the pipeline reads */
    EnvelopeReader(List<Path> read, MessageDecoder decoder) {
        this.decoder = decoder;
        parts = read.stream()
                .filter(Path::readsKafkaRecord)
                .map(path -> path.name(0))
                .distinct()
                .toList();
        readsKey = parts.contains(Path.KEY) || parts.contains(Path.KEY_FIELDS);
    }

    /** @param readsTombstones whether their keys are read, whose schema a header may name */
    boolean readsHeaders(boolean readsTombstones) {
        return parts.contains(Path.HEADERS) || decoder.readsHeaders(readsKey || readsTombstones);
    }

    /** @throws Rejected if the pipeline reads a key that is framed, and does not fit its schema */
    Fields read(Message message) throws Rejected {
        if (parts.isEmpty()) {
            return Fields.EMPTY;
        }
        Fields.Builder envelope = new Fields.Builder();
        Value framed = readsKey ? decoder.framedKey(message) : null;
        for (String part : parts) {
            Value value = switch (part) {
                case Path.KEY -> keyText(message, framed);
                case Path.KEY_FIELDS -> keyFields(message, framed);
                case Path.HEADERS -> message.headers();
                case Path.TOPIC -> message.topic().isEmpty() ? Value.NULL : new Value.Text(message.topic());
                default -> message.timestamp() < 0 ? Value.NULL : Num.of(message.timestamp());
            };
            if (!value.isNull()) {
                envelope.put(part, value);
            }
        }
        return envelope.build();
    }

    /** Null unless the Kafka key is JSON, or framed. */
    Value keyFields(Message message) throws Rejected {
        return keyFields(message, decoder.framedKey(message));
    }

    private static Value keyText(Message message, @Nullable Value framed) {
        if (framed != null) {
            return framed.isNull() ? framed : new Value.Text(framed.text());
        }
        byte[] key = message.key();
        return key == null ? Value.NULL : new Value.Text(new String(key, StandardCharsets.UTF_8));
    }

    private static Value keyFields(Message message, @Nullable Value framed) {
        byte[] key = message.key();
        try {
            return framed != null ? framed : key == null ? Value.NULL : Json.parse(key);
        } catch (Json.Unreadable e) {
            return Value.NULL;
        }
    }
}
