package weir.cli;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import weir.config.ConfigFile;
import weir.pipeline.PipelineSettings;

@Command(name = "check", description = "Reports every problem in a config at once.")
@SuppressWarnings("NullAway.Init")
final class CheckCommand implements Callable<Integer> {
    @Spec
    private CommandSpec command;

    @Parameters(paramLabel = "CONFIG", description = "The YAML file to check.")
    private Path config;

    @Override
    public Integer call() {
        ConfigFile.Checked checked = ConfigFile.check(config, System.getenv());
        List<String> names = checked.settings().pipelines().stream()
                .map(PipelineSettings::name)
                .toList();
        PrintWriter err = command.commandLine().getErr();
        err.println(config + ": no problems in " + (names.size() == 1 ? "the pipeline " : "the pipelines ")
                + String.join(", ", names));
        if (!checked.canServe()) {
            err.println(
                    "It names no topics, so it suits weir run; weir serve would need input.topic and output.topic.");
        }
        return Exit.DONE;
    }
}
