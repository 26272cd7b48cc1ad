package weir.cli;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import weir.config.yaml.Document;
import weir.file.print.Notes;
import weir.importer.Generated;
import weir.importer.azure.AzureStage;
import weir.importer.octomesh.OctoMeshNode;
import weir.importer.octomesh.Payload;
import weir.value.SeriesKey;
import weir.value.UserError;

@Command(
        name = "import",
        description = "Translates another system's settings.",
        subcommands = {ImportCommand.Azure.class, ImportCommand.OctoMesh.class})
@SuppressWarnings("NullAway.Init")
final class ImportCommand {
    /** The YAML goes to standard output, and what to check about it to standard error. */
    static int print(CommandSpec command, Generated generated) {
        PrintWriter out = command.commandLine().getOut();
        out.print(generated.yaml());
        out.flush();
        Notes notes = new Notes(command.commandLine().getErr(), false);
        generated.notes().forEach(notes::say);
        // The writer lies on System.out, which keeps its failures to itself.
        if (out.checkError() || System.out.checkError()) {
            notes.say("standard output could not be written");
            return Exit.FAILED;
        }
        return Exit.DONE;
    }

    @Command(name = "azure", description = "Prints the config for an aggregate stage of Azure IoT Data Processor.")
    static final class Azure implements Callable<Integer> {
        @Spec
        private CommandSpec command;

        @Parameters(paramLabel = "STAGE.json", description = "The stage's JSON configuration.")
        private Path stage;

        @Option(names = "--time", paramLabel = "PATH", description = "Each message's time. Default: Kafka's timestamp.")
        private @Nullable String time;

        @Option(
                names = "--key",
                paramLabel = "PATH",
                description = "What tells series apart; repeat it for more fields.")
        private List<String> key = List.of();

        @Override
        public Integer call() {
            if (key.size() > SeriesKey.MAX_FIELDS) {
                throw new UserError("--key: a key has at most " + SeriesKey.MAX_FIELDS + " fields");
            }
            return print(
                    command,
                    AzureStage.convert(
                            stage.toString(),
                            Document.textOf(stage),
                            time == null ? null : field("--time", time),
                            key.stream()
                                    .map(text -> field("--key", text))
                                    .distinct()
                                    .toList()));
        }

        private static weir.value.Path field(String option, String text) {
            try {
                return weir.value.Path.parse(text);
            } catch (UserError e) {
                throw new UserError(option + ": " + e.getMessage());
            }
        }
    }

    @Command(name = "octomesh", description = "Prints the query for an AggregateStreamData@1 node of OctoMesh.")
    static final class OctoMesh implements Callable<Integer> {
        @Spec
        private CommandSpec command;

        @Parameters(paramLabel = "NODE.yaml", description = "The node, or a pipeline that has it.")
        private Path node;

        @Option(names = "--payload", paramLabel = "FILE", description = "The JSON that the node's paths look into.")
        private @Nullable Path payload;

        @Override
        public Integer call() {
            Payload data = payload == null ? Payload.NONE : Payload.parse(payload.toString(), Document.textOf(payload));
            return print(command, OctoMeshNode.convert(node.toString(), Document.textOf(node), data));
        }
    }
}
