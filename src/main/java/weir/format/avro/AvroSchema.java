package weir.format.avro;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import weir.format.FieldTree;
import weir.format.LogicalValues;
import weir.format.MessageLimits;
import weir.format.MessageType;
import weir.format.ParsedSchema;
import weir.json.Selection;
import weir.message.InputFormat;
import weir.message.Rejected;
import weir.value.UserError;
import weir.value.Value;
import weir.value.Wording;

/** An Avro schema, with a plan for each selection that has been read by it. */
public final class AvroSchema implements ParsedSchema, MessageType {
    private final Schema schema;
    private final Map<Selection, AvroPlan> plans = new ConcurrentHashMap<>();
    private final AvroPlan skipping;

    private AvroSchema(Schema schema) {
        this.schema = schema;
        skipping = new AvroPlan(schema, null);
    }

    /**
     * @param references schemas whose types it may use, each after those that it needs itself
     * @throws UserError if it is none
     */
    public static AvroSchema parse(String text, Collection<String> references) {
        try {
            Schema.Parser parser = newParser();
            references.forEach(parser::parse);
            return new AvroSchema(parser.parse(text));
        } catch (RuntimeException e) {
            // The parser fails in many ways on JSON of the wrong shape.
            String cause =
                    String.valueOf(Objects.requireNonNullElse(e.getCause(), e).getMessage());
            throw new UserError("it is no Avro schema: " + Wording.firstLine(cause));
        } catch (StackOverflowError e) {
            throw new UserError("it is nested too deeply");
        }
    }

    /** Data that a writer has written can be read, whatever its names and defaults are. */
    private static Schema.Parser newParser() {
        return new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false);
    }

    @Override
    public InputFormat format() {
        return InputFormat.AVRO;
    }

    /** Confluent's serializers write a message that is only bytes as it is, without a length. */
    @Override
    public MessageType type(int[] indexes) {
        if (schema.getType() != Schema.Type.BYTES || schema.getProp("logicalType") != null) {
            return this;
        }
        return (bytes, from, selection) -> LogicalValues.ofBytes(bytes, from, bytes.length - from);
    }

    @Override
    public Value read(byte[] bytes, int from, Selection selection) throws Rejected {
        MessageLimits.checkSize(bytes.length);
        AvroInput in = new AvroInput(bytes, from, bytes.length);
        Value value = read(in, selection);
        if (in.remaining() > 0) {
            throw AvroPlan.unfit(in.remaining() + " bytes are left over");
        }
        return value;
    }

    Value read(AvroInput in, Selection selection) throws Rejected {
        AvroPlan plan = plans.get(selection);
        try {
            plan = plan != null ? plan : plans.computeIfAbsent(selection, fields -> new AvroPlan(schema, fields));
        } catch (StackOverflowError e) {
            throw MessageLimits.tooDeep();
        }
        return plan.read(in);
    }

    void skip(AvroInput in) throws Rejected {
        skipping.read(in);
    }

    @Override
    public List<FieldTree> fields() {
        return treesOf(schema);
    }

    private static List<FieldTree> treesOf(Schema schema) {
        return switch (schema.getType()) {
            case RECORD -> {
                Map<String, Supplier<List<FieldTree>>> members = new LinkedHashMap<>();
                schema.getFields().forEach(field -> members.put(field.name(), () -> treesOf(field.schema())));
                yield List.of(FieldTree.ofRecord(members));
            }
            case ARRAY -> List.of(FieldTree.ofArray(() -> treesOf(schema.getElementType())));
            case MAP -> List.of(FieldTree.ofMap(() -> treesOf(schema.getValueType())));
            case UNION ->
                schema.getTypes().stream()
                        .flatMap(branch -> treesOf(branch).stream())
                        .toList();
            case NULL -> List.of();
            default -> List.of(FieldTree.SCALAR);
        };
    }
}
