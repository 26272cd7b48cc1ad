package weir.config;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import weir.config.yaml.Document;
import weir.config.yaml.Section;
import weir.plan.PipelineSettings;
import weir.registry.RegistrySettings;
import weir.value.UserError;

/** Reads a config. A {@link UserError} from here lists every problem, one a line, as {@code file:line: cause}. */
public final class ConfigFile {
    /** @param canServe false if it was checked only for running over files */
    public record Checked(ServiceSettings settings, boolean canServe) {}

    private ConfigFile() {}

    public static ServiceSettings load(Path file, Map<String, String> environment, Purpose purpose) {
        return parse(file.toString(), Document.textOf(file), environment, purpose);
    }

    /** @param name what messages call the file */
    public static ServiceSettings parse(String name, String text, Map<String, String> environment, Purpose purpose) {
        return read(name, text, environment, purpose).settings();
    }

    /** Loads for {@link Purpose#CHECK}, and says whether the config was checked for the service too. */
    public static Checked check(Path file, Map<String, String> environment) {
        return read(file.toString(), Document.textOf(file), environment, Purpose.CHECK);
    }

    private static Checked read(String name, String text, Map<String, String> environment, Purpose purpose) {
        Document document = new Document(name, text, environment, Sections.ALL);
        Section top = document.root().section(Sections.TOP);
        Pipelines pipelines = new Pipelines(top.require("pipelines", "it lists what weir is to do"));
        boolean serves = purpose == Purpose.CHECK
                ? top.get("kafka").isWritten() || top.get("dead_letters").isWritten() || pipelines.nameTopics()
                : purpose == Purpose.SERVE;
        Map<String, String> kafka = KafkaReader.read(top.get("kafka").neededIf(serves), environment);
        HttpSettings http = HttpReader.read(top.get("http").neededIf(serves));
        RegistrySettings registry = RegistryReader.read(top.get("registry").neededIf(serves), purpose != Purpose.RUN);
        String prefix = kafka.get(ServiceSettings.APPLICATION_ID) + "-";
        String deadLetters = top.get("dead_letters").neededIf(serves).or(prefix + "dead-letters", Topics::legal);
        List<Draft> drafts = pipelines.read(serves);
        FormatReader.check(drafts, serves && !top.get("registry").isWritten(), purpose != Purpose.RUN);
        drafts.forEach(draft ->
                OutputReader.checkFormat(draft, serves && !top.get("registry").isWritten()));
        Topics.check(drafts, deadLetters, prefix, serves);
        if (purpose == Purpose.CHECK) {
            TablesReader.finishWithFiles(document, drafts);
        } else {
            document.finish();
        }
        List<PipelineSettings> settings = drafts.stream().map(Draft::settings).toList();
        return new Checked(new ServiceSettings(kafka, http, deadLetters, settings, registry), serves);
    }
}
