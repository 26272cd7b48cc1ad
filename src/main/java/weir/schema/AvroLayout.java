package weir.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.apache.avro.JsonProperties;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import weir.value.ColumnType;
import weir.value.Path;

/**
 * The Avro schema of a pipeline's Kafka keys or of its rows: a flat record, with the names of the table's columns.
 *
 * @param columns one for each of the record's fields
 */
public record AvroLayout(Schema record, List<TypedColumn> columns) {
    /** @param key whether it is that of the Kafka key, and not of the value */
    public static AvroLayout of(RowSchema schema, boolean key) {
        List<String> names =
                Identifiers.of(schema.columns().stream().map(TypedColumn::path).toList(), true);
        List<TypedColumn> columns = new ArrayList<>();
        List<Schema.Field> fields = new ArrayList<>();
        for (int at = 0; at < names.size(); at++) {
            TypedColumn column = schema.columns().get(at);
            if (key ? column.inKey() : column.inValue()) {
                columns.add(column);
                fields.add(fieldOf(names.get(at), column, typeOf(column.type(), schema.inMillis()), key));
            }
        }
        // Named after the topic, since a renamed pipeline must keep its schema id, which is part of each key.
        String topic = Objects.requireNonNullElse(schema.pipeline().output().topic(), "rows");
        String space = Identifiers.of(List.of(Path.of(topic.toLowerCase(Locale.ROOT))), true)
                .get(0);
        return new AvroLayout(Schema.createRecord(key ? "Key" : "Row", null, "weir." + space, false, fields), columns);
    }

    private static Schema.Field fieldOf(String name, TypedColumn column, Schema type, boolean key) {
        Schema nothing = Schema.create(Schema.Type.NULL);
        if (column.required()) {
            return new Schema.Field(name, type);
        }
        if (!key) {
            return new Schema.Field(name, Schema.createUnion(nothing, type), null, JsonProperties.NULL_VALUE);
        }
        // A sink writes this in place of a null. Apicurio's converter passes over the field's own default.
        type.addProp("connect.default", TypedColumn.NO_KEY);
        return new Schema.Field(name, Schema.createUnion(type, nothing), null, TypedColumn.NO_KEY);
    }

    private static Schema typeOf(ColumnType type, boolean inMillis) {
        return switch (type) {
            case TEXT -> Schema.create(Schema.Type.STRING);
            case INTEGER -> Schema.create(Schema.Type.LONG);
            case NUMBER, DOUBLE -> Schema.create(Schema.Type.DOUBLE);
            case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
            case TIME ->
                inMillis
                        ? LogicalTypes.timestampMillis().addToSchema(Schema.create(Schema.Type.LONG))
                        : LogicalTypes.timestampMicros()
                                .addToSchema(inConnect(Schema.Type.LONG, "io.debezium.time.MicroTimestamp"));
            case JSON -> inConnect(Schema.Type.STRING, "io.debezium.data.Json");
        };
    }

    /** Connect has no logical type of its own for these, and its converters pass this name on to the sink. */
    private static Schema inConnect(Schema.Type type, String name) {
        Schema schema = Schema.create(type);
        schema.addProp("connect.name", name);
        return schema;
    }
}
