package weir.importer.init;

import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.format.decode.Decoders;
import weir.format.decode.Frame;
import weir.format.decode.SchemaSource;
import weir.importer.Yaml;
import weir.json.Selection;
import weir.message.FormatSettings;
import weir.message.InputFormat;
import weir.message.Message;
import weir.message.MessageDecoder;
import weir.message.Rejected;
import weir.message.Rejection;
import weir.message.SchemaHeaders;
import weir.registry.PatientSchemas;
import weir.registry.RegistrySettings;
import weir.table.Utf8;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Path;
import weir.value.Value;

/** Reads the payloads of a sample from kcat. The first that can be read settles their format. */
public final class Payloads {
    private final @Nullable RegistrySettings registry;
    private final @Nullable SchemaSource schemas;
    private @Nullable FormatSettings format;
    private MessageDecoder decoder;
    private boolean settled;

    /**
     * @param registry for framed messages
     * @param bare for messages that are not, with their schema's file
     */
    public Payloads(@Nullable RegistrySettings registry, @Nullable FormatSettings bare, Consumer<String> notes) {
        this.registry = registry;
        schemas = PatientSchemas.of(registry, notes);
        format = bare;
        decoder = Decoders.of(bare, null, schemas);
        settled = bare != null;
    }

    /** For a sample that turns out to have that format. */
    void settle(InputFormat type) {
        format = new FormatSettings(type, null, null);
        decoder = Decoders.of(format, null, schemas);
        settled = true;
    }

    boolean isBinary() {
        return format != null && format.type().isBinary();
    }

    Value read(Message message, byte[] payload) throws Rejected {
        try {
            Value content = decoder.decode(message, payload, Selection.ALL);
            settled |= content instanceof Fields || content instanceof Value.Items;
            return content;
        } catch (Rejected e) {
            Frame frame = settled ? null : Frame.of(message, SchemaHeaders.VALUE, payload);
            if (frame == null) {
                throw settled || !Utf8.isBinary(payload)
                        ? e
                        : advice("it is binary; name its .avsc or .proto file with --schema");
            }
            if (schemas == null) {
                throw advice("it names the schema " + frame.id() + "; say where that is with --registry URL");
            }
            InputFormat type = schemas.get(frame.id(), message).format();
            if (!type.isBinary()) {
                throw e;
            }
            settle(type);
            return read(message, payload);
        }
    }

    private static Rejected advice(String detail) {
        return new Rejected(Rejection.Reason.MALFORMED, detail);
    }

    /** Whether it could be a message of the format text. Broken JSON is not. */
    static boolean isBareValue(byte[] payload) {
        return payload.length > 0 && payload[0] != '{' && !Utf8.isBinary(payload) && Utf8.decode(payload) != null;
    }

    /** The parts of the Kafka record that a config could use. */
    Fields envelope(Message message) throws Rejected {
        byte[] plain = message.key();
        Value framed = decoder.framedKey(message);
        Value key = framed != null
                ? framed
                : plain == null ? Value.NULL : new Value.Text(new String(plain, StandardCharsets.UTF_8));
        Fields envelope = Fields.EMPTY.with(key instanceof Fields ? Path.KEY_FIELDS : Path.KEY, key);
        return message.timestamp() < 0 ? envelope : envelope.with(Path.TIMESTAMP, Num.of(message.timestamp()));
    }

    /** At the top level, before the pipelines. */
    void writeRegistry(Yaml yaml) {
        if (registry != null) {
            String login = registry.basicAuth() != null
                    ? ", basic_auth: '${REGISTRY_LOGIN}'"
                    : registry.bearerToken() != null ? ", bearer_token: '${REGISTRY_TOKEN}'" : "";
            yaml.setting(
                    "registry", "{url: " + Yaml.scalar(registry.urls().get(0).toString()) + login + "}");
        } else if (format != null && isBinary() && format.schema() == null) {
            yaml.comment("An Avro file has its schema in it. On a topic, each message names one in this registry.");
            yaml.setting("registry", "{url: '${REGISTRY_URL:-http://localhost:8081}'}");
        }
    }

    /** Under {@code input}. */
    void writeFormat(Yaml yaml) {
        if (format == null) {
            return;
        }
        yaml.setting("format", format.type().label());
        if (format.schema() != null) {
            yaml.comment("Relative to this config's folder.");
            yaml.setting("schema", Yaml.scalar(format.schema().toString()));
        }
        if (format.message() != null) {
            yaml.setting("message", Yaml.scalar(format.message()));
        }
    }
}
