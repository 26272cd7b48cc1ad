package weir.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;
import weir.value.UserError;

@Command(
        name = "weir",
        description = "Turns the late, interleaved messages of IoT devices into figures, on Kafka Streams.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = Main.VersionProvider.class,
        subcommands = {
            DemoCommand.class,
            ServeCommand.class,
            CheckCommand.class,
            SchemaCommand.class,
            BackfillCommand.class,
            InitCommand.class,
            ImportCommand.class,
            ResetCommand.class,
            BrokerCommand.class,
            RunCommand.class,
            QueryCommand.class,
            CommandLine.HelpCommand.class,
        })
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        // Kafka itself fails to start under some locales, and no result may depend on the host's.
        Locale.setDefault(Locale.ROOT);
        System.setOut(new PrintStream(new FileOutputStream(FileDescriptor.out), true, StandardCharsets.UTF_8));
        System.setErr(new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8));
        System.setProperty("sun.stdout.encoding", "UTF-8");
        System.setProperty("sun.stderr.encoding", "UTF-8");
        try {
            System.exit(commandLine().execute(arguments));
        } catch (OutOfMemoryError e) {
            System.err.println("the heap has run out; give weir more, as with WEIR_JAVA_OPTS=-Xmx2g");
            System.exit(Exit.FAILED);
        } catch (Error e) {
            // Other threads would keep the process alive.
            LoggerFactory.getLogger(Main.class).error("weir cannot go on", e);
            System.exit(Exit.FAILED);
        }
    }

    static CommandLine commandLine() {
        return new CommandLine(new Main())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    if (failure instanceof UserError) {
                        command.getErr().println(failure.getMessage());
                        return Exit.USER_ERROR;
                    }
                    throw failure;
                });
    }

    static final class VersionProvider implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"weir " + Main.class.getPackage().getImplementationVersion()};
        }
    }
}
