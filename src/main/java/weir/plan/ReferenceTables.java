package weir.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.lookup.LookupTable;
import weir.lookup.Lookups;
import weir.reference.LiveTable;
import weir.sensor.LiveCatalog;
import weir.sensor.SensorSettings;
import weir.value.UserError;

/**
 * The tables that a pipeline reads.
 *
 * @param catalog null without {@code sensors}
 * @param lookups one for each of its lookups
 */
public record ReferenceTables(@Nullable LiveCatalog catalog, List<LiveTable<LookupTable>> lookups) {
    public static final ReferenceTables NONE = new ReferenceTables(null, List.of());

    /** They have yet to be loaded. */
    public static ReferenceTables of(PipelineSettings pipeline) {
        SensorSettings sensors = pipeline.sensors();
        Lookups lookups = pipeline.lookups();
        return new ReferenceTables(
                sensors == null ? null : new LiveCatalog(sensors.sources()),
                lookups == null ? List.of() : lookups.newTables(pipeline.input().keyPaths()));
    }

    /**
     * Loads them where there is no broker.
     *
     * @throws UserError if one is a topic, or a file that cannot be used
     */
    public static ReferenceTables ofFiles(PipelineSettings pipeline) {
        ReferenceTables tables = of(pipeline);
        if (!tables.topics().isEmpty()) {
            String kind =
                    pipeline.sensors() != null && pipeline.sensors().sources().topic() != null ? "catalog" : "table";
            throw new UserError("a run over files has no broker, so it needs the " + kind
                    + " as a file and not a topic; save the topic's rows as JSON lines, and name that file");
        }
        LiveTable.load(tables.all());
        return tables;
    }

    public List<LiveTable<?>> all() {
        List<LiveTable<?>> all = new ArrayList<>(lookups);
        all.addAll(catalog == null ? List.of() : catalog.tables());
        return all;
    }

    public List<java.nio.file.Path> files() {
        return all().stream()
                .flatMap(table -> Stream.ofNullable(table.source().file()))
                .toList();
    }

    public List<String> topics() {
        return all().stream()
                .flatMap(table -> Stream.ofNullable(table.source().topic()))
                .toList();
    }
}
