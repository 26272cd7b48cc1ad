package weir.format.avro;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;
import weir.format.LogicalValues;
import weir.json.Selection;
import weir.message.Rejected;
import weir.message.Rejection.Reason;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

/** Reads the selected fields of one Avro schema's data straight into values, and steps over the others. Thread-safe. */
final class AvroPlan {
    /** Reads one datum. Where that is not selected, it returns a placeholder. */
    private interface DatumReader {
        Value read(AvroInput in) throws IOException, Rejected;
    }

    /** For each record type and selection, so that a type which holds itself is compiled once. */
    private final Map<Schema, Map<@Nullable Selection, DatumReader>> records = new IdentityHashMap<>();

    private final DatumReader root;

    /** @param selection null to build nothing */
    AvroPlan(Schema schema, @Nullable Selection selection) {
        root = compile(schema, selection);
    }

    /** Leaves the input after the datum. */
    Value read(AvroInput in) throws Rejected {
        try {
            Value value = root.read(in);
            if (in.remaining() < 0) {
                throw new EOFException();
            }
            return value;
        } catch (EOFException | IndexOutOfBoundsException e) {
            throw unfit("it ends too early");
        } catch (IOException | AvroRuntimeException e) {
            throw unfit(String.valueOf(e.getMessage()));
        }
    }

    static Rejected unfit(String cause) {
        return new Rejected(Reason.MALFORMED, "the bytes do not fit their Avro schema: " + cause);
    }

    private DatumReader compile(Schema schema, @Nullable Selection selection) {
        boolean wanted = selection != null;
        return switch (schema.getType()) {
            case RECORD -> record(schema, selection);
            case ARRAY -> array(schema, selection == null ? null : selection.items());
            case MAP -> map(schema, selection);
            case UNION -> union(schema, selection);
            case NULL -> in -> Value.NULL;
            case BOOLEAN -> in -> Value.Bool.of(in.bool());
            case ENUM -> symbols(schema);
            case INT -> wanted ? integer(schema) : AvroPlan::skipVarint;
            case LONG -> wanted ? longInteger(schema) : AvroPlan::skipVarint;
            case FLOAT -> wanted ? in -> LogicalValues.ofFloat(in.decoder.readFloat()) : fixedWidth(Float.BYTES);
            case DOUBLE -> wanted ? in -> Num.of(in.decoder.readDouble()) : fixedWidth(Double.BYTES);
            case STRING -> wanted ? in -> new Value.Text(in.string()) : AvroPlan::skipBytes;
            case BYTES -> wanted ? bytes(schema, -1) : AvroPlan::skipBytes;
            case FIXED -> wanted ? bytes(schema, schema.getFixedSize()) : fixedWidth(schema.getFixedSize());
        };
    }

    private static DatumReader fixedWidth(int length) {
        return in -> {
            in.take(length);
            return Value.NULL;
        };
    }

    private static Value skipBytes(AvroInput in) throws IOException {
        in.take(in.length());
        return Value.NULL;
    }

    private static Value skipVarint(AvroInput in) throws IOException {
        in.decoder.readLong();
        return Value.NULL;
    }

    private DatumReader record(Schema schema, @Nullable Selection selection) {
        Map<@Nullable Selection, DatumReader> compiled = records.computeIfAbsent(schema, type -> new HashMap<>());
        DatumReader known = compiled.get(selection);
        if (known != null) {
            return known;
        }
        List<Schema.Field> fields = schema.getFields();
        Fields.Builder names = new Fields.Builder();
        for (Schema.Field field : fields) {
            if (selection != null && selection.member(field.name()) != null) {
                names.put(selection.spelling(field.name()), Value.NULL);
            }
        }
        Fields template = names.build();
        int[] places = fields.stream()
                .mapToInt(field -> template.placeOf(field.name()))
                .toArray();
        DatumReader[] readers = new DatumReader[places.length];
        DatumReader record = in -> readRecord(in, readers, places, template);
        compiled.put(selection, record);
        for (Schema.Field field : fields) {
            readers[field.pos()] = compile(field.schema(), selection == null ? null : selection.member(field.name()));
        }
        return record;
    }

    /** @param places each field's in the template; negative if it is not selected */
    private static Value readRecord(AvroInput in, DatumReader[] readers, int[] places, Fields template)
            throws IOException, Rejected {
        in.limits.count(readers.length);
        in.limits.enter(1);
        Value[] values = new Value[template.size()];
        for (int at = 0; at < readers.length; at++) {
            Value value = readers[at].read(in);
            if (places[at] >= 0) {
                values[places[at]] = value;
            }
        }
        in.limits.leave(1);
        return template.withValues(values);
    }

