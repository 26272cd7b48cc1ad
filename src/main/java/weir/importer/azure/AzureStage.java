package weir.importer.azure;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weir.config.yaml.Document;
import weir.config.yaml.KnownSettings;
import weir.config.yaml.Section;
import weir.config.yaml.Setting;
import weir.importer.Generated;
import weir.importer.Naming;
import weir.importer.Yaml;
import weir.time.CalendarDuration;
import weir.value.Path;
import weir.value.UserError;
import weir.value.Wording;

/** Turns an aggregate stage of Azure IoT Data Processor into a config. */
public final class AzureStage {
    private static final String TYPE = "processor/aggregate@v1";
    private static final KnownSettings STAGE =
            KnownSettings.of("in a stage", "displayName description window properties type next viewOptions");
    private static final KnownSettings WINDOW = KnownSettings.of("under window", "type size");

    private final Yaml yaml = new Yaml();
    private final Map<Path, Property> properties = new LinkedHashMap<>();
    private final List<Property> overwritten = new ArrayList<>();

    private AzureStage() {}

    /**
     * @param time null for Kafka's timestamp
     * @throws UserError with every problem and its line
     */
    public static Generated convert(String file, String text, @Nullable Path time, List<Path> key) {
        Document document = Document.withoutVariables(file, text, STAGE, WINDOW, Property.NAMES);
        return new AzureStage().convert(document, time, key);
    }

    private Generated convert(Document document, @Nullable Path time, List<Path> key) {
        Section stage = document.root().section(STAGE);
        stage.get("type").as(type -> expect(TYPE, type));
        Setting windowSetting = stage.require("window", "it gives the type and the size");
        CalendarDuration size = CalendarDuration.ZERO;
        if (windowSetting.isWritten()) {
            Section window = windowSetting.section(WINDOW);
            window.get("type").as(type -> expect("tumbling", type));
            size = window.require("size", "it is a duration such as 10s").or(size, AzureSyntax::windowSize);
        }
        readProperties(stage.require("properties", "it lists what to compute"));
        String title = Objects.requireNonNullElse(stage.get("displayName").property(), "");
        String description = Objects.requireNonNullElse(stage.get("description").property(), "");
        document.finish();

        String name = Naming.ofPipeline(title, "aggregate");
        yaml.comment("From an aggregate stage of Azure IoT Data Processor. " + description);
        yaml.pipeline(name);
        writeInput(time, key);
        yaml.section("window");
        yaml.setting("size", size.toString());
        writeAggregates();
        yaml.section("output");
        yaml.setting("topic", Yaml.scalar(name + "-" + size));
        return yaml.finish();
    }

    private static String expect(String wanted, String written) {
        if (!written.equalsIgnoreCase(wanted)) {
            throw new UserError("only " + Wording.quote(wanted) + " can be imported, not " + Wording.quote(written));
        }
        return written;
    }

    private void readProperties(Setting list) {
        for (Setting item : list.someItems("it needs at least one property")) {
            Property property = Property.read(item);
            Property earlier = property == null ? null : properties.put(property.output(), property);
            if (earlier != null) {
                overwritten.add(earlier);
            }
        }
        for (Property property : properties.values()) {
            for (Path above : property.output().prefixes().skip(1).toList()) {
                Property outer = properties.get(above);
                if (outer != null) {
                    String result = "the result of line " + outer.at().line() + ", ." + above;
                    property.at().problem("it lies within " + result + "; give each result its own place");
                }
            }
        }
    }

    private void writeInput(@Nullable Path time, List<Path> key) {
        yaml.section("input");
        yaml.note("A stage names no topics. Set input.topic and output.topic for weir serve; weir run needs neither.");
        yaml.setting("topic", "telemetry");
        if (key.isEmpty()) {
            yaml.note("A stage names no key, so all messages are one series. Azure keeps its partitions apart: for"
                    + " that, or for a row for each device, give --key, as in --key .systemProperties.partitionKey");
        }
        List<String> outputs = properties.keySet().stream()
                .filter(output -> output.depth() > 0)
                .map(output -> output.name(0))
                .toList();
        yaml.setting("key", new Naming(outputs).key(key));
        if (time == null) {
            yaml.note("A stage names no time, so this is Kafka's timestamp, which a file has only with --envelope. For"
                    + " the message's own, give --time, as in --time .systemProperties.timestamp");
        }
        yaml.setting("time", Yaml.path(time == null ? Path.of(Path.TIMESTAMP) : time));
    }

    private void writeAggregates() {
        yaml.section("aggregates");
        for (Property lost : overwritten) {
            yaml.note(lost.call() + " of line " + lost.at().line()
                    + " is left out, because a later property has the same outputPath.");
        }
        for (Property property : properties.values()) {
            if (property.goesByField()) {
                yaml.note("Line " + property.at().line() + " takes a whole message. " + property.call()
                        + " does so field by field, and leaves out the key.");
            }
            yaml.setting(property.name(), Yaml.scalar(property.call()));
        }
    }
}
