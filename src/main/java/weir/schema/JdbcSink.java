package weir.schema;

import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weir.registry.RegistrySettings;
import weir.value.Fields;
import weir.value.Path;
import weir.value.TreeBuilder;
import weir.value.UserError;
import weir.value.Value;

/** The settings with which Debezium's JDBC sink keeps a {@link PostgresTable} equal to a pipeline's output topic. */
public final class JdbcSink {
    private static final List<String> CONVERTERS = List.of("key.converter", "value.converter");
    private static final String APICURIO_API = "/apis/ccompat/";

    private final RowSchema schema;
    private final PostgresTable table;
    private final Fields.Builder settings = new Fields.Builder();
    private final List<String> transforms = new ArrayList<>();

    private JdbcSink(RowSchema schema) {
        this.schema = schema;
        table = new PostgresTable(schema);
    }

    /**
     * As Connect's REST API and its standalone worker take them. They have no secret.
     *
     * @throws UserError if the config lacks what they need
     */
    public static Fields of(RowSchema schema) {
        return new JdbcSink(schema).connector();
    }

    private Fields connector() {
        String topic = schema.pipeline().output().topic();
        if (topic == null) {
            throw new UserError("a sink reads output.topic, which is not set or has a variable that is not");
        }
        String name = schema.config().applicationId() + "-" + schema.pipeline().name() + "-sink";
        put("connector.class", "io.debezium.connector.jdbc.JdbcSinkConnector");
        put("topics", topic);
        put("consumer.override.isolation.level", "read_committed");
        put("connection.url", "${env:DATABASE_URL}");
        put("connection.username", "${env:DATABASE_USER}");
        put("connection.password", "${env:DATABASE_PASSWORD}");
        put("collection.name.format", table.name());
        put("quote.identifiers", "true");
        put("insert.mode", "upsert");
        put("primary.key.mode", "record_key");
        put("delete.enabled", "true");
        if (schema.isAvro()) {
            readAvro();
        } else {
            readJson();
            // One row that the converter cannot read must not stop those of all other devices.
            put("errors.tolerance", "all");
            put("errors.log.enable", "true");
            put("errors.deadletterqueue.topic.name", name + "-dead-letters");
            put("errors.deadletterqueue.topic.replication.factor", "-1");
            put("errors.deadletterqueue.context.headers.enable", "true");
        }
        if (!table.position().isEmpty()) {
            transform(
                    "position",
                    "InsertField$Key",
                    "partition.field",
                    table.position().get(0));
            put("transforms.position.offset.field", table.position().get(1));
        }
        if (!transforms.isEmpty()) {
            put("transforms", String.join(",", transforms));
        }
        return Fields.EMPTY.with("name", new Value.Text(name)).with("config", settings.build());
    }

    private void put(String name, String value) {
        settings.put(name, new Value.Text(value));
    }

    private void transform(String name, String type, String setting, String value) {
        transforms.add(name);
        put("transforms." + name + ".type", "org.apache.kafka.connect.transforms." + type);
        put("transforms." + name + "." + setting, value);
    }

    /** Apicurio's registry is known by its path, and its converter uses the registry's own API. */
    private void readAvro() {
        RegistrySettings registry = schema.config().registry();
        if (registry == null) {
            throw new UserError("a sink for Avro needs registry.url, which is not set or has a variable that is not");
        }
        String first = registry.urls().get(0).toString();
        for (String converter : CONVERTERS) {
            if (first.contains(APICURIO_API)) {
                put(converter, "io.apicurio.registry.utils.converter.AvroConverter");
                put(
                        converter + ".apicurio.registry.url",
                        first.substring(0, first.indexOf(APICURIO_API)) + "/apis/registry/v2");
                put(converter + ".apicurio.registry.as-confluent", "true");
                put(converter + ".apicurio.registry.use-id", "contentId");
                put(converter + ".apicurio.registry.headers.enabled", "false");
            } else {
                put(converter, "io.confluent.connect.avro.AvroConverter");
                put(
                        converter + ".schema.registry.url",
                        registry.urls().stream().map(URI::toString).collect(Collectors.joining(",")));
            }
        }
    }

