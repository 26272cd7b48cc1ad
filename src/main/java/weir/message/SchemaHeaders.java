package weir.message;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;
import weir.value.Value;

/** The Kafka headers in which Confluent's serializers name a schema. They are binary, so a {@link Message} has them as hex. */
public final class SchemaHeaders {
    public static final String KEY = "__key_schema_id";
    public static final String VALUE = "__value_schema_id";

    private SchemaHeaders() {}

    public static boolean includes(String name) {
        return name.equals(VALUE) || name.equals(KEY);
    }

    /** What {@link Message#headers()} holds for any header. */
    public static Value toValue(String name, byte @Nullable [] bytes) {
        if (bytes == null) {
            return Value.NULL;
        }
        return new Value.Text(
                includes(name) ? HexFormat.of().formatHex(bytes) : new String(bytes, StandardCharsets.UTF_8));
    }

    /** The other way. */
    public static byte @Nullable [] toBytes(String name, Value value) {
        if (value.isNull()) {
            return null;
        }
        return includes(name)
                ? HexFormat.of().parseHex(value.text())
                : value.text().getBytes(StandardCharsets.UTF_8);
    }
}
