package weir.cli;

import java.nio.file.Path;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import weir.demo.EmbeddedBroker;

@Command(name = "broker", description = "Runs a Kafka broker for development: one node, on the loopback address only.")
final class BrokerCommand extends Subcommand {
    @Option(names = "--port", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
    private int port = 9092;

    @Option(names = "--data", paramLabel = "DIR", description = "Where it keeps its topics. Default: ${DEFAULT-VALUE}.")
    private Path data = Path.of("weir-broker");

    @Override
    int run() {
        requireBrokerLibraries();
        EmbeddedBroker broker = new EmbeddedBroker(data, port, Map.of());
        System.err.println(
                "The broker is ready at " + broker.address() + ". Topics are created on first use, with 3 partitions.");
        return Signals.untilStopped(broker::await, broker::close);
    }
}
