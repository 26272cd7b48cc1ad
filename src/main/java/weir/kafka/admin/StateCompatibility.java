package weir.kafka.admin;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.config.ServiceSettings;
import weir.expression.Derived;
import weir.kafka.TopicNames;
import weir.merge.Holds;
import weir.message.InputSettings;
import weir.message.LookedUpKey;
import weir.message.TimeSettings;
import weir.plan.PipelineSettings;
import weir.time.CalendarDuration;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Path;
import weir.value.UserError;
import weir.value.Value;
import weir.window.EpisodeSettings;
import weir.window.WindowSettings;

/**
 * The settings that give stored state its meaning, kept for each pipeline in a compacted topic and compared at start.
 * Windows of one size read as windows of another would give figures that look right and are not.
 */
public record StateCompatibility(ServiceSettings service, Cluster cluster) {
    /** Among the stored settings of a pipeline whose state is partly deleted. */
    static final String RESETTING = "resetting";

    private static final String BELOW = "input.pipeline";

    String topic() {
        return new TopicNames(service.applicationId(), "").settings();
    }

    public static Fields of(PipelineSettings pipeline) {
        Map<String, @Nullable Object> settings = new LinkedHashMap<>();
        InputSettings input = pipeline.input();
        settings.put(BELOW, input.pipeline());
        settings.put("sensors", pipeline.sensors() == null ? null : "set");
        List<String> key = input.key().stream()
                .map(field -> field.path() + (field.pattern() == null ? "" : " matching " + field.pattern()))
                .toList();
        settings.put("input.key", key);
        LookedUpKey lookedUp = pipeline.lookedUpKey();
        settings.put("lookup", lookedUp == null ? null : lookedUp.pathsIn(input) + " by " + lookedUp.subject());
        TimeSettings time = input.time();
        if (time != null) {
            settings.put("input.time", time.paths());
            settings.put("input.zone", time.zone().normalized());
            settings.put("input.interval", time.interval());
            settings.put("input.end", time.end());
            settings.put("input.time_marks", time.marksEnd() ? "end" : null);
        }
        WindowSettings window = pipeline.window();
        EpisodeSettings episodes = pipeline.episodes();
        if (episodes != null) {
            putEpisodes(pipeline, episodes, settings);
        } else if (window != null) {
            settings.put("window.size", window.size());
            settings.put("window.every", window.every());
            settings.put("window.zone", window.zone().normalized());
            settings.put("window.offset", window.offset());
        }
        if (pipeline.cycles() != null) {
            settings.put("cycles.field", pipeline.cycles().field());
            settings.put("cycles.periods", new TreeMap<>(pipeline.cycles().periods()));
        }
        Fields.Builder fields = new Fields.Builder();
        settings.forEach((name, value) -> {
            if (value != null) {
                fields.put(name, new Value.Text(value.toString()));
            }
        });
        return fields.build();
    }

    /** All that decides where episodes start and end, since stored ones go on from the state in which those settings left them. */
    private static void putEpisodes(
            PipelineSettings pipeline, EpisodeSettings episodes, Map<String, @Nullable Object> settings) {
        settings.put("window.silent", episodes.silent());
        if (episodes.silent() != null) {
            return;
        }
        settings.put("window.while", Objects.requireNonNullElse(episodes.condition(), true));
        settings.put("window.until", episodes.until());
        settings.put("window.by", episodes.by().isEmpty() ? null : episodes.by());
        settings.put("window.for", episodes.delay());
        settings.put("window.gap", episodes.gap());
        boolean local = episodes.readsTime();
        Set<Path> read = new LinkedHashSet<>(episodes.inputs());
        for (int at = pipeline.derive().size() - 1; at >= 0; at--) {
            Derived entry = pipeline.derive().get(at);
            if (read.stream().anyMatch(entry.output()::overlaps)) {
                settings.put("derive." + entry.output(), entry.expression());
                read.addAll(entry.expression().inputs());
                local |= entry.expression().readsTime();
            }
        }
        settings.put(
                "window.zone",
                local ? Objects.requireNonNull(pipeline.window()).zone().normalized() : null);
        if (!pipeline.input().hasSpans()) {
            Holds holds = pipeline.holds();
            settings.put("hold", CalendarDuration.of(holds.ofKey(episodes.inputs())));
            for (Path field : read) {
                Holds.Hold hold = holds.at(field);
                String length = hold.length() == Times.NEVER
                        ? "for ever"
                        : CalendarDuration.of(hold.length()).toString();
                settings.put("the hold of " + field, length + (hold.onChange() ? " on change" : ""));
            }
        }
    }

