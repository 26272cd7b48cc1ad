package weir.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weir.value.Path;

/** The table that holds a pipeline's rows. */
public final class PostgresTable {
    private final RowSchema schema;
    private final List<String> names;

    public PostgresTable(RowSchema schema) {
        this.schema = schema;
        Stream<Path> columns = schema.columns().stream().map(TypedColumn::path);
        Stream<Path> position = schema.pipeline().hasWindowedRows()
                ? Stream.empty()
                : Stream.of("_partition", "_offset").map(Path::of);
        names = Identifiers.of(Stream.concat(columns, position).toList(), schema.isAvro());
    }

    String name() {
        List<String> pipelines = schema.config().pipelineNames();
        return Identifiers.of(pipelines.stream().map(Path::of).toList(), false)
                .get(pipelines.indexOf(schema.pipeline().name()));
    }

    /** Of the column at that place among the schema's. */
    String nameOf(int column) {
        return names.get(column);
    }

    /**
     * The columns for a message's partition and offset; none if rows have a window. Other rows have only their series in the
     * Kafka key, and several may have the same time, so nothing else tells them apart.
     */
    List<String> position() {
        return names.subList(schema.columns().size(), names.size());
    }

    public String ddl() {
        List<String> lines = new ArrayList<>();
        List<String> key = new ArrayList<>();
        for (int at = 0; at < schema.columns().size(); at++) {
            TypedColumn column = schema.columns().get(at);
            lines.add(quoted(names.get(at)) + " " + typeOf(column) + (column.inKey() ? " NOT NULL" : ""));
            if (column.inKey()) {
                key.add(names.get(at));
            }
        }
        for (String name : position()) {
            lines.add(quoted(name) + " bigint NOT NULL");
            key.add(name);
        }
        lines.add(key.stream().map(PostgresTable::quoted).collect(Collectors.joining(", ", "PRIMARY KEY (", ")")));
        return "CREATE TABLE " + quoted(name()) + " (\n  " + String.join(",\n  ", lines) + "\n);\n";
    }

    /** No identifier has a quote in it. */
    private static String quoted(String name) {
        return '"' + name + '"';
    }

    private String typeOf(TypedColumn column) {
        return switch (column.type()) {
            case TEXT -> "text";
            case INTEGER -> "bigint";
            case NUMBER -> schema.isAvro() ? "double precision" : "numeric";
            case DOUBLE -> "double precision";
            case BOOLEAN -> "boolean";
            // The sink writes Avro's times in UTC without a zone, which timestamptz would take for local time.
            case TIME -> schema.isAvro() ? "timestamp" : schema.inMillis() ? "bigint" : "timestamptz";
            // jsonb refuses text that has a NUL.
            case JSON -> "json";
        };
    }
}
