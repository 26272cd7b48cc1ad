package weir.format.decode;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import weir.format.MessageType;
import weir.format.ParsedSchema;
import weir.format.SchemaId;
import weir.json.Selection;
import weir.message.FormatSettings;
import weir.message.InputFormat;
import weir.message.InputSettings;
import weir.message.Message;
import weir.message.MessageDecoder;
import weir.message.Rejected;
import weir.message.Rejection.Reason;
import weir.message.SchemaHeaders;
import weir.value.DecimalMark;
import weir.value.Fields;
import weir.value.Value;

/** Makes the decoder for each {@code input.format}. The libraries of Avro and Protobuf load only once a schema is parsed. */
public final class Decoders {
    /** The field that a message which is only one value becomes. */
    public static final String VALUE = "value";

    private static final int[] ONLY_MESSAGE = {0};

    private interface ValueDecoder {
        Value decode(Message message, byte[] bytes, Selection selection) throws Rejected;
    }

    /** @param framedValues whether a header may name the value's schema */
    private record Combined(ValueDecoder values, FramedKeys keys, boolean framedValues) implements MessageDecoder {
        @Override
        public Value decode(Message message, byte[] bytes, Selection selection) throws Rejected {
            return values.decode(message, bytes, selection);
        }

        @Override
        public @Nullable Value framedKey(Message message) throws Rejected {
            return keys.read(message);
        }

        @Override
        public boolean readsHeaders(boolean forKeys) {
            return framedValues || (forKeys && keys.schemas() != null);
        }
    }

    private Decoders() {}

    /**
     * @param schemas null if there is no registry
     * @throws UserError if {@code input.schema} cannot be used
     */
    public static MessageDecoder of(InputSettings input, @Nullable SchemaSource schemas) {
        return of(input.format(), input.decimalMark(), schemas);
    }

    /** @param format null for JSON */
    public static MessageDecoder of(
            @Nullable FormatSettings format, @Nullable DecimalMark mark, @Nullable SchemaSource schemas) {
        FramedKeys keys = new FramedKeys(schemas);
        if (format == null) {
            return new Combined(Decoders::json, keys, false);
        }
        InputFormat type = format.type();
        if (type == InputFormat.TEXT) {
            BareText text = new BareText(mark);
            return new Combined((message, bytes, selection) -> asField(text.read(bytes), selection), keys, false);
        }
        Path file = format.schema();
        if (file == null) {
            return new Combined(
                    (message, bytes, selection) -> framed(type, schemas, message, bytes, selection), keys, true);
        }
        ParsedSchema schema = Schemas.load(type, file, format.message());
        return new Combined((message, bytes, selection) -> bare(schema, bytes, selection), keys, false);
    }

    /** No JSON text in UTF-8 starts as a prefix does, so the registry need not be asked. */
    private static Value json(Message message, byte[] bytes, Selection selection) throws Rejected {
        int prefix = Frame.prefixLength(bytes);
        if (prefix == 0) {
            return JsonType.ANY.read(bytes, 0, selection);
        }
        try {
            return JsonType.ANY.read(bytes, prefix, selection);
        } catch (Rejected framed) {
            return wideJson(bytes, selection, framed);
        }
    }

    /** JSON in big-endian UTF-16 starts with a zero too. */
    private static Value wideJson(byte[] bytes, Selection selection, Rejected framed) throws Rejected {
        try {
            return JsonType.ANY.read(bytes, 0, selection);
        } catch (Rejected e) {
            String advice =
                    "it starts as a registry's prefix does; if it is Avro or Protobuf, set input.format. The rest is ";
            throw framed.rejection().reason() == Reason.MALFORMED
                    ? new Rejected(Reason.MALFORMED, advice + framed.rejection().detail())
                    : framed;
        }
    }

    private static Value framed(
            InputFormat format, @Nullable SchemaSource schemas, Message message, byte[] bytes, Selection selection)
            throws Rejected {
        Frame frame = Frame.of(message, SchemaHeaders.VALUE, bytes);
        if (frame == null) {
            throw new Rejected(
                    Reason.MALFORMED,
                    "neither a prefix nor a header names its schema; bare " + format.title() + " needs input.schema");
        }
        SchemaId id = frame.id();
        if (schemas == null) {
            throw new Rejected(Reason.MALFORMED, "it names the schema " + id + ", and registry.url is not set");
        }
        ParsedSchema schema = schemas.get(id, message);
        if (schema.format() != format) {
            throw new Rejected(
                    Reason.MALFORMED,
                    "its schema " + id + " is for " + schema.format().title() + ", and input.format is "
                            + format.label());
        }
        return asRecord(frame.read(schema, selection), selection);
    }

    private static Value bare(ParsedSchema schema, byte[] bytes, Selection selection) throws Rejected {
        MessageType type = schema instanceof MessageType only ? only : schema.type(ONLY_MESSAGE);
        try {
            return asRecord(type.read(bytes, 0, selection), selection);
        } catch (Rejected e) {
            String advice = "; if a registry's prefix comes first, leave out input.schema";
            throw Frame.prefixLength(bytes) > 0
                    ? new Rejected(e.rejection().reason(), e.rejection().detail() + advice)
                    : e;
        }
    }

    /** An array is a batch, as in JSON. */
    static Value asRecord(Value message, Selection selection) {
        return message instanceof Fields || message instanceof Value.Items ? message : asField(message, selection);
    }

    private static Value asField(Value value, Selection selection) {
        return selection.prune(Fields.EMPTY.with(VALUE, value));
    }
}
