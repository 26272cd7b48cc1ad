package weir.config;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weir.config.yaml.Document;
import weir.config.yaml.Located;
import weir.config.yaml.Section;
import weir.config.yaml.Setting;
import weir.message.InputSettings;
import weir.message.InputSettings.KeyField;
import weir.sensor.LiveCatalog;
import weir.sensor.SensorSettings;
import weir.sensor.SensorSettings.Sources;
import weir.value.Path;
import weir.value.UserError;
import weir.value.Wording;

/** Reads a pipeline's {@code sensors}. */
final class SensorsReader {
    private SensorsReader() {}

    /** @param read gets the place of the value */
    static @Nullable SensorSettings read(
            Setting setting, InputSettings input, boolean knowsKey, List<Located<Path>> read) {
        if (!setting.isWritten()) {
            return null;
        }
        Section sensors = setting.section(Sections.SENSORS);
        Sources sources = sources(sensors);
        int device = knowsKey ? keyField(sensors.get("device"), "device_id", input) : -1;
        int name = knowsKey ? keyField(sensors.get("name"), "sensor_name", input) : -1;
        if (device >= 0 && device == name) {
            sensors.get("name").problem("the device and the name of its input must be two fields of the key");
        }
        Setting place = sensors.get("value");
        Path value = place.or(Path.of("value"), Path::parse);
        if (value.readsEnvelope()
                || input.wholeKeyPaths().stream().anyMatch(value::overlaps)
                || input.timePaths().stream().anyMatch(value::overlaps)) {
            place.problem(Wording.quote(value.toString())
                    + " must be a field of the message, and neither its key nor its time");
        }
        read.add(new Located<>(value, place));
        return new SensorSettings(sources, device, name, value);
    }

    private static Sources sources(Section sensors) {
        Setting catalog = sensors.require("catalog", "it names a CSV, JSON or YAML file, or {topic: NAME}");
        String topic = catalog.isMap()
                ? catalog.section(Sections.CATALOG)
                        .require("topic", "it names the compacted topic that holds the catalog", Topics::legal)
                : null;
        return new Sources(
                catalog.isMap() ? null : catalog.file(),
                topic,
                sensors.get("objects").file(),
                sensors.get("descriptions").file());
    }

    /** By its name in the key, or by its path. Negative if there is none. */
    private static int keyField(Setting setting, String fallback, InputSettings input) {
        String given = setting.or(fallback, text -> text);
        int at = input.keyNames().indexOf(given);
        Path path = at >= 0 || setting.isFaulty() ? null : setting.attempt(() -> Path.parse(given));
        if (path != null) {
            at = input.key().stream().map(KeyField::path).toList().indexOf(path);
        }
        if (path != null && at < 0) {
            setting.problem(Wording.quote(given) + (setting.isWritten() ? "" : ", the default,")
                    + " must be a field of input.key, which has " + input.keyNames());
        }
        return at;
    }

    /** As {@link Document#finish}, with the problems of the catalogs' files after the config's own. */
    static void finishWithFiles(Document document, List<Draft> drafts) {
        List<Runnable> checks = new ArrayList<>(List.of(document::finish));
        drafts.stream()
                .map(draft -> draft.settings().sensors())
                .filter(Objects::nonNull)
                .map(SensorSettings::sources)
                .distinct()
                .forEach(sources -> checks.add(() -> LiveCatalog.open(sources)));
        Set<String> problems = new LinkedHashSet<>();
        for (Runnable check : checks) {
            try {
                check.run();
            } catch (UserError e) {
                problems.add(String.valueOf(e.getMessage()));
            }
        }
        if (!problems.isEmpty()) {
            throw new UserError(String.join("\n", problems));
        }
    }
}