    private void readJson() {
        List<TypedColumn> unknown = schema.figures(Typing.Basis.UNKNOWN);
        if (!unknown.isEmpty()) {
            // Kafka's converter would read a number as null in a column of text, without a word.
            throw new UserError(RowSchema.unsettled(unknown));
        }
        TreeBuilder key = new TreeBuilder();
        TreeBuilder value = new TreeBuilder();
        List<Path> figures = new ArrayList<>();
        for (int at = 0; at < schema.columns().size(); at++) {
            TypedColumn column = schema.columns().get(at);
            Value field = new Value.Items(List.of(fieldOf(column, table.nameOf(at))));
            if (column.nameInKey() != null) {
                key.put(column.nameInKey(), field);
            } else {
                value.put(column.path(), field);
                figures.add(column.path());
            }
        }
        Fields keyFields = key.build();
        converter(CONVERTERS.get(0), keyFields);
        converter(CONVERTERS.get(1), value.build());
        String delimiter = delimiterFor(figures);
        if (figures.stream().anyMatch(path -> path.depth() > 1)) {
            transform("flatten", "Flatten$Value", "delimiter", delimiter);
        }
        // The sink would pass over a figure that has been renamed to the name of a field in the Kafka key.
        if (figures.stream().anyMatch(path -> keyFields.has(path.name(0)))) {
            transform("nestKey", "HoistField$Key", "field", "_key");
            transform("flattenKey", "Flatten$Key", "delimiter", delimiter);
        }
    }

    /** One that no name has in it. */
    private static String delimiterFor(List<Path> figures) {
        String names = figures.stream()
                .flatMap(path -> path.prefixes().map(Path::lastName))
                .collect(Collectors.joining(" "));
        return Stream.iterate(".", longer -> longer + "/")
                .filter(next -> !names.contains(next))
                .findFirst()
                .orElseThrow();
    }

    private void converter(String converter, Fields fields) {
        put(converter, "org.apache.kafka.connect.json.JsonConverter");
        put(converter + ".schemas.enable", "true");
        // The sink takes a struct that has no name and a field called op for a change event.
        Fields struct = structOf(fields).with("name", new Value.Text("weir.Row"));
        // Connect would fill in what looks like a variable.
        put(converter + ".schema.content", struct.text().replace("$", "\\u0024"));
    }

    /** @param tree has the schema of each column in a list of one, which tells it from an object */
    private static Fields structOf(Fields tree) {
        List<Value> fields = new ArrayList<>();
        tree.forEach((name, member) -> {
            Fields field = member instanceof Fields object
                    ? structOf(object).with("optional", Value.Bool.TRUE)
                    : (Fields) ((Value.Items) member).items().get(0);
            fields.add(new Fields.Builder()
                    .put("field", new Value.Text(name))
                    .putAll(field)
                    .build());
        });
        return typed("struct").with("fields", new Value.Items(fields));
    }

    private Fields fieldOf(TypedColumn column, String nameInTable) {
        Fields field = switch (column.type()) {
            case TEXT -> typed("string");
            case INTEGER -> typed("int64");
            // Without a scale, a number keeps every digit, and text is an error and not read as Base64.
            case NUMBER -> typed("bytes", "org.apache.kafka.connect.data.Decimal");
            case DOUBLE -> typed("double");
            case BOOLEAN -> typed("boolean");
            case TIME -> schema.inMillis() ? typed("int64") : typed("string", "io.debezium.time.ZonedTimestamp");
            case JSON -> typed("string", "io.debezium.data.Json");
        };
        if (!column.required()) {
            field = field.with("optional", Value.Bool.TRUE);
            field = column.inKey() ? field.with("default", new Value.Text(TypedColumn.NO_KEY)) : field;
        }
        return field.with(
                "parameters", Fields.EMPTY.with("__debezium.source.column.name", new Value.Text(nameInTable)));
    }

    private static Fields typed(String type) {
        return Fields.EMPTY.with("type", new Value.Text(type));
    }

    private static Fields typed(String type, String logicalType) {
        return typed(type).with("name", new Value.Text(logicalType));
    }
}
