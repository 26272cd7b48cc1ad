package weir.cli;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import weir.config.ConfigFile;
import weir.config.Purpose;
import weir.config.ServiceSettings;
import weir.demo.Demo;
import weir.demo.FileInput;
import weir.demo.FleetInput;
import weir.demo.OutputPrinter;
import weir.file.InputFile;
import weir.value.UserError;

@Command(
        name = "demo",
        description =
                "Starts a broker and the service, feeds them a simulated fleet or your files, and prints the rows.")
final class DemoCommand extends Subcommand {
    @Parameters(
            index = "0",
            arity = "0..1",
            paramLabel = "CONFIG",
            description = "Yours. Its kafka and http are not used.")
    private @Nullable Path config;

    @Parameters(index = "1..*", paramLabel = "FILE", description = "What to play: any files that run reads.")
    private List<Path> files = List.of();

    @Option(
            names = "--pipeline",
            paramLabel = "NAME",
            description = "The pipeline to play the files to. Default: the last.")
    private @Nullable String pipeline;

    @Option(names = "--envelope", description = "The lines are output of kcat -J, with key, headers and timestamp.")
    private boolean envelope;

    @Option(names = "--once", description = "End after the files' rows, or after the fleet's first correction.")
    private boolean once;

    @Override
    int run() {
        requireBrokerLibraries();
        OutputPrinter printer = new OutputPrinter(System.out, notes);
        if (config == null && (pipeline != null || envelope)) {
            throw new UserError("--pipeline and --envelope are for your own files: weir demo CONFIG FILE...");
        }
        FileInput own = config == null ? null : fileInput(config);
        Demo demo = new Demo(own == null ? new FleetInput(notes) : own, printer, notes, once);
        Logging.forDemo();
        Signals.untilStopped(demo::run, demo::stop);
        return once && own != null && own.faults() + printer.deadLetters() > 0 ? Exit.REJECTED : Exit.DONE;
    }

    private FileInput fileInput(Path file) {
        ServiceSettings settings = ConfigFile.load(file, System.getenv(), Purpose.RUN);
        if (files.isEmpty()) {
            throw new UserError("name the files to play after the config, as in: weir demo " + file + " readings.csv");
        }
        return new FileInput(settings, settings.pipelineOrLast(pipeline), InputFile.all(files), envelope, notes);
    }
}
