package weir.schema;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weir.aggregate.Aggregates;
import weir.aggregate.Call;
import weir.aggregate.Function;
import weir.config.RowColumns;
import weir.config.ServiceSettings;
import weir.expression.Expression;
import weir.plan.Computation;
import weir.plan.PipelineSettings;
import weir.row.Row;
import weir.sensor.SensorColumns;
import weir.value.ColumnType;
import weir.value.Path;
import weir.value.Value;

/** Follows types through a pipeline's stages, to the fields of its rows before {@code output} shapes them. */
final class FieldTypes {
    private final PipelineSettings pipeline;
    private final @Nullable FieldTypes below;
    private final RowColumns columns;
    private final List<String> ownFields;

    /** The fields in which anything but a number is a {@code bad_value}. */
    private final Set<Path> numbers = new HashSet<>();

    private final Map<Path, Typing> derived = new HashMap<>();
    private final Map<Path, Typing> computed = new HashMap<>();

    FieldTypes(ServiceSettings config, PipelineSettings pipeline) {
        this.pipeline = pipeline;
        PipelineSettings lower = config.below(pipeline);
        below = lower == null ? null : new FieldTypes(config, lower);
        columns = RowColumns.of(pipeline);
        ownFields = RowColumns.ownFields(pipeline);
        numbers.addAll(new Aggregates(pipeline.allAggregates(), List.of(), List.of()).needing(Function.Need.NUMBER));
        pipeline.derive().forEach(entry -> numbers.addAll(entry.expression().numericInputs()));
        pipeline.derive().forEach(entry -> derived.put(entry.output(), resultOf(entry.expression(), this::inRecord)));
        pipeline.formulas()
                .forEach(entry -> computed.put(entry.output(), resultOf(entry.expression(), this::inFormula)));
    }

    private static Typing resultOf(Expression formula, java.util.function.Function<Path, Typing> inputs) {
        return formula.results(Typing::of, inputs).reduce(Typing::or).orElse(Typing.UNKNOWN);
    }

    /** The fields that are known by name. */
    List<Path> listed() {
        Set<Path> fields = new LinkedHashSet<>(columns.listed());
        if (columns.passesAllFields()) {
            if (pipeline.sensors() != null) {
                fields.add(pipeline.sensors().value().inRow());
            }

            if (pipeline.lookups() != null) {
                pipeline.lookups().names().stream()
                        .map(Path::of)
                        .filter(this::isPassedOn)
                        .forEach(fields::add);
            }
            if (pipeline.merge() != null) {
                pipeline.merge().defaults().keySet().forEach(field -> fields.add(field.inRow()));
            }
            if (below != null) {
                below.listed().stream().filter(this::isPassedOn).forEach(fields::add);
            }
        }
        return List.copyOf(fields);
    }

    private boolean isPassedOn(Path field) {
        return !pipeline.input().wholeKeyPaths().contains(field)
                && !pipeline.input().timePaths().contains(field);
    }

    /** Whether messages or wildcards can bring more than the {@linkplain #listed listed} fields. */
    boolean isOpen() {
        return pipeline.aggregates().stream().anyMatch(entry -> entry.call().wildcard())
                || (columns.passesAllFields() && (below == null || below.isOpen()));
    }

    Typing inRow(Path field) {
        if (computed.containsKey(field)) {
            return computed.get(field);
        }
        String name = field.depth() == 1 ? field.name(0) : "";
        if (pipeline.keyNames().contains(name)) {
            // A row shows its key as the device wrote it: 7 or "7".
            return Typing.UNKNOWN;
        }
        if (ownFields.contains(name)) {
            return ofOwnField(name);
        }
        return pipeline.allAggregates().stream()
                .filter(entry -> entry.mayWrite(field))
                .filter(entry -> !entry.call().wildcard() || !columns.listed().contains(field))
                .min(Comparator.comparing(entry -> entry.call().wildcard()))
                .map(entry -> resultOf(entry.call()))
                .orElseGet(() -> inRecord(field));
    }

    private Typing inFormula(Path field) {
        boolean isLength = field.equals(Path.of(Computation.WINDOW_SECONDS))
                && !columns.listed().contains(field);
        return isLength ? Typing.of(ColumnType.NUMBER) : inRow(field);
    }

    private static Typing ofOwnField(String name) {
        return switch (name) {
            case Row.TIME, Row.WINDOW_START, Row.WINDOW_END, Row.CYCLE_START, Row.CYCLE_END ->
                Typing.of(ColumnType.TIME);
            case Row.REVISION -> Typing.of(ColumnType.INTEGER);
            case Row.COVERED -> Typing.of(ColumnType.NUMBER);
            case Row.RESET, Row.ESTIMATED, Row.TRUNCATED, Row.OPEN -> Typing.of(ColumnType.BOOLEAN);
            default -> {
                ColumnType type = SensorColumns.typeOf(name);
                yield type == null ? Typing.ASSUMED_NUMBER : Typing.of(type);
            }
        };
    }

    private Typing resultOf(Call call) {
        return switch (call.function()) {
            case COUNT, RESETS, GLITCHES -> Typing.of(ColumnType.INTEGER);
            case AVG, STDDEV, TIME_AVG, INTEGRAL, CIRCULAR_AVG -> Typing.of(ColumnType.DOUBLE);
            case SUM, PERCENTILE, DURATION, INCREASE, CHANGE -> Typing.of(ColumnType.NUMBER);
            case TIME_OF_MAX, TIME_OF_MIN -> Typing.of(ColumnType.TIME);
            case COLLECT, VERDICTS -> Typing.LIST;
            case FIRST, LAST -> call.wildcard() ? Typing.UNKNOWN : inRecord(call.input());
            case MIN, MAX -> call.wildcard() ? Typing.of(ColumnType.NUMBER) : extremeOf(call.input());
        };
    }

    /** {@code min} and {@code max} make a number of all that counts as one. */
    private Typing extremeOf(Path field) {
        Typing input = inRecord(field);
        if (!input.isSettled()) {
            return numbers.contains(field) && !derived.containsKey(field)
                    ? Typing.of(ColumnType.NUMBER)
                    : Typing.ASSUMED_NUMBER;
        }
        return switch (input.type()) {
            case INTEGER, NUMBER, DOUBLE, TIME -> input;
            case BOOLEAN -> Typing.of(ColumnType.INTEGER);
            case TEXT, JSON -> Typing.UNKNOWN;
        };
    }

    private Typing inRecord(Path field) {
        if (derived.containsKey(field)) {
            return derived.get(field);
        }
        Typing read = asRead(field);
        Value fallback =
                pipeline.merge() == null ? null : pipeline.merge().defaults().get(field);
        ColumnType other = fallback == null ? null : ColumnType.of(fallback);
        return other == null ? read : read.or(Typing.of(other));
    }

    private Typing asRead(Path field) {
        if (pipeline.sensors() != null && pipeline.sensors().value().equals(field)) {
            return Typing.of(ColumnType.NUMBER);
        }

        boolean lookedUp = pipeline.lookups() != null && pipeline.lookups().adds(field);
        Typing inRows = below == null || lookedUp ? Typing.UNKNOWN : below.inRow(field);
        return inRows.equals(Typing.UNKNOWN) && numbers.contains(field) ? Typing.ASSUMED_NUMBER : inRows;
    }
}
