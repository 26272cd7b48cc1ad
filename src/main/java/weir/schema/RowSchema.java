package weir.schema;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weir.aggregate.Aggregate;
import weir.config.QueryFile;
import weir.config.RowColumns;
import weir.config.ServiceSettings;
import weir.plan.Pipeline;
import weir.plan.PipelineSettings;
import weir.query.Schema;
import weir.row.OutputFormat;
import weir.row.OutputSettings;
import weir.row.Row;
import weir.row.TimeFigures;
import weir.row.TimeStyle;
import weir.value.ColumnType;
import weir.value.Path;

/** The columns of a pipeline's rows as {@code output} leaves them, each with one type. */
public final class RowSchema {
    private static final Path RESCUED = Path.of(Row.RESCUED);

    private final ServiceSettings config;
    private final PipelineSettings pipeline;
    private final FieldTypes types;
    private final Map<Path, ColumnType> declared;
    private final List<TypedColumn> columns = new ArrayList<>();
    private final boolean open;

    public RowSchema(ServiceSettings config, PipelineSettings pipeline) {
        this.config = config;
        this.pipeline = pipeline;
        types = new FieldTypes(config, pipeline);
        OutputSettings output = pipeline.output();
        declared = output.types() == null ? Map.of() : output.types().columns();
        Schema shaping = QueryFile.schemaOf(pipeline);
        List<String> identity = identity();
        for (String name : identity) {
            Optional<Path> shown = shaping.columnOf(Path.of(name));
            columns.add(keyColumn(name, shown.orElse(Path.of(name)), shown.isPresent()));
        }
        TimeFigures times = Pipeline.timeFigures(pipeline, config.pipelines());
        Map<Path, Typing> figures = new LinkedHashMap<>();
        Set<Path> named = namedFields();
        for (Path field : named) {
            if (field.depth() > 1 || !identity.contains(field.name(0))) {
                shaping.columnOf(field).ifPresent(column -> figures.put(column, typingOf(field, times)));
            }
        }
        if (types.listed().contains(Path.of(Row.TRUNCATED))
                && shaping.columnOf(Path.of(Row.TRUNCATED)).isEmpty()) {
            figures.put(Path.of(Row.TRUNCATED), Typing.of(ColumnType.BOOLEAN));
        }
        declared.forEach((column, type) -> figures.put(column, Typing.of(type)));
        columns.stream().filter(TypedColumn::inValue).forEach(column -> figures.remove(column.path()));
        boolean hasObjects = addFigures(figures);
        boolean keepsOnlyColumns = !output.fields().isEmpty()
                && output.fields().stream().map(Path::inRow).allMatch(named::contains);
        open = hasObjects || (types.isOpen() && !keepsOnlyColumns);
    }

    /** The names in the Kafka key, as {@link Row#identity} has them. */
    private List<String> identity() {
        List<String> names = new ArrayList<>(pipeline.keyNames());
        if (pipeline.hasWindowedRows()) {
            names.add(Row.WINDOW_START);
        }
        if (pipeline.hasWindowedRows() && !pipeline.hasEpisodes()) {
            names.add(Row.WINDOW_END);
        }
        return names;
    }

    private TypedColumn keyColumn(String name, Path shown, boolean inValue) {
        int place = pipeline.keyNames().indexOf(name);
        if (place < 0) {
            return new TypedColumn(shown, Typing.of(ColumnType.TIME), name, inValue, true);
        }
        Typing text = inValue && declared.containsKey(shown) ? Typing.of(ColumnType.TEXT) : Typing.UNKNOWN;
        return new TypedColumn(shown, text, name, inValue, place == 0);
    }

    /** Before {@code output}, which may itself name a member of an object or a field that only messages have. */
    private Set<Path> namedFields() {
        Set<Path> fields = new LinkedHashSet<>(types.listed());
        List<Path> places = Stream.concat(
                        fields.stream(), pipeline.aggregates().stream().map(Aggregate::place))
                .toList();
        Stream.concat(pipeline.output().fields().stream(), pipeline.output().rename().keySet().stream())
                .map(Path::inRow)
                .filter(field -> places.stream().noneMatch(known -> known.startsWith(field)))
                .forEach(fields::add);
        return fields;
    }

