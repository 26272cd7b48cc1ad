package weir.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Rig.eventually;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.ProcessBuilder.Redirect;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;
import weir.testing.Rig;

/** A Kafka cluster of three processes on the loopback address. Each is a broker and a controller. */
final class Brokers implements AutoCloseable {
    private static final List<Integer> IDS = List.of(1, 2, 3);
    private static final String HOST = "127.0.0.1";

    private final Path folder;
    private final ServerSocket reservation = reservePorts();
    private final Map<Integer, Process> processes = new ConcurrentHashMap<>();
    private final Admin admin;

    Brokers(Path folder) throws IOException {
        this.folder = folder;
        admin = Admin.create(Map.of("bootstrap.servers", address(), "default.api.timeout.ms", (int)
                Math.max(Rig.PATIENCE.toMillis(), 30_000)));
    }

    /**
     * Holding a port reserves the nine after it against other runs of this test. They lie below those that the system
     * hands out, so no connection takes one while its broker is down.
     */
    private static ServerSocket reservePorts() throws IOException {
        for (int port = 21_000; port < 22_000; port += 10) {
            try {
                return new ServerSocket(port, 1, InetAddress.getByName(HOST));
            } catch (BindException taken) {
                // Another run has this block.
            }
        }
        throw new BindException("no block of ports is free from 21000 to 22000");
    }

    /** A failure is an assertion's, so that {@code eventually} tries again. */
    static <T> T await(Future<T> answer) {
        try {
            return answer.get();
        } catch (ExecutionException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    String address() {
        return IDS.stream().map(this::brokerAddress).collect(Collectors.joining(","));
    }

    Admin admin() {
        return admin;
    }

    void startAll() throws Exception {
        String cluster = Uuid.randomUuid().toString();
        for (int id : IDS) {
            configure(id, cluster);
            start(id);
        }
        awaitInSync();
    }

    private void configure(int id, String cluster) throws Exception {
        String data = Files.createDirectories(home(id).resolve("data")).toString();
        String voters =
                IDS.stream().map(one -> one + "@" + controllerAddress(one)).collect(Collectors.joining(","));
        Files.writeString(
                home(id).resolve("server.properties"),
                Files.readString(Path.of("src/test/resources/faults/broker.properties"))
                        + """
                        node.id=%s
                        log.dirs=%s
                        listeners=PLAINTEXT://%s,CONTROLLER://%s
                        controller.quorum.voters=%s
                        """.formatted(id, data, brokerAddress(id), controllerAddress(id), voters));
        new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8))
                .setNodeId(id)
                .setClusterId(cluster)
                .setControllerListenerName("CONTROLLER")
                .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
                .setMetadataLogDirectory(data)
                .addDirectory(data)
                .run();
    }

    /** Returns at once. */
    void start(int id) throws IOException {
        ProcessBuilder java = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xms256m",
                        "-Xmx384m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:MetaspaceSize=128m",
                        "-XX:-UsePerfData",
                        "-Djava.io.tmpdir=" + home(id),
                        "-cp",
                        Path.of("target/weir.jar").toAbsolutePath().toString(),
                        "kafka.Kafka",
                        home(id).resolve("server.properties").toString())
                .redirectErrorStream(true)
                .redirectOutput(Redirect.appendTo(home(id).resolve("log").toFile()));
        java.environment().remove("JAVA_TOOL_OPTIONS");
        processes.put(id, java.start());
    }

    void end(int id, Ending how) {
        Process process = processes.remove(id);
        if (how == Ending.KILLED) {
            process.destroyForcibly();
        } else {
            process.destroy();
        }
        process.onExit().orTimeout(Rig.PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
    }

    int leaderOf(TopicPartition partition) {
        return partitions().get(partition).leader().id();
    }

    /** Waits until all three brokers are in the cluster, and every partition has three replicas in sync. */
    void awaitInSync() {
        eventually(() -> {
            processes.forEach((id, process) -> {
                if (!process.isAlive()) {
                    throw new IllegalStateException("broker " + id + " has exited with " + process.exitValue());
                }
            });
            assertThat(await(admin.describeCluster().nodes())).hasSameSizeAs(IDS);
            partitions()
                    .forEach((partition, state) -> assertThat(state.isr())
                            .as("the replicas of %s that are in sync", partition)
                            .hasSameSizeAs(IDS));
        });
    }

    /** Gives every partition another leader, and so moves the coordinators of groups and transactions too. */
    int moveLeaders() {
        Map<TopicPartition, Optional<NewPartitionReassignment>> orders = new HashMap<>();
        Map<TopicPartition, Integer> successors = new HashMap<>();
        partitions().forEach((partition, state) -> {
            List<Integer> replicas =
                    new ArrayList<>(state.replicas().stream().map(Node::id).toList());
            Collections.rotate(replicas, replicas.get(1) == state.leader().id() ? 1 : -1);
            orders.put(partition, Optional.of(new NewPartitionReassignment(replicas)));
            successors.put(partition, replicas.get(0));
        });
        await(admin.alterPartitionReassignments(orders).all());
        eventually(() -> {
            await(admin.electLeaders(ElectionType.PREFERRED, orders.keySet()).partitions());
            Map<TopicPartition, TopicPartitionInfo> now = partitions();
            successors.forEach((partition, id) -> assertThat(now.get(partition).leader())
                    .as("the leader of %s", partition)
                    .extracting(Node::id)
                    .isEqualTo(id));
        });
        return orders.size();
    }

    private Map<TopicPartition, TopicPartitionInfo> partitions() {
        Set<String> topics = await(
                admin.listTopics(new ListTopicsOptions().listInternal(true)).names());
        Map<TopicPartition, TopicPartitionInfo> all = new HashMap<>();
        await(admin.describeTopics(topics).allTopicNames())
                .forEach((name, topic) ->
                        topic.partitions().forEach(one -> all.put(new TopicPartition(name, one.partition()), one)));
        return all;
    }

    private Path home(int id) {
        return folder.resolve("broker-" + id);
    }

    private String brokerAddress(int id) {
        return HOST + ":" + (reservation.getLocalPort() + id);
    }

    private String controllerAddress(int id) {
        return HOST + ":" + (reservation.getLocalPort() + IDS.size() + id);
    }

    @Override
    public void close() throws IOException {
        admin.close(Duration.ZERO);
        processes.keySet().forEach(id -> end(id, Ending.KILLED));
        reservation.close();
    }
}
