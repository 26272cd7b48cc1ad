package weir.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.apache.avro.SchemaFormatter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import weir.config.ConfigFile;
import weir.config.Purpose;
import weir.config.ServiceSettings;
import weir.importer.Generated;
import weir.schema.AvroLayout;
import weir.schema.JdbcSink;
import weir.schema.PostgresTable;
import weir.schema.RowJsonSchema;
import weir.schema.RowSchema;
import weir.value.JsonText;
import weir.value.UserError;
import weir.value.Wording;

@Command(
        name = "schema",
        description = "Prints the types of a pipeline's rows: a table, a sink's settings or a schema.")
@SuppressWarnings("NullAway.Init")
final class SchemaCommand extends Subcommand {
    private static final List<String> FORMATS = List.of("sql", "connect", "avro", "json-schema");

    @Parameters(paramLabel = "CONFIG", description = "The YAML file with the pipeline.")
    private Path config;

    @Option(names = "--pipeline", paramLabel = "NAME", description = "The pipeline to describe. Default: the last.")
    private @Nullable String pipeline;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description =
                    "sql (a PostgreSQL table, the default), connect (a JDBC sink's settings), avro or json-schema.")
    private String format = "sql";

    @Option(names = "--key", description = "With avro or json-schema: the schema of the Kafka key, not of the row.")
    private boolean key;

    @Override
    int run() {
        String chosen = format.toLowerCase(Locale.ROOT);
        if (!FORMATS.contains(chosen)) {
            throw new UserError("--format: " + Wording.quote(format) + " is not one of " + String.join(", ", FORMATS));
        }
        if (key && (chosen.equals("sql") || chosen.equals("connect"))) {
            throw new UserError("--key goes with --format avro or json-schema; " + chosen + " has the key in it");
        }
        ServiceSettings settings = ConfigFile.load(config, System.getenv(), Purpose.RUN);
        RowSchema schema = new RowSchema(settings, settings.pipelineOrLast(pipeline));
        Logging.forCommand();
        String text = switch (chosen) {
            case "sql" -> new PostgresTable(schema).ddl();
            case "connect" -> JsonText.indented(JdbcSink.of(schema));
            case "avro" ->
                SchemaFormatter.format("json/pretty", AvroLayout.of(schema, key).record()) + "\n";
            default -> JsonText.indented(RowJsonSchema.of(schema, key));
        };
        List<String> notes = key || chosen.equals("json-schema")
                ? List.of()
                : schema.notes(schema.isAvro() || chosen.equals("avro"));
        return print(
                new Generated(text, notes.stream().map(note -> "note: " + note).toList()));
    }
}
