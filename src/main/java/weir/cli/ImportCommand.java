package weir.cli;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import weir.config.yaml.Document;
import weir.importer.azure.AzureStage;
import weir.importer.octomesh.OctoMeshNode;
import weir.importer.octomesh.Payload;
import weir.value.SeriesKey;
import weir.value.UserError;

@Command(
        name = "import",
        description = "Translates another system's settings.",
        subcommands = {ImportCommand.Azure.class, ImportCommand.OctoMesh.class})
final class ImportCommand {
    @Command(name = "azure", description = "Prints the config for an aggregate stage of Azure IoT Data Processor.")
    static final class Azure extends Subcommand {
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
        int run() {
            if (key.size() > SeriesKey.MAX_FIELDS) {
                throw new UserError("--key: a key has at most " + SeriesKey.MAX_FIELDS + " fields");
            }
            return print(AzureStage.convert(
                    stage.toString(),
                    Document.textOf(stage),
                    time == null ? null : field("--time", time),
                    key.stream().map(text -> field("--key", text)).distinct().toList()));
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
    static final class OctoMesh extends Subcommand {
        @Parameters(paramLabel = "NODE.yaml", description = "The node, or a pipeline that has it.")
        private Path node;

        @Option(names = "--payload", paramLabel = "FILE", description = "The JSON that the node's paths look into.")
        private @Nullable Path payload;

        @Override
        int run() {
            Payload data = payload == null ? Payload.NONE : Payload.parse(payload.toString(), Document.textOf(payload));
            return print(OctoMeshNode.convert(node.toString(), Document.textOf(node), data));
        }
    }
}
