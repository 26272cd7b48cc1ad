package weir.config;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import weir.aggregate.Aggregate;
import weir.aggregate.Function;
import weir.config.yaml.Located;
import weir.expression.Derived;
import weir.merge.MergeSettings;
import weir.plan.PipelineSettings;
import weir.row.Row;
import weir.sensor.SensorColumns;
import weir.sensor.SensorIds;
import weir.value.Path;
import weir.value.Wording;

/** The fields that a pipeline's rows can have, before {@code output} shapes them. */
public final class RowColumns {
    /** The value says whether the column may hold an object or an array. */
    private final Map<Path, Boolean> listed = new LinkedHashMap<>();

    private final Set<Path> branches = new HashSet<>();
    private final List<Path> wildcards = new ArrayList<>();
    private boolean open;

    private RowColumns() {}

    public static RowColumns of(PipelineSettings pipeline) {
        RowColumns columns = beforeCompute(pipeline);
        pipeline.formulas().forEach(entry -> columns.add(entry.output(), true));
        return columns;
    }

    static RowColumns beforeCompute(PipelineSettings pipeline) {
        RowColumns columns = new RowColumns();
        pipeline.keyNames().forEach(name -> columns.add(Path.of(name), false));
        ownFields(pipeline).forEach(name -> columns.add(Path.of(name), name.equals(Row.TRUNCATED)));
        pipeline.by().forEach(field -> columns.add(field.inRow(), true));
        MergeSettings merge = pipeline.merge();
        if (merge != null) {
            merge.fields().forEach(field -> columns.add(field.inRow(), true));
        }
        columns.open =
                merge == null ? pipeline.window() == null : merge.fields().isEmpty();
        if (showsDerived(pipeline)) {
            Derived.notLookingBack(pipeline.derive()).forEach(derived -> columns.add(derived.output(), true));
        }
        for (Aggregate aggregate : pipeline.allAggregates()) {
            Function function = aggregate.call().function();
            if (aggregate.call().wildcard()) {
                columns.wildcards.add(aggregate.output());
            } else {
                columns.add(aggregate.output(), function.keepsValues() || function.lists());
            }
        }
        return columns;
    }

    /** The fields that weir itself puts in this pipeline's rows, the key aside. */
    public static List<String> ownFields(PipelineSettings pipeline) {
        List<String> ofWindows = List.of(Row.WINDOW_START, Row.WINDOW_END, Row.REVISION);
        List<String> names = new ArrayList<>(pipeline.hasWindowedRows() ? ofWindows : List.of(Row.TIME));
        if (pipeline.cycles() != null) {
            names.addAll(List.of(Row.CYCLE_START, Row.CYCLE_END, Row.RESET));
        }
        if (pipeline.hasEpisodes()) {
            names.add(Row.OPEN);
        } else if (pipeline.window() != null && pipeline.input().hasSpans()) {
            names.add(Row.COVERED);
        }
        if (pipeline.showsEstimated()) {
            names.add(Row.ESTIMATED);
        }
        if (pipeline.sensors() != null) {
            names.add(SensorIds.FIELD);
            // A key field may be called input_label, say, and then stands for that column.
            SensorColumns.names(pipeline.window() != null).stream()
                    .filter(name -> !pipeline.input().keyNames().contains(name))
                    .forEach(names::add);
        }
        if (pipeline.aggregates().stream()
                .anyMatch(entry -> entry.call().function().lists())) {
            names.add(Row.TRUNCATED);
        }
        return names;
    }

    static boolean showsDerived(PipelineSettings pipeline) {
        return pipeline.merge() != null || pipeline.window() == null;
    }

    void add(Path column, boolean mayNest) {
        listed.merge(column, mayNest, Boolean::logicalOr);
        column.prefixes().forEach(branches::add);
    }

    void allowAnything() {
        open = true;
    }

    /** Whether its rows show every field of a record. */
    public boolean passesAllFields() {
        return open;
    }

    /** Those that are known by name. With wildcards, or where messages decide, a row may have more. */
    public List<Path> listed() {
        return List.copyOf(listed.keySet());
    }

    public boolean allows(Path field) {
        if (field.readsEnvelope()) {
            return false;
        }
        return open
                || branches.contains(field)
                || field.prefixes().anyMatch(above -> listed.getOrDefault(above, false))
                || wildcards.stream()
                        .anyMatch(wildcard -> wildcard.parent().startsWith(field) || fits(wildcard, field));
    }

    private static boolean fits(Path wildcard, Path field) {
        return field.startsWith(wildcard.parent())
                && Aggregate.fits(wildcard.lastName(), field.name(wildcard.depth() - 1));
    }

    /** @param rows what the message calls them */
    void require(Located<Path> field, String rows) {
        if (!allows(field.value())) {
            String name = field.value().toString();

            field.at().problem(rows + " have no field " + Wording.quote(name) + Hints.nearestOrAll(name, listed()));
        }
    }
}
