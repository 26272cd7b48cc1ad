package weir.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;
import weir.file.print.Notes;
import weir.file.print.StandardOutput;
import weir.file.print.StandardStream;
import weir.importer.Generated;
import weir.kafka.Failed;
import weir.registry.RegistryUnavailable;
import weir.value.UserError;

/** What the commands share: where they print, and the exit status when printing or a file fails. */
@SuppressWarnings("NullAway.Init")
abstract class Subcommand implements Callable<Integer> {
    @Spec
    private CommandSpec command;

    /** Set before {@link #run}. */
    Notes notes;

    /** Returns the exit status. */
    abstract int run() throws IOException, InterruptedException;

    @Override
    public final Integer call() throws IOException, InterruptedException {
        notes = new Notes(err(), StandardStream.ERROR.isTerminal());
        try {
            return run();
        } catch (StandardOutput.Closed e) {
            return Exit.DONE;
        } catch (Failed | RegistryUnavailable | UncheckedIOException e) {
            notes.say(String.valueOf(e.getMessage()));
            return Exit.FAILED;
        }
    }

    PrintWriter err() {
        return command.commandLine().getErr();
    }

    /** The YAML goes to standard output, and what to check about it to standard error. */
    int print(Generated generated) {
        PrintWriter out = command.commandLine().getOut();
        out.print(generated.yaml());
        out.flush();
        generated.notes().forEach(notes::say);
        // The writer wraps System.out, which does not pass its failures on.
        if (out.checkError() || System.out.checkError()) {
            notes.say("standard output could not be written");
            return Exit.FAILED;
        }
        return Exit.DONE;
    }

    /** The container image leaves Kafka's server out. */
    void requireBrokerLibraries() {
        if (Subcommand.class.getResource("/kafka/server/KafkaRaftServer.class") == null) {
            throw new UserError(
                    "weir " + command.name() + " needs Kafka's broker, which the container image leaves out."
                            + " Run it from the release archive or a checkout, or use docker/compose.yaml");
        }
    }
}