    /** The pipeline that one with these stored settings rolls up, if any. */
    static @Nullable String below(Fields settings) {
        return settings.has(BELOW) ? settings.get(BELOW).text() : null;
    }

    /** All entries of the topic, in the order of their first writes. A pipeline's settings are under its name. */
    public Map<String, Fields> stored() {
        Map<String, Fields> stored = new LinkedHashMap<>();
        if (cluster.find(topic()).isPresent()) {
            try (CompactedTopic reader = new CompactedTopic(cluster.clients(), topic())) {
                reader.readToEnd((key, value) -> stored.compute(
                        new String(key, StandardCharsets.UTF_8),
                        (name, old) ->
                                value == null ? null : Decoder.versioned(value).fields()));
            }
        }
        return stored;
    }

    /**
     * Returns the pipelines that have no settings stored yet.
     *
     * @throws UserError if one has state that its settings would misread
     */
    public List<PipelineSettings> check() {
        Map<String, Fields> stored = stored();
        List<PipelineSettings> unknown = new ArrayList<>();
        List<String> refusals = new ArrayList<>();
        for (PipelineSettings pipeline : service.pipelines()) {
            Fields before = stored.get(pipeline.name());
            if (before != null && before.equals(of(pipeline))) {
                continue;
            }
            String routed = TopicNames.of(service, pipeline).routed();
            if (before != null && before.has(RESETTING)) {
                refusals.add("a reset of the pipeline " + pipeline.name()
                        + " was not finished. Run it again: weir reset CONFIG --pipeline " + pipeline.name());
            } else if (before == null || cluster.find(routed).isEmpty()) {
                unknown.add(pipeline);
            } else {
                refusals.add(refusal(pipeline.name(), before, of(pipeline)));
            }
        }
        if (!refusals.isEmpty()) {
            throw new UserError(String.join("\n", refusals));
        }
        return unknown;
    }

    private static String refusal(String pipeline, Fields before, Fields now) {
        Fields both = new Fields.Builder().putAll(before).putAll(now).build();
        List<String> changes = new ArrayList<>();
        both.forEach((name, value) -> {
            if (!before.get(name).equals(now.get(name))) {
                changes.add(name + " was " + shown(before.get(name)) + " and is now " + shown(now.get(name)));
            }
        });
        return "the pipeline " + pipeline + " has stored state that these settings would misread: "
                + String.join("; ", changes)
                + ".\nPut the settings back; or rename the pipeline, which then reads its topic from the start; or stop every instance"
                + " and delete its state with: weir reset CONFIG --pipeline " + pipeline;
    }

    private static String shown(Value setting) {
        return setting.isNull() ? "not set" : setting.text();
    }

    public void store(List<PipelineSettings> pipelines) {
        Map<String, @Nullable Fields> entries = new LinkedHashMap<>();
        pipelines.forEach(pipeline -> entries.put(pipeline.name(), of(pipeline)));
        write(entries);
    }

    /** In their order. Null deletes an entry. */
    void write(Map<String, @Nullable Fields> entries) {
        if (entries.isEmpty()) {
            return;
        }
        String topic = topic();
        cluster.ensure(List.of(TopicSpec.settings(topic)));
        try (Producer<byte[], byte[]> producer = cluster.clients().producer()) {
            entries.forEach((key, value) -> Cluster.await(producer.send(new ProducerRecord<>(
                    topic,
                    key.getBytes(StandardCharsets.UTF_8),
                    value == null ? null : Encoder.versioned().value(value).toBytes()))));
        }
    }
}
