package weir.schema;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.EncoderFactory;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import weir.json.Json;
import weir.registry.RegistryClient;
import weir.row.Conversion;
import weir.row.Row;
import weir.row.RowEncoder;
import weir.row.TimeStyle;
import weir.time.Times;
import weir.value.ColumnType;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Path;
import weir.value.TreeBuilder;
import weir.value.Value;

/** Rows in Avro, behind the prefix of a Confluent-compatible registry. */
public final class AvroEncoder implements RowEncoder {
    private final AvroLayout keys;
    private final AvroLayout rows;
    private final TimeStyle times;
    private final int keyId;
    private final int rowId;
    private final boolean hasDeclaredTypes;

    /**
     * Registers the schemas, so that no row has to wait for the registry.
     *
     * @throws RegistryUnavailable if it does not answer
     * @throws RegistryRefusal if it does not take them
     */
    public AvroEncoder(RowSchema schema, RegistryClient registry) {
        keys = AvroLayout.of(schema, true);
        rows = AvroLayout.of(schema, false);
        times = schema.inMillis() ? TimeStyle.EPOCH_MS : TimeStyle.ISO;
        keyId = registry.register(subject(schema, true), keys.record().toString());
        rowId = registry.register(subject(schema, false), rows.record().toString());
        hasDeclaredTypes = schema.pipeline().output().types() != null;
    }

    /**
     * Why the registry would not take the schemas; empty if it would. Nothing is registered.
     *
     * @throws RegistryUnavailable if it does not answer
     */
    public static List<String> refusals(RowSchema schema, RegistryClient registry) {
        List<String> refusals = new ArrayList<>();
        for (boolean key : List.of(true, false)) {
            String subject = subject(schema, key);
            List<String> reasons = registry.incompatibilities(
                    subject, AvroLayout.of(schema, key).record().toString());
            if (!reasons.isEmpty()) {
                refusals.add(schema.pipeline().name() + ": the registry would refuse the new schema for " + subject
                        + ": " + String.join("; ", reasons)
                        + (key
                                ? ". Keep the key's names and the time_format"
                                : ". Keep each column's type with output.types")
                        + ", or choose another output.topic");
            }
        }
        return refusals;
    }

    private static String subject(RowSchema schema, boolean key) {
        return schema.pipeline().output().topic() + (key ? "-key" : "-value");
    }

    @Override
    public byte[] key(Fields identity) {
        return framed(keyId, keys, column -> identity.get(Objects.requireNonNull(column.nameInKey())));
    }

    @Override
    public Fields typed(Fields shaped) {
        Conversion conversion = new Conversion(times, ZoneOffset.UTC);
        // The last column is that of the rescued values.
        List<TypedColumn> columns = rows.columns().subList(0, rows.columns().size() - 1);
        Fields rest = shaped;
        if (hasDeclaredTypes && Row.hasRescued(shaped)) {
            parse(shaped.get(Row.RESCUED)).forEach((name, value) -> conversion.rescue(Path.of(name), value));
            rest = rest.without(Row.RESCUED);
        }
        TreeBuilder row = new TreeBuilder(columns.size());
        for (TypedColumn column : columns) {
            row.put(column.path(), converted(column, column.path().in(shaped), conversion));
        }
        Fields typed = row.build();
        rescueOthers(Path.ROOT, rest, typed, conversion);
        return conversion.withRescued(typed);
    }

    private Value converted(TypedColumn column, Value value, Conversion conversion) {
        if (column.inKey() && column.type() == ColumnType.TEXT) {
            return value.isNull() ? value : new Value.Text(value.text());
        }
        if (column.type() == ColumnType.NUMBER) {
            return conversion.convert(column.path(), ColumnType.DOUBLE, value);
        }
        boolean isWritten = column.type() == ColumnType.JSON
                ? column.typing().isSettled()
                : column.type() == ColumnType.TIME && times.equals(TimeStyle.EPOCH_MS) && value instanceof Num.Whole;
        return isWritten ? value : conversion.convert(column.path(), column.type(), value);
    }

    private static Fields parse(Value rescued) {
        try {
            return (Fields) Json.parse(rescued.text().getBytes(StandardCharsets.UTF_8));
        } catch (Json.Unreadable e) {
            // It is nested too deeply to be read back, and so stays text.
            return Fields.EMPTY.with(Row.RESCUED, rescued);
        }
    }

    /** Rescues the members of the object that have no column. The typed row has objects only around its columns. */
    private static void rescueOthers(Path place, Fields object, Fields typed, Conversion conversion) {
        object.forEach((name, value) -> {
            if (value instanceof Fields members && typed.get(name) instanceof Fields columns) {
                rescueOthers(place.then(name), members, columns, conversion);
            } else if (!value.isNull() && (!typed.has(name) || typed.get(name) instanceof Fields)) {
                conversion.rescue(place.then(name), value);
            }
        });
    }

    @Override
    public byte[] value(Fields typed) {
        return framed(rowId, rows, column -> column.path().in(typed));
    }

    private static byte[] framed(int id, AvroLayout layout, Function<TypedColumn, Value> values) {
        GenericData.Record record = new GenericData.Record(layout.record());
        for (int at = 0; at < layout.columns().size(); at++) {
            TypedColumn column = layout.columns().get(at);
            record.put(at, datum(column.type(), values.apply(column)));
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.writeBytes(ByteBuffer.allocate(5).put((byte) 0).putInt(id).array());
        Uncheck.run(() -> new GenericDatumWriter<GenericData.Record>(layout.record())
                .write(record, EncoderFactory.get().directBinaryEncoder(out, null)));
        return out.toByteArray();
    }

    private static @Nullable Object datum(ColumnType type, Value value) {
        if (value.isNull()) {
            return null;
        }
        return switch (type) {
            case TEXT, JSON -> value.text();
            case INTEGER -> ((Num.Whole) value).value();
            case NUMBER, DOUBLE -> ((Num) value).toDouble();
            case BOOLEAN -> value == Value.Bool.TRUE;
            case TIME ->
                value instanceof Num.Whole millis
                        ? millis.value()
                        : Times.of(OffsetDateTime.parse(value.text()).toInstant());
        };
    }
}
