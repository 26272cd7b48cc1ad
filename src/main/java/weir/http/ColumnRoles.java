package weir.http;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weir.aggregate.Aggregate;
import weir.aggregate.Call;
import weir.config.RowColumns;
import weir.plan.PipelineSettings;
import weir.query.Schema;
import weir.row.OutputSettings;
import weir.row.Row;
import weir.row.TimeFigures;
import weir.sensor.SensorColumns;
import weir.value.Fields;
import weir.value.Path;
import weir.value.Value;

/** Tells a reader of rows what their columns mean, under the names that {@code output} has left them. */
final class ColumnRoles {
    private static final Set<String> OWN_TIMES =
            Set.of(Row.TIME, Row.WINDOW_START, Row.WINDOW_END, Row.CYCLE_START, Row.CYCLE_END);

    private ColumnRoles() {}

    /** Maps each field that identifies a row to its column. */
    static Fields own(Schema schema) {
        PipelineSettings pipeline = schema.pipeline();
        List<String> names = new ArrayList<>(RowColumns.ownFields(pipeline));
        // A reader treats a sensor's labels and volumes as figures.
        names.removeAll(SensorColumns.names(pipeline.window() != null));
        names.remove(Row.TRUNCATED);
        names.addAll(0, schema.keyNames());
        Fields.Builder columns = new Fields.Builder();
        for (String name : names) {
            schema.columnOf(Path.of(name)).ifPresent(column -> columns.put(name, dotted(column)));
        }
        return columns.build();
    }

    /** Each aggregate's column, function and input. */
    static Value figures(Schema schema) {
        List<Aggregate> all = new ArrayList<>(schema.pipeline().allAggregates());
        if (schema.pipeline().sensors() != null && schema.pipeline().window() != null) {
            for (String function : List.of("avg", "min", "max")) {
                all.add(Aggregate.parse("calibrated_volume_" + function, function + "(calibrated_volume)"));
            }
        }
        List<Value> figures = new ArrayList<>();
        for (Aggregate aggregate : all) {
            Call call = aggregate.call();
            schema.columnOf(aggregate.output())
                    .ifPresent(column -> figures.add(Fields.EMPTY
                            .with("column", dotted(column))
                            .with("function", new Value.Text(call.function().label()))
                            .with("input", dotted(call.wildcard() ? call.input().then("*") : call.input()))));
        }
        return new Value.Items(figures);
    }

    /** The columns that hold times, which a reader cannot tell from amounts under {@code epoch_ms}. */
    static Value times(Schema schema, TimeFigures figures) {
        OutputSettings output = schema.pipeline().output();
        Stream<Path> own = RowColumns.ownFields(schema.pipeline()).stream()
                .filter(OWN_TIMES::contains)
                .map(Path::of);
        // The output may keep or rename single results of a wildcard.
        Stream<Path> named = Stream.concat(output.fields().stream(), output.rename().keySet().stream())
                .map(Path::inRow);
        Stream<Path> computed = Stream.concat(figures.times().stream().map(Aggregate::output), named)
                .filter(figures::has);
        return new Value.Items(Stream.concat(own, computed)
                .flatMap(field -> schema.columnOf(field).stream())
                .map(ColumnRoles::dotted)
                .distinct()
                .toList());
    }

    /** The path as a CSV header spells it. */
    static Value dotted(Path path) {
        return new Value.Text(path.steps().stream()
                .map(step -> step.name() == null ? String.valueOf(step.index()) : step.name())
                .collect(Collectors.joining(".")));
    }
}
