package weir.sensor;

import static weir.testing.Messages.json;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import weir.message.Message;
import weir.message.Parsed;
import weir.message.Reading;
import weir.reference.LiveTable;
import weir.sensor.SensorSettings.Sources;
import weir.testing.Rows;
import weir.value.Fields;
import weir.value.SeriesKey;
import weir.value.Value;

/** Both halves of the stage around one catalog, for single readings. */
record Site(LiveCatalog catalog) {
    private static final SensorSettings SETTINGS =
            new SensorSettings(new Sources(null, null, null, null), 0, 1, weir.value.Path.of("value"));

    static Site of(Path catalog) {
        return of(new Sources(catalog, null, null, null));
    }

    static Site ofTopic() {
        return of(new Sources(null, "catalog", null, null));
    }

    static Site of(Sources sources) {
        LiveCatalog catalog = new LiveCatalog(sources);
        LiveTable.load(catalog.tables());
        return new Site(catalog);
    }

    LiveTable<?> table() {
        return catalog.tables().get(0);
    }

    static Path write(Path file, String text) {
        try {
            return Files.writeString(file, text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The value is JSON. */
    Parsed decode(String device, String name, String value, int times) {
        Message message = Message.ofLine(0, 0, null);
        SeriesKey key = SeriesKey.of(new Value.Text(device), new Value.Text(name));
        Fields fields = Fields.EMPTY.with("value", json(value));
        Parsed parsed = new Parsed();
        for (int at = 0; at < times; at++) {
            parsed.add(new Reading(key, 0, message.moment(0, at), null, fields, 0, message));
        }
        new SensorDecoder(SETTINGS, catalog, false).decode(parsed);
        return parsed;
    }

    /** Those columns of each sensor's row, joined by "; ", or else the reason for a rejection. */
    String read(String device, String name, String value, String columns) {
        Parsed parsed = decode(device, name, value, 1);
        if (!parsed.rejections().isEmpty()) {
            return parsed.rejections().get(0).reason().label();
        }
        return rows(parsed, columns);
    }

    String rows(Parsed parsed, String columns) {
        List<Fields> rows = new ArrayList<>();
        for (Reading reading : parsed.readings()) {
            rows.add(new SensorColumns(SETTINGS, catalog, false)
                    .addTo(reading.fields(), reading.key())
                    .with("sensor_id", SensorIds.of(reading.key())));
        }
        return rows.isEmpty() ? "filtered" : String.join("; ", Rows.table(rows, columns));
    }
}
