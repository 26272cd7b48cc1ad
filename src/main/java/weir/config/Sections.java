package weir.config;

import java.util.List;
import weir.config.yaml.Names;

/** Every name that a config may have, by section. */
public final class Sections {
    public static final Names TOP = Names.of("at the top level", "kafka", "http", "dead_letters", "pipelines");

    /** Only the best known: this section takes any of Kafka's properties. */
    public static final Names KAFKA = Names.of(
            "under kafka",
            "bootstrap.servers",
            "application.id",
            "security.protocol",
            "processing.guarantee",
            "state.dir");

    public static final Names HTTP = Names.of("under http", "host", "port", "token", "advertise");
    public static final Names PIPELINE = Names.of(
            "in a pipeline",
            "name",
            "input",
            "filter",
            "sensors",
            "merge",
            "hold",
            "derive",
            "window",
            "cycles",
            "aggregates",
            "output",
            "archive",
            "forget");
    public static final Names INPUT = Names.of(
            "under input",
            "topic",
            "pipeline",
            "key",
            "time",
            "time_format",
            "zone",
            "max_ahead",
            "each",
            "pivot",
            "unpivot",
            "null_values",
            "duplicates",
            "interval",
            "end",
            "time_marks",
            "columns",
            "decimal_mark");
    public static final Names KEY_FIELD = Names.of("in a field of input.key", "path", "pattern");
    public static final Names PIVOT = Names.of("under input.pivot", "name", "value");
    public static final Names UNPIVOT = Names.of("under input.unpivot", "path", "name", "value");
    public static final Names CONDITION = Names.of("in a filter", "field", "op", "value");
    public static final Names SENSORS =
            Names.of("under sensors", "catalog", "objects", "descriptions", "device", "name", "value");
    public static final Names CATALOG = Names.of("under sensors.catalog", "topic");
    public static final Names MERGE = Names.of("under merge", "fields", "defaults", "trigger", "within", "complete");
    public static final Names WINDOW =
            Names.of("under window", "size", "zone", "offset", "grace", "corrections", "fill");
    public static final Names CYCLES = Names.of("under cycles", "field", "drift", "threshold", "periods");
    public static final Names OUTPUT = Names.of("under output", "topic", "filter", "fields", "rename", "time_format");

    public static final Names ARCHIVE = Names.of("under archive", "retention");

    public static final List<Names> ALL = List.of(
            TOP, KAFKA, HTTP, PIPELINE, INPUT, KEY_FIELD, PIVOT, UNPIVOT, CONDITION, SENSORS, MERGE, WINDOW, CYCLES,
            OUTPUT, ARCHIVE);

    private Sections() {}
}
