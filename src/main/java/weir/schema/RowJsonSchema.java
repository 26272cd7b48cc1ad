package weir.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import weir.value.ColumnType;
import weir.value.Fields;
import weir.value.Path;
import weir.value.TreeBuilder;
import weir.value.Value;

/** The JSON Schema of a pipeline's rows in JSON. It promises only what every row keeps. */
public final class RowJsonSchema {
    private RowJsonSchema() {}

    /** @param key whether it is that of the Kafka key, and not of the value */
    public static Fields of(RowSchema schema, boolean key) {
        Fields root = Fields.EMPTY
                .with("$schema", new Value.Text("http://json-schema.org/draft-07/schema#"))
                .with("title", new Value.Text(schema.pipeline().name()))
                .with("type", new Value.Text("object"));
        TreeBuilder tree = new TreeBuilder().putAll(root);
        List<String> required = new ArrayList<>();
        for (TypedColumn column : schema.columns()) {
            if (key ? column.inKey() : column.inValue()) {
                Path path = key ? Path.of(String.valueOf(column.nameInKey())) : column.path();
                Path place = Path.ROOT;
                for (Path.Step step : path.steps()) {
                    place = place.then("properties").then(step);
                }
                tree.put(place, propertyOf(column, key || column.typing().isSettled(), schema.inMillis()));
                if (column.required() && path.depth() == 1) {
                    required.add(path.name(0));
                }
            }
        }
        return tree.put("required", Value.Items.of(required, Value.Text::new)).build();
    }

    private static Fields propertyOf(TypedColumn column, boolean settled, boolean inMillis) {
        if (!settled) {
            return column.inKey()
                    ? oneOf(column, "string", "number", "boolean")
                    : column.type() == ColumnType.JSON ? oneOf(column, "array") : Fields.EMPTY;
        }
        return switch (column.type()) {
            case TEXT -> oneOf(column, "string");
            case INTEGER -> oneOf(column, "integer");
            case NUMBER, DOUBLE -> oneOf(column, "number");
            case BOOLEAN -> oneOf(column, "boolean");
            case TIME ->
                inMillis
                        ? oneOf(column, "integer")
                        : oneOf(column, "string").with("format", new Value.Text("date-time"));
            case JSON -> oneOf(column, "string").with("contentMediaType", new Value.Text("application/json"));
        };
    }

    private static Fields oneOf(TypedColumn column, String... types) {
        List<String> all = Stream.concat(Stream.of(types), Stream.ofNullable(column.required() ? null : "null"))
                .toList();
        return Fields.EMPTY.with(
                "type", all.size() == 1 ? new Value.Text(all.get(0)) : Value.Items.of(all, Value.Text::new));
    }
}