    private Typing typingOf(Path field, TimeFigures times) {
        Typing typing = types.inRow(field);
        // A time that is only passed on stays ISO text under epoch_ms.
        boolean staysText = typing.type() == ColumnType.TIME
                && inMillis()
                && !times.has(field)
                && !RowColumns.ownFields(pipeline).contains(field.toString());
        return staysText ? Typing.of(ColumnType.TEXT) : typing;
    }

    /** Returns whether one of them is an object of which only some members have a column. */
    private boolean addFigures(Map<Path, Typing> figures) {
        // What lies in a column with a declared type is part of its value.
        figures.keySet().removeIf(column -> column.parent().prefixes().anyMatch(declared::containsKey));
        Set<Path> objects = figures.keySet().stream()
                .flatMap(column -> column.parent().prefixes())
                .collect(Collectors.toSet());
        boolean hasObjects = figures.keySet().removeAll(objects);
        if (pipeline.output().isTyped()) {
            figures.remove(RESCUED);
            figures.put(RESCUED, Typing.of(ColumnType.JSON));
        }
        figures.forEach((column, typing) -> columns.add(new TypedColumn(column, typing, null, true, false)));
        return hasObjects;
    }

    public PipelineSettings pipeline() {
        return pipeline;
    }

    ServiceSettings config() {
        return config;
    }

    /** Those of the Kafka key come first. */
    List<TypedColumn> columns() {
        return columns;
    }

    public boolean isAvro() {
        return pipeline.output().format() == OutputFormat.AVRO;
    }

    boolean inMillis() {
        return pipeline.output().timeStyle().format() == TimeStyle.TimeNotation.EPOCH_MS;
    }

    /** Whether a row may have fields that have no column. */
    boolean isOpen() {
        return open;
    }

    /** The columns outside the key whose type has that basis. */
    List<TypedColumn> figures(Typing.Basis basis) {
        return columns.stream()
                .filter(column -> !column.inKey() && column.typing().basis() == basis)
                .toList();
    }

    /**
     * A sentence for each way in which the columns may differ from what a user expects.
     *
     * @param converted whether weir converts the values to these types, as it does for Avro
     */
    public List<String> notes(boolean converted) {
        List<String> notes = new ArrayList<>();
        List<TypedColumn> assumed = figures(Typing.Basis.ASSUMED);
        if (!assumed.isEmpty()) {
            notes.add("these columns are taken for numbers, and "
                    + (converted
                            ? "any other value goes into " + Row.RESCUED
                            : "the sink sends a row with another value, even \"21.5\", to its dead letters")
                    + "; " + declaration(assumed) + " settles them");
        }
        List<TypedColumn> unknown = figures(Typing.Basis.UNKNOWN).stream()
                .filter(column -> !converted || column.type() != ColumnType.JSON)
                .toList();
        if (!unknown.isEmpty()) {
            notes.add(unsettled(unknown));
        }
        if (open) {
            notes.add("rows may have fields that the config does not name, which "
                    + (converted ? "go into " + Row.RESCUED : "have no column") + "; output.types gives them one");
        }
        return notes;
    }

    static String unsettled(List<TypedColumn> columns) {
        String choices = Stream.of(ColumnType.values()).map(ColumnType::label).collect(Collectors.joining(", "));
        return "the config does not settle the type of some columns; write " + declaration(columns)
                + ", where each may be one of " + choices;
    }

    /** What to write in the config. */
    private static String declaration(List<TypedColumn> columns) {
        return columns.stream()
                .map(column ->
                        inYaml(column.path().toString()) + ": " + column.type().label())
                .collect(Collectors.joining(", ", "output.types: {", "}"));
    }

    private static String inYaml(String path) {
        return path.contains("\"") ? "'" + path.replace("'", "''").replace("${", "$${") + "'" : path;
    }
}
