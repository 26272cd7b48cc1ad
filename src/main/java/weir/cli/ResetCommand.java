package weir.cli;

import java.io.Console;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import weir.config.ConfigFile;
import weir.config.Purpose;
import weir.config.ServiceSettings;
import weir.kafka.Failed;
import weir.kafka.admin.Reset;
import weir.value.UserError;
import weir.value.Wording;

@Command(name = "reset", description = "Deletes a stopped pipeline's state and offsets, after saying what will go.")
final class ResetCommand extends Subcommand {
    @Parameters(paramLabel = "CONFIG", description = "The service's config.")
    private Path config;

    @Option(
            names = "--pipeline",
            paramLabel = "NAME",
            required = true,
            description = "It need not be in the config any more. Its roll-ups are reset with it.")
    private String pipeline;

    @Option(names = "--yes", description = "Do not ask.")
    private boolean yes;

    @Override
    int run() {
        ServiceSettings settings = ConfigFile.load(config, System.getenv(), Purpose.SERVE);
        Logging.forCommand();
        try (Reset reset = new Reset(settings)) {
            List<Reset.Holding> plan = reset.plan(pipeline);
            if (plan.isEmpty()) {
                List<String> names = settings.pipelineNames();
                err().println("Nothing is stored for the pipeline " + Wording.quote(pipeline) + " of "
                        + settings.applicationId()
                        + (names.contains(pipeline) ? "" : Wording.suggestion(pipeline, names)));
                return Exit.DONE;
            }
            plan.forEach(holding -> describe(holding, reset.settingsTopic()));
            describeWhatFollows(settings, plan);
            confirm();
            reset.carryOut(plan);
            err().println("The reset is done.");
            return Exit.DONE;
        } catch (Failed e) {
            err().println(e.getMessage());
            return Exit.FAILED;
        }
    }

    private void describe(Reset.Holding holding, String settingsTopic) {
        String heading = holding.pipeline().equals(pipeline)
                ? "This deletes all windows, counters and archived rows of the pipeline " + pipeline + ":"
                : "And those of its roll-up " + holding.pipeline() + ", which was built from the old rows:";
        err().println(heading);
        if (holding.group() != null) {
            err().println("  the offsets of the group " + holding.group());
        }
        holding.topics().forEach(topic -> err().println("  the topic " + topic));
        if (!holding.entries().isEmpty()) {
            err().println("  its entries in the topic " + settingsTopic);
        }
        holding.files().forEach(file -> err().println("  the local state in " + file));
    }

    private void describeWhatFollows(ServiceSettings settings, List<Reset.Holding> plan) {
        List<String> names = plan.stream().map(Reset.Holding::pipeline).toList();
        err().println("These stay:\n  the input and output topics, with every row that was sent");
        err().println("  the dead letters in " + settings.deadLetters());
        if (settings.pipelines().stream().anyMatch(one -> names.contains(one.name()))) {
            err().println("""
                    At the next start, all that the input still holds is read again, and other machines drop their local state.
                    What retention has removed is missing from the new rows, also from one that replaces a whole row.
                    Revisions start again at 0: readers must take the last row for a key, not the highest revision.""");
        }
    }

    private void confirm() {
        if (yes) {
            return;
        }
        Console terminal = System.console();
        if (terminal == null) {
            throw new UserError("Nothing was deleted. To go ahead without a terminal, add --yes.");
        }
        err().flush();
        String answer = terminal.readLine("Delete? [y/N] ");
        if (answer == null || !answer.strip().matches("(?i)y|yes")) {
            throw new UserError("Nothing was deleted.");
        }
    }
}
