package weir.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.plan.PipelineSettings;
import weir.registry.RegistrySettings;
import weir.value.UserError;
import weir.value.Wording;

/**
 * A whole config, checked.
 *
 * @param kafka Kafka's own properties. They may hold secrets, so never show their values
 * @param pipelines in the config's order, in which a roll-up may come before the pipeline that it reads
 */
public record ServiceSettings(
        Map<String, String> kafka,
        HttpSettings http,
        String deadLetters,
        List<PipelineSettings> pipelines,
        @Nullable RegistrySettings registry) {
    static final String APPLICATION_ID = "application.id";
    static final String DEFAULT_APPLICATION_ID = "weir";

    public ServiceSettings {
        kafka = Map.copyOf(kafka);
        pipelines = List.copyOf(pipelines);
    }

    public ServiceSettings withPipelines(List<PipelineSettings> others) {
        return new ServiceSettings(kafka, http, deadLetters, others, registry);
    }

    public String applicationId() {
        return kafka.getOrDefault(APPLICATION_ID, DEFAULT_APPLICATION_ID);
    }

    public List<String> pipelineNames() {
        return pipelines.stream().map(PipelineSettings::name).toList();
    }

    /** @throws UserError if there is none of that name */
    public PipelineSettings pipeline(String name) {
        List<String> names = pipelineNames();
        if (!names.contains(name)) {
            throw new UserError("there is no pipeline " + Wording.quote(name) + Hints.nearestOrAll(name, names));
        }
        return pipelines.get(names.indexOf(name));
    }

    /** @param name null for the last in the config */
    public PipelineSettings pipelineOrLast(@Nullable String name) {
        return name == null ? pipelines.get(pipelines.size() - 1) : pipeline(name);
    }

    /** The pipeline and all that it rolls up, from the bottom up. */
    public List<PipelineSettings> chainTo(PipelineSettings top) {
        List<PipelineSettings> chain = new ArrayList<>();
        for (PipelineSettings next = top; next != null; next = below(next)) {
            chain.add(0, next);
        }
        return chain;
    }

    /** The pipeline that a roll-up reads; null for one that reads messages. */
    public @Nullable PipelineSettings below(PipelineSettings pipeline) {
        String name = pipeline.input().pipeline();
        return name == null ? null : pipeline(name);
    }

    @Override
    public String toString() {
        return "ServiceSettings[kafka=" + kafka.keySet() + ", http=" + http + ", deadLetters=" + deadLetters
                + ", pipelines=" + pipelineNames() + "]";
    }
}