    private DatumReader array(Schema schema, @Nullable Selection each) {
        DatumReader item = compile(schema.getElementType(), each);
        return in -> {
            in.limits.enter(1);
            List<Value> items = new ArrayList<>();
            for (int count = in.block(); count > 0; count = in.block()) {
                for (int at = 0; at < count; at++) {
                    Value value = item.read(in);
                    if (each != null) {
                        items.add(value);
                    }
                }
            }
            in.limits.leave(1);
            return new Value.Items(items);
        };
    }

    /** The names are in the data, so what is selected within a member is pruned once that is built. */
    private DatumReader map(Schema schema, @Nullable Selection selection) {
        DatumReader skipped = compile(schema.getValueType(), null);
        DatumReader built = selection == null ? skipped : compile(schema.getValueType(), Selection.ALL);
        return in -> {
            in.limits.enter(1);
            Fields.Builder members = new Fields.Builder();
            for (int count = in.block(); count > 0; count = in.block()) {
                for (int at = 0; at < count; at++) {
                    if (selection == null) {
                        skipBytes(in);
                        skipped.read(in);
                        continue;
                    }
                    String name = in.string();
                    Selection member = selection.member(name);
                    if (member == null) {
                        skipped.read(in);
                    } else {
                        members.put(name, member.prune(built.read(in)));
                    }
                }
            }
            in.limits.leave(1);
            return members.build();
        };
    }

    private DatumReader union(Schema schema, @Nullable Selection selection) {
        DatumReader[] branches = schema.getTypes().stream()
                .map(branch -> compile(branch, selection))
                .toArray(DatumReader[]::new);
        return in -> branches[in.choice(branches.length)].read(in);
    }

    private static DatumReader symbols(Schema schema) {
        Value[] symbols = schema.getEnumSymbols().stream().map(Value.Text::new).toArray(Value[]::new);
        return in -> symbols[in.choice(symbols.length)];
    }

    private static String logicalType(Schema schema) {
        return Objects.requireNonNullElse(schema.getProp("logicalType"), "");
    }

    private static DatumReader integer(Schema schema) {
        return switch (logicalType(schema)) {
            case "date" -> in -> LogicalValues.ofDate(in.decoder.readInt());
            case "time-millis" -> in -> LogicalValues.ofTimeOfDay(in.decoder.readInt(), 1000);
            default -> in -> Num.of(in.decoder.readInt());
        };
    }

    private static DatumReader longInteger(Schema schema) {
        String type = logicalType(schema);
        boolean local = type.startsWith("local-");
        return switch (local ? type.substring("local-".length()) : type) {
            case "timestamp-millis" -> in -> LogicalValues.ofTimestamp(in.decoder.readLong(), 1000, local);
            case "timestamp-micros" -> in -> LogicalValues.ofTimestamp(in.decoder.readLong(), 1_000_000, local);
            case "timestamp-nanos" -> in -> LogicalValues.ofTimestamp(in.decoder.readLong(), 1_000_000_000, local);
            case "time-micros" -> in -> LogicalValues.ofTimeOfDay(in.decoder.readLong(), 1_000_000);
            default -> in -> Num.of(in.decoder.readLong());
        };
    }

    /** @param size negative if the data says it */
    private static DatumReader bytes(Schema schema, int size) {
        String type = logicalType(schema);
        if (type.equals("decimal")) {
            int scale = schema.getObjectProp("scale") instanceof Integer given ? given : 0;
            return in -> {
                int length = size < 0 ? in.length() : size;
                return LogicalValues.ofDecimal(in.bytes, in.take(length), length, scale);
            };
        }
        if (type.equals("big-decimal") && size < 0) {
            return AvroPlan::bigDecimal;
        }
        if (type.equals("uuid") && size == 2 * Long.BYTES) {
            return in -> {
                ByteBuffer bits = ByteBuffer.wrap(in.bytes, in.take(size), size);
                return new Value.Text(new UUID(bits.getLong(), bits.getLong()).toString());
            };
        }
        return in -> {
            int length = size < 0 ? in.length() : size;
            return LogicalValues.ofBytes(in.bytes, in.take(length), length);
        };
    }

    /** Its bytes hold the unscaled value, and then the scale. */
    private static Value bigDecimal(AvroInput in) throws IOException, Rejected {
        int size = in.length();
        int end = in.position() + size;
        int length = in.length();
        Value decimal = LogicalValues.ofDecimal(in.bytes, in.take(length), length, in.decoder.readInt());
        if (in.position() != end) {
            throw new IOException("a big-decimal does not fill its bytes");
        }
        return decimal;
    }
}
