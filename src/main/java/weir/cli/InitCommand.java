package weir.cli;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import weir.config.RegistryReader;
import weir.file.InputFile;
import weir.importer.init.Init;
import weir.importer.init.Payloads;
import weir.message.FormatSettings;
import weir.message.InputFormat;
import weir.registry.RegistrySettings;
import weir.time.Times;
import weir.value.UserError;

@Command(name = "init", description = "Prints a working, commented config for a sample of messages.")
final class InitCommand extends Subcommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "FILE",
            description = "Any file that run reads, or the output of kcat -J. None, or -, is standard input.")
    private Path sample = Path.of("-");

    @Option(
            names = "--registry",
            paramLabel = "URL",
            description =
                    "The schema registry, for framed messages. A login comes from REGISTRY_LOGIN or REGISTRY_TOKEN.")
    private @Nullable String registry;

    @Option(names = "--schema", paramLabel = "FILE", description = "The .avsc or .proto file, for bare messages.")
    private @Nullable Path schema;

    @Option(names = "--message", paramLabel = "NAME", description = "Which message of the .proto file they are.")
    private @Nullable String message;

    @Override
    int run() {
        Payloads payloads = new Payloads(registry(), bare(), notes::say);
        InputFile file = InputFile.all(List.of(sample)).get(0);
        try (InputStream in =
                file.equals(InputFile.STANDARD_INPUT) ? System.in : new FileInputStream(sample.toFile())) {
            return print(Init.config(file.name(), in, payloads, Times.of(Instant.now())));
        } catch (IOException e) {
            throw new UserError(file.name() + ": the file cannot be read: " + e.getMessage());
        }
    }

    private @Nullable RegistrySettings registry() {
        try {
            return registry == null
                    ? null
                    : RegistryReader.of(registry, System.getenv("REGISTRY_LOGIN"), System.getenv("REGISTRY_TOKEN"));
        } catch (UserError e) {
            throw new UserError("--registry, or its login: " + e.getMessage());
        }
    }

    private @Nullable FormatSettings bare() {
        boolean isProto = String.valueOf(schema).toLowerCase(Locale.ROOT).endsWith(".proto");
        if (message != null && !isProto) {
            throw new UserError("--message needs --schema with a .proto file");
        }
        return schema == null
                ? null
                : new FormatSettings(isProto ? InputFormat.PROTOBUF : InputFormat.AVRO, schema, message);
    }
}
