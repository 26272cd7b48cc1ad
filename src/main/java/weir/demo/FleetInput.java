package weir.demo;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import weir.config.ConfigFile;
import weir.config.Purpose;
import weir.config.ServiceSettings;
import weir.file.print.Notes;
import weir.kafka.admin.TopicWriter;
import weir.kafka.runtime.Service;
import weir.message.Message;
import weir.row.Row;
import weir.value.Fields;

/** Plays the simulated fleet, in real time. */
public final class FleetInput implements DemoInput, SimulatedFleet.FleetListener {
    private static final String CONFIG = "fleet.yaml";
    private static final String MAIN_PIPELINE = "climate";
    private static final String MAIN_TOPIC = "climate-10s";

    /** Seconds of readings from before the start, so that slow sensors have values and counters have a past. */
    private static final int HISTORY = 900;

    private final Notes notes;
    private Path config = Path.of(CONFIG);
    private @Nullable TopicWriter writer;
    private long start;
    private long next;

    public FleetInput(Notes notes) {
        this.notes = notes;
    }

    @Override
    public ServiceSettings load(Path folder) throws IOException {
        for (String name : List.of(CONFIG, "sensors.yaml")) {
            Files.write(folder.resolve(name), IOUtils.resourceToByteArray("/weir/demo/" + name));
        }
        config = folder.resolve(CONFIG);
        return ConfigFile.load(config, Map.of(), Purpose.SERVE);
    }

    @Override
    public ServiceSettings prepare(ServiceSettings settings) {
        TopicWriter topics = new TopicWriter(settings, 2);
        writer = topics;
        settings.pipelines().forEach(pipeline -> pipeline.input().topics().forEach(topics::create));
        return settings;
    }

    @Override
    public void begin(Service service) {
        start = Instant.now().getEpochSecond();
        next = start - HISTORY;
        notes.say("The config is " + config + "; copy it before the demo ends.");
        notes.say(
                "Three rooms send temperature each second, humidity every 5 and pressure every 30. Each row is ten seconds of one room.");
        notes.say("Rows with \"open\" are episodes: the trips of a truck, alarms, and the silence of the attic.");
    }

    @Override
    public boolean advance(OutputPrinter printer) {
        SimulatedFleet fleet = new SimulatedFleet(start, this);
        for (long now = Instant.now().getEpochSecond(); next <= now; next++) {
            fleet.play(next);
        }
        Objects.requireNonNull(writer).flush();
        return printer.corrections() > 0;
    }

    /** Of the history, shows only the windows that the late reading may hit, and the episodes that may still go on. */
    @Override
    public boolean shows(String topic, Fields identity) {
        if (!identity.has(Row.WINDOW_END)) {
            long began = Instant.parse(identity.get(Row.WINDOW_START).text()).getEpochSecond();
            return began >= start - (topic.equals("silences") ? SimulatedFleet.ATTIC_SILENT : 60);
        }
        long end = Instant.parse(identity.get(Row.WINDOW_END).text()).getEpochSecond();
        return end > start + (topic.equals(MAIN_TOPIC) ? -SimulatedFleet.LATENESS : 15);
    }

    /** Three pipelines read the rooms' topic, and each writes a letter for a bad message. */
    @Override
    public boolean showsLettersOf(String pipeline) {
        return pipeline.equals(MAIN_PIPELINE);
    }

    @Override
    public void conclude(OutputPrinter printer) {
        notes.say("Rows of a filling line, two meters and two fuel tanks will join these.");
    }

    @Override
    public void message(String topic, String key, String value) {
        byte[] keyBytes = key.getBytes(StandardCharsets.UTF_8);
        byte[] valueBytes = value.getBytes(StandardCharsets.UTF_8);
        Objects.requireNonNull(writer)
                .send(topic, new Message(topic, 0, 0, 0, -1, keyBytes, Fields.EMPTY, valueBytes, null));
    }

    @Override
    public void mishap(String story) {
        notes.say("> " + story);
    }

    @Override
    public void end() {
        if (writer != null) {
            writer.close();
        }
    }
}
