package weir.config;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.config.yaml.Located;
import weir.config.yaml.Section;
import weir.config.yaml.Setting;
import weir.message.InputSettings;
import weir.message.InputSettings.KeyField;
import weir.reference.TableSource;
import weir.sensor.SensorSettings;
import weir.sensor.SensorSettings.Sources;
import weir.value.Path;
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
        TableSource catalog = TablesReader.source(sensors, "catalog", Sections.CATALOG);
        return new Sources(
                catalog.file(),
                catalog.topic(),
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
}
