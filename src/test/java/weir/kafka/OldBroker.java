package weir.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Rig.eventually;
import static weir.testing.SharedBroker.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import weir.kafka.admin.ManagedCluster;

/** A broker of an old release and its ZooKeeper, as processes on loopback. */
final class OldBroker implements AutoCloseable {
    private final Deque<Process> processes = new ArrayDeque<>();
    private final Path jars;
    private final Path folder;
    private final String address;
    private final Admin admin;

    OldBroker(String release, Path folder) throws IOException {
        jars = Path.of("target/old-brokers", release);
        assertThat(jars).as("what bin/old-brokers-test fetches").isDirectory();
        this.folder = folder;
        int zooKeeper = ManagedCluster.freePort();
        address = "127.0.0.1:" + ManagedCluster.freePort();
        start("org.apache.zookeeper.server.ZooKeeperServerMain", """
                dataDir=%s/zookeeper
                clientPortAddress=127.0.0.1
                clientPort=%d
                admin.enableServer=false
                """.formatted(folder, zooKeeper));
        start("kafka.Kafka", """
                log.dirs=%s/kafka
                zookeeper.connect=127.0.0.1:%d
                zookeeper.connection.timeout.ms=120000
                listeners=PLAINTEXT://%s
                auto.create.topics.enable=false
                group.initial.rebalance.delay.ms=0
                offsets.topic.num.partitions=1
                offsets.topic.replication.factor=1
                transaction.state.log.num.partitions=1
                transaction.state.log.replication.factor=1
                transaction.state.log.min.isr=1
                """.formatted(folder, zooKeeper, address));
        admin = Admin.create(Map.of("bootstrap.servers", address));
    }

    private void start(String main, String settings) throws IOException {
        Path file = Files.writeString(folder.resolve(main + ".properties"), settings);
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        processes.push(new ProcessBuilder(
                        java, "-XX:TieredStopAtLevel=1", "-Xmx512m", "-cp", jars + "/*", main, file.toString())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve(main + ".log").toFile())
                .start());
    }

    /** Waits until it takes clients. */
    String address() {
        eventually(() -> assertThat(await(admin.describeCluster().nodes())).isNotEmpty());
        return address;
    }

    Admin admin() {
        return admin;
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
        processes.forEach(process -> process.destroyForcibly().onExit().join());
    }
}
