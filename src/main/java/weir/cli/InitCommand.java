package weir.cli;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import weir.file.InputFile;
import weir.importer.init.Init;
import weir.time.Times;
import weir.value.UserError;

@Command(name = "init", description = "Prints a working, commented config for a sample of messages.")
final class InitCommand extends Subcommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "FILE",
            description = "Any file that run reads, or the output of kcat -J. None, or -, is standard input.")
    private Path sample = Path.of("-");

    @Override
    int run() {
        InputFile file = InputFile.all(List.of(sample)).get(0);
        try (InputStream in =
                file.equals(InputFile.STANDARD_INPUT) ? System.in : new FileInputStream(sample.toFile())) {
            return print(Init.config(file.name(), in, Times.of(Instant.now())));
        } catch (IOException e) {
            throw new UserError(file.name() + ": the file cannot be read: " + e.getMessage());
        }
    }
}
