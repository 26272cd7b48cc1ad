package weir.kafka.admin;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;
import org.apache.kafka.server.policy.CreateTopicPolicy;
import weir.demo.EmbeddedBroker;
import weir.testing.SharedBroker;

/** Brokers in this JVM, with a policy on new topics such as a cloud service has. */
public final class ManagedCluster implements AutoCloseable {
    /** What the controller asks of each new topic. A test sets it. */
    public static final class Policy implements CreateTopicPolicy {
        static volatile List<String> refused = List.of();
        static volatile int mostPartitions = Integer.MAX_VALUE;

        @Override
        public void validate(RequestMetadata topic) {
            if (topic.topic().startsWith("__")) {
                return;
            }
            for (String setting : refused) {
                if (topic.configs().containsKey(setting)) {
                    throw new PolicyViolationException(setting + " cannot be set here");
                }
            }
            if (topic.numPartitions() > mostPartitions) {
                throw new PolicyViolationException("too many partitions");
            }
        }

        @Override
        public void configure(Map<String, ?> settings) {}

        @Override
        public void close() {}
    }

    private final EmbeddedBroker first;
    private final List<KafkaRaftServer> others = new ArrayList<>();
    private final Admin admin;

    ManagedCluster(Path folder, int brokers, int defaultReplicas) throws Exception {
        Locale.setDefault(Locale.ROOT);
        int port = freePort();
        String controller = "127.0.0.1:" + freePort();
        Map<String, String> common = Map.of(
                "controller.quorum.voters", "1@" + controller,
                "controller.listener.names", "CONTROLLER",
                "create.topic.policy.class.name", Policy.class.getName(),
                "default.replication.factor", Integer.toString(defaultReplicas),
                "auto.create.topics.enable", "false",
                "group.initial.rebalance.delay.ms", "0",
                "offsets.topic.num.partitions", "1",
                "transaction.state.log.num.partitions", "1",
                "transaction.state.log.min.isr", "1",
                "log.cleaner.dedupe.buffer.size", Integer.toString(2 << 20));
        Map<String, String> own = new HashMap<>(common);
        own.put("listeners", "PLAINTEXT://127.0.0.1:" + port + ",CONTROLLER://" + controller);
        first = new EmbeddedBroker(folder.resolve("1"), port, own);
        admin = Admin.create(Map.of("bootstrap.servers", address()));
        for (int id = 2; id <= brokers; id++) {
            others.add(start(id, folder.resolve(Integer.toString(id)).toString(), common));
        }
    }

    private KafkaRaftServer start(int id, String folder, Map<String, String> common) throws Exception {
        new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8))
                .setNodeId(id)
                .setClusterId(SharedBroker.await(admin.describeCluster().clusterId()))
                .setControllerListenerName("CONTROLLER")
                .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
                .setMetadataLogDirectory(folder)
                .addDirectory(folder)
                .run();
        Properties properties = new Properties();
        properties.putAll(common);
        properties.putAll(Map.of(
                "process.roles",
                "broker",
                "node.id",
                Integer.toString(id),
                "log.dirs",
                folder,
                "listeners",
                "PLAINTEXT://127.0.0.1:" + freePort()));
        KafkaRaftServer server = new KafkaRaftServer(KafkaConfig.fromProps(properties, false), Time.SYSTEM);
        server.startup();
        return server;
    }

    public static int freePort() throws IOException {
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        }
    }

    String address() {
        return first.address();
    }

    Admin admin() {
        return admin;
    }

    void stopLastBroker() {
        others.remove(others.size() - 1).shutdown();
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
        others.parallelStream().forEach(KafkaRaftServer::shutdown);
        first.close();
    }
}
