package weir.config;

import java.util.List;
import weir.config.yaml.KnownSettings;

/** Every name that a config may have, by section. */
public final class Sections {
    public static final KnownSettings TOP =
            KnownSettings.of("at the top level", "kafka registry http dead_letters pipelines");

    /** Only the best known: this section takes any of Kafka's properties. */
    public static final KnownSettings KAFKA = KnownSettings.of(
            "under kafka", "bootstrap.servers application.id security.protocol processing.guarantee state.dir");

    public static final KnownSettings REGISTRY =
            KnownSettings.of("under registry", "url basic_auth bearer_token ca keystore keystore_password timeout");

    public static final KnownSettings HTTP = KnownSettings.of("under http", "host port token advertise");
    public static final KnownSettings PIPELINE = KnownSettings.of(
            "in a pipeline",
            "name input lookup filter sensors merge hold derive window cycles counters aggregates compute output archive forget");
    public static final KnownSettings INPUT = KnownSettings.of(
            "under input",
            "topic pipeline key time time_format zone max_ahead each pivot unpivot null_values invalid_when duplicates"
                    + " interval end time_marks columns decimal_mark encoding not_before fallback_time format schema message");
    public static final KnownSettings KEY_FIELD = KnownSettings.of("in a field of input.key", "path pattern");
    public static final KnownSettings PIVOT = KnownSettings.of("under input.pivot", "name value");
    public static final KnownSettings PIVOT_NAME = KnownSettings.of("under input.pivot.name", "path pattern");
    public static final KnownSettings UNPIVOT = KnownSettings.of("under input.unpivot", "path name value");
    public static final KnownSettings LOOKUP = KnownSettings.of("in a lookup", "table match add since");
    public static final KnownSettings TABLE = KnownSettings.of("under lookup.table", "topic");
    public static final KnownSettings CONDITION = KnownSettings.of("in a filter", "field op value");
    public static final KnownSettings SENSORS =
            KnownSettings.of("under sensors", "catalog objects descriptions device name value");
    public static final KnownSettings CATALOG = KnownSettings.of("under sensors.catalog", "topic");
    public static final KnownSettings MERGE =
            KnownSettings.of("under merge", "fields defaults trigger within complete");
    public static final KnownSettings HOLD = KnownSettings.of("under hold", "default fields on_change");
    public static final KnownSettings WINDOW = KnownSettings.of(
            "under window", "size every zone offset grace corrections fill while until by for gap silent");
    public static final KnownSettings CYCLES = KnownSettings.of("under cycles", "field drift threshold periods");
    public static final KnownSettings COUNTER = KnownSettings.of("for a counter", "max_rate restarts spread tolerance");
    public static final KnownSettings OUTPUT =
            KnownSettings.of("under output", "topic format filter fields rename types time_format zone");

    public static final KnownSettings ARCHIVE = KnownSettings.of("under archive", "retention");

    public static final List<KnownSettings> ALL = List.of(
            TOP, KAFKA, REGISTRY, HTTP, PIPELINE, INPUT, KEY_FIELD, PIVOT, UNPIVOT, LOOKUP, CONDITION, SENSORS, MERGE,
            HOLD, WINDOW, CYCLES, COUNTER, OUTPUT, ARCHIVE);

    private Sections() {}
}
