package weir.registry;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import weir.format.FieldTree;
import weir.format.ParsedSchema;
import weir.format.decode.Schemas;
import weir.message.FormatSettings;
import weir.message.InputFormat;
import weir.plan.MissingFields;
import weir.plan.MissingFields.Missing;
import weir.plan.PipelineSettings;
import weir.registry.RegistryClient.Version;
import weir.value.Path;
import weir.value.UserError;

/** Holds the paths that a config names against the schemas of its input. It changes nothing in the registry. */
public final class SchemaCheck {
    /** How many of a subject's earlier versions may explain a path that its latest lacks. */
    private static final int EARLIER_VERSIONS = 20;

    private final List<PipelineSettings> pipelines;
    private final Consumer<String> problems;
    private final Consumer<String> notes;

    public SchemaCheck(List<PipelineSettings> pipelines, Consumer<String> problems, Consumer<String> notes) {
        this.pipelines = pipelines;
        this.problems = problems;
        this.notes = notes;
    }

    /** Against the files of {@code input.schema}. */
    public void checkFiles() {
        for (PipelineSettings pipeline : pipelines) {
            FormatSettings format = pipeline.input().format();
            if (format != null && format.schema() != null) {
                ParsedSchema schema = Schemas.load(format.type(), format.schema(), format.message());
                for (Missing field : new MissingFields(pipeline, pipelines).inValues(schema.fields())) {
                    problems.accept(pipeline.name() + ": " + format.schema() + " has no field " + field.path()
                            + field.suggestion());
                }
            }
        }
    }

    /**
     * Against the latest schemas of each input topic.
     *
     * @throws RegistryUnavailable if the registry does not answer, or refuses the login
     */
    public void checkRegistry(RegistryClient registry) {
        registry.ping();
        for (PipelineSettings pipeline : pipelines) {
            MissingFields fields = new MissingFields(pipeline, pipelines);
            FormatSettings format = pipeline.input().format();
            boolean mayBeFramed = format == null || (format.type().isBinary() && format.schema() == null);
            for (String topic : pipeline.input().topics()) {
                if (mayBeFramed) {
                    check(registry, pipeline, topic + "-value", fields::inValues);
                }
                if (fields.readsKeyFields()) {
                    check(registry, pipeline, topic + "-key", fields::inKeys);
                }
            }
        }
    }

    private void check(
            RegistryClient registry,
            PipelineSettings pipeline,
            String subject,
            Function<List<FieldTree>, List<Missing>> missing) {
        InputFormat format = pipeline.input().formatType();
        boolean ofValues = subject.endsWith("-value");
        String schema = pipeline.name() + ": the latest schema of " + subject;
        try {
            Version latest = registry.latest(subject);
            if (latest == null) {
                if (ofValues && format.isBinary()) {
                    notes.accept(pipeline.name() + ": the registry has no subject " + subject
                            + ", so the paths were not checked");
                }
                return;
            }
            InputFormat written = latest.schema().format();
            if (ofValues && written != format) {
                problems.accept(schema + " is for " + written.title() + "; set input.format: " + written.label());
                return;
            }
            List<Missing> lacking = missing.apply(Schemas.parse(latest.schema()).fields());
            List<FieldTree> earlier = lacking.isEmpty() ? List.of() : fieldsOfVersions(registry, subject);
            List<Path> never =
                    missing.apply(earlier).stream().map(Missing::path).toList();
            for (Missing field : lacking) {
                if (earlier.isEmpty() || never.contains(field.path())) {
                    problems.accept(schema + " has no field " + field.path() + field.suggestion());
                } else {
                    notes.accept(schema + " has no field " + field.path() + ", which only older writers send");
                }
            }
        } catch (UserError e) {
            problems.accept(schema + " cannot be used: " + e.getMessage());
        }
    }

    private static List<FieldTree> fieldsOfVersions(RegistryClient registry, String subject) {
        List<Integer> versions = registry.versions(subject);
        return versions.stream()
                .skip(Math.max(0, versions.size() - EARLIER_VERSIONS))
                .flatMap(number -> Stream.ofNullable(registry.version(subject, number)))
                .flatMap(version -> Schemas.parse(version.schema()).fields().stream())
                .toList();
    }
}
