package weir.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import weir.config.ConfigFile;
import weir.config.Purpose;
import weir.config.ServiceSettings;
import weir.config.yaml.Document;
import weir.kafka.admin.ConnectionCheck;
import weir.kafka.admin.PropertyCheck;
import weir.registry.RegistryClient;
import weir.registry.RegistryUnavailable;
import weir.registry.SchemaCheck;
import weir.schema.AvroEncoder;
import weir.schema.RowSchema;
import weir.value.UserError;

@Command(name = "check", description = "Reports every problem in a config at once.")
final class CheckCommand extends Subcommand {
    @Parameters(paramLabel = "CONFIG", description = "The YAML file to check.")
    private Path config;

    @Option(names = "--connect", description = "Also try the cluster, the topics, the rights and the registry.")
    private boolean connect;

    @Override
    int run() {
        ConfigFile.Checked checked = ConfigFile.check(config, System.getenv());
        Logging.forCommand();
        List<String> problems = new ArrayList<>();
        if (checked.canServe()) {
            for (PropertyCheck.Finding finding :
                    PropertyCheck.of(checked.settings().kafka())) {
                String line = placeOf(finding.property()) + ": kafka." + finding.property() + ": " + finding.text();
                if (finding.certain()) {
                    problems.add(line);
                } else {
                    err().println("note: " + line);
                }
            }
        }
        schemaCheck(checked.settings(), problems).checkFiles();
        for (RowSchema schema : outputsInAvro(checked.settings())) {
            schema.notes(true)
                    .forEach(note -> err().println("note: " + schema.pipeline().name() + ": " + note));
        }
        if (connect) {
            ServiceSettings settings = ConfigFile.load(config, System.getenv(), Purpose.SERVE);
            tryRegistry(settings, problems);
            tryCluster(settings, problems);
        }
        if (!problems.isEmpty()) {
            throw new UserError(String.join("\n", problems));
        }
        List<String> names = checked.settings().pipelineNames();
        err().println(config + ": no problems in " + (names.size() == 1 ? "the pipeline " : "the pipelines ")
                + String.join(", ", names) + (connect ? ", nor with the cluster" : "")
                + (connect && checked.settings().registry() != null ? " or the registry" : ""));
        if (!checked.canServe()) {
            err().println(
                            "It names no topics, so it suits weir run; weir serve would need input.topic and output.topic.");
        }
        return Exit.DONE;
    }

    private static List<RowSchema> outputsInAvro(ServiceSettings settings) {
        return settings.pipelines().stream()
                .filter(pipeline -> pipeline.output().sendsAvro())
                .map(pipeline -> new RowSchema(settings, pipeline))
                .toList();
    }

    private SchemaCheck schemaCheck(ServiceSettings settings, List<String> problems) {
        return new SchemaCheck(settings.pipelines(), problems::add, note -> err().println("note: " + note));
    }

    private void tryRegistry(ServiceSettings settings, List<String> problems) {
        if (settings.registry() == null) {
            return;
        }
        try {
            RegistryClient registry = new RegistryClient(settings.registry());
            schemaCheck(settings, problems).checkRegistry(registry);
            outputsInAvro(settings).forEach(schema -> problems.addAll(AvroEncoder.refusals(schema, registry)));
        } catch (RegistryUnavailable | UserError e) {
            problems.add(String.valueOf(e.getMessage()));
        }
    }

    private void tryCluster(ServiceSettings settings, List<String> problems) {
        try {
            ConnectionCheck.Report report = ConnectionCheck.of(settings);
            problems.addAll(report.problems());
            if (!report.untried().isEmpty()) {
                err().println("note: weir may create these topics; its other rights on them show once they exist: "
                        + String.join(", ", report.untried()));
            }
        } catch (UserError e) {
            problems.add(String.valueOf(e.getMessage()));
        }
    }

    /** The variable that sets it, or the first line that has its name or, in nested maps, the end of its name. */
    private String placeOf(String property) {
        String escaped = property.replace("_", "__").replace("-", "___");
        String variable = "KAFKA_" + escaped.replace('.', '_').toUpperCase(Locale.ROOT);
        if (!System.getenv().getOrDefault(variable, "").isEmpty()) {
            return "the variable " + variable;
        }
        List<String> lines = Document.textOf(config).lines().toList();
        for (String name = property; !name.isEmpty(); name = name.replaceFirst("^[^.]*\\.?", "")) {
            Pattern written = Pattern.compile("^[^#]*(?<![\\w.-])" + Pattern.quote(name) + "[\"']?\\s*:");
            for (int at = 0; at < lines.size(); at++) {
                if (written.matcher(lines.get(at)).find()) {
                    return config + ":" + (at + 1);
                }
            }
        }
        return config.toString();
    }
}
