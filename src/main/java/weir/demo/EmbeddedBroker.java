package weir.demo;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;
import weir.value.UserError;

/** A real Kafka broker of one node in this process, on the loopback address only. For development and tests. */
public final class EmbeddedBroker implements AutoCloseable {
    private static final String HOST = "127.0.0.1";
    private static final String CONTROLLER = "CONTROLLER";

    private final KafkaRaftServer server;
    private final int port;

    /**
     * Returns once it takes clients.
     *
     * @param port 0 for any that is free
     * @param overrides broker properties
     * @throws UserError if the port or the folder cannot be used
     */
    public EmbeddedBroker(Path data, int port, Map<String, String> overrides) {
        this.port = claim(port);
        String controller = HOST + ":" + claim(0);
        Properties properties = new Properties();
        properties.put("process.roles", "broker,controller");
        properties.put("node.id", "1");
        properties.put("log.dirs", data.toAbsolutePath().toString());
        properties.put("listeners", "PLAINTEXT://" + address() + "," + CONTROLLER + "://" + controller);
        properties.put("controller.listener.names", CONTROLLER);
        properties.put("controller.quorum.voters", "1@" + controller);
        properties.put("num.partitions", "3");
        properties.put("group.initial.rebalance.delay.ms", "300");
        // Old device data often comes with its old timestamps.
        properties.put("log.retention.ms", "-1");
        properties.put("log.cleaner.dedupe.buffer.size", Integer.toString(16 << 20));
        properties.put("offsets.topic.replication.factor", "1");
        properties.put("offsets.topic.num.partitions", "1");
        properties.put("transaction.state.log.replication.factor", "1");
        properties.put("transaction.state.log.min.isr", "1");
        properties.put("transaction.state.log.num.partitions", "1");
        properties.putAll(overrides);
        try {
            if (!Files.exists(data.resolve("meta.properties"))) {
                format(data);
            }
            server = new KafkaRaftServer(KafkaConfig.fromProps(properties, false), Time.SYSTEM);
            server.startup();
        } catch (UserError e) {
            throw e;
        } catch (Exception e) {
            throw new UserError("the broker cannot start in " + data + ": " + e.getMessage());
        }
    }

    /** Kafka takes every folder inside its own for a partition, and stops at one that is not. */
    private static void format(Path data) throws Exception {
        try (Stream<Path> entries = Files.list(Files.createDirectories(data))) {
            if (entries.anyMatch(Files::isDirectory)) {
                throw new UserError(data + " holds other folders; give the broker a new or empty one");
            }
        }
        String folder = data.toAbsolutePath().toString();
        new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8))
                .setNodeId(1)
                .setClusterId(Uuid.randomUuid().toString())
                .setControllerListenerName(CONTROLLER)
                .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
                .setMetadataLogDirectory(folder)
                .addDirectory(folder)
                .run();
    }

    private static int claim(int port) {
        try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getByName(HOST))) {
            return probe.getLocalPort();
        } catch (IOException | IllegalArgumentException e) {
            throw new UserError("cannot listen on " + HOST + ":" + port + ": " + e.getMessage());
        }
    }

    /** For {@code bootstrap.servers}. */
    public String address() {
        return HOST + ":" + port;
    }

    public void await() {
        server.awaitShutdown();
    }

    @Override
    public void close() {
        server.shutdown();
        server.awaitShutdown();
    }
}
