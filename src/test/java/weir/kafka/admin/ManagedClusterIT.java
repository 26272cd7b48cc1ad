package weir.kafka.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Rig.eventually;
import static weir.testing.SharedBroker.await;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import weir.config.ConfigFile;
import weir.config.Purpose;
import weir.config.ServiceSettings;
import weir.testing.Rig;
import weir.testing.SharedBroker;
import weir.testing.TopicView;

/** The topics that weir creates in a cluster of three brokers that has a policy. */
class ManagedClusterIT {
    private static final String CONFIG = """
            pipelines:
              - name: sums
                input: {topic: @in, key: id, time: ts}
                window: {size: 1m}
                aggregates: {total: sum(v)}
                archive: {retention: 400d}
              - name: hours
                input: {pipeline: sums}
                window: {size: 1h}
                aggregates: {total: sum(total)}
                output: {topic: @out}
            """;
    private static final List<String> CREATED = List.of(
            "settings",
            "sums-routed",
            "sums-rows",
            "sums-state-changelog",
            "sums-archive-changelog",
            "hours-routed",
            "hours-state-changelog",
            "dead-letters",
            "out");

    private static ManagedCluster cluster;

    @RegisterExtension
    final Rig rig = new Rig();

    @BeforeAll
    static void startCluster(@TempDir Path folder) throws Exception {
        cluster = new ManagedCluster(folder, 3, 1);
    }

    @AfterAll
    static void stopCluster() {
        cluster.close();
    }

    @BeforeEach
    void createInput() {
        ManagedCluster.Policy.refused = List.of();
        ManagedCluster.Policy.mostPartitions = Integer.MAX_VALUE;
        rig.variable("KAFKA_BOOTSTRAP_SERVERS", cluster.address());
        await(cluster.admin()
                .createTopics(List.of(new NewTopic(rig.name("in"), 2, (short) 1)))
                .all());
        try (Producer<String, String> producer =
                SharedBroker.producer(Map.of("bootstrap.servers", cluster.address()))) {
            await(producer.send(
                    new ProducerRecord<>(rig.name("in"), "{\"id\":\"A\",\"ts\":\"2026-07-01T00:00:00Z\",\"v\":7}")));
        }
    }

    @Test
    void runsWhereSegmentSizesAreRefusedWithThreeReplicasAndTheUsersSettings() {
        ManagedCluster.Policy.refused = List.of("segment.bytes");
        rig.variable("KAFKA_TOPIC_MIN_INSYNC_REPLICAS", "2")
                .variable("KAFKA_TOPIC_CLEANUP_POLICY", "delete")
                .variable("KAFKA_TOPIC_RETENTION_MS", "1000")
                .variable("KAFKA_TOPIC_DELETE_RETENTION_MS", "0")
                .variable("KAFKA_TOPIC_MAX_MESSAGE_BYTES", "100");
        assertThat(ConnectionCheck.of(settings()).problems()).isEmpty();
        rig.start(CONFIG);
        rig.closing(new TopicView(cluster.address(), rig.name("out"))).awaitRows("total", "7");

        assertThat(CREATED).allSatisfy(topic -> {
            assertThat(replicasOf(cluster, topic)).isEqualTo(3);
            assertThat(settingsOf(topic))
                    .containsEntry("min.insync.replicas", "2")
                    .doesNotContainKey("delete.retention.ms")
                    .doesNotContainEntry("retention.ms", "1000")
                    .doesNotContainEntry("max.message.bytes", "100");
        });
        assertThat(settingsOf("sums-state-changelog"))
                .containsEntry("cleanup.policy", "compact")
                .containsEntry("segment.ms", "3600000");
        assertThat(settingsOf("settings")).containsEntry("cleanup.policy", "compact");
        assertThat(settingsOf("sums-routed")).containsEntry("retention.ms", "-1");
    }

    @Test
    void checkTriesTheRealSettingsAndPartitionsAndCreatesNothing() {
        ManagedCluster.Policy.refused = List.of("segment.bytes", "segment.ms", "message.timestamp.type");
        assertThat(ConnectionCheck.of(settings()).problems())
                .hasSize(3)
                .allMatch(problem ->
                        problem.endsWith("-changelog cannot be created: message.timestamp.type cannot be set here"));

        ManagedCluster.Policy.refused = List.of();
        ManagedCluster.Policy.mostPartitions = 1;
        assertThat(ConnectionCheck.of(settings()).problems())
                .hasSize(CREATED.size() - 1)
                .contains("the topic " + rig.name("hours-routed") + " cannot be created: too many partitions");

        ManagedCluster.Policy.refused = List.of("segment.bytes");
        rig.variable("KAFKA_TOPIC_SEGMENT_BYTES", "2000000");
        assertThat(ConnectionCheck.of(settings()).problems())
                .hasSize(CREATED.size())
                .allMatch(problem -> problem.endsWith("segment.bytes cannot be set here"));
        assertThat(topics(cluster))
                .filteredOn(topic -> topic.startsWith(rig.name("")))
                .containsExactly(rig.name("in"));
    }

    @Test
    void takesTheReplicasThatTheUserChoosesAndSmallSegmentsWhereItMay() {
        rig.variable("KAFKA_REPLICATION_FACTOR", "2").start(CONFIG);
        assertThat(replicasOf(cluster, "sums-state-changelog")).isEqualTo(2);
        eventually(() -> assertThat(settingsOf("sums-state-changelog")).containsEntry("segment.bytes", "67108864"));
    }

    @Test
    void keepsAHigherDefaultAndCountsABrokerThatIsDown(@TempDir Path folder) throws Exception {
        try (ManagedCluster large = new ManagedCluster(folder.resolve("large"), 4, 4)) {
            assertThat(replicasOfANewTopic(large)).isEqualTo(4);
        }
        try (ManagedCluster ailing = new ManagedCluster(folder.resolve("ailing"), 3, 1)) {
            ailing.stopLastBroker();
            assertThat(replicasOfANewTopic(ailing)).isEqualTo(3);
        }
    }

    private int replicasOfANewTopic(ManagedCluster in) {
        rig.variable("KAFKA_BOOTSTRAP_SERVERS", in.address());
        try (TopicWriter writer = new TopicWriter(settings(), 1)) {
            writer.create(rig.name("new"));
        }
        return replicasOf(in, "new");
    }

    private ServiceSettings settings() {
        return ConfigFile.load(rig.config(CONFIG), rig.environment("first"), Purpose.SERVE);
    }

    private static Set<String> topics(ManagedCluster in) {
        return await(in.admin().listTopics().names());
    }

    private int replicasOf(ManagedCluster in, String topic) {
        String name = rig.name(topic);
        eventually(() -> assertThat(topics(in)).contains(name));
        return await(in.admin().describeTopics(List.of(name)).allTopicNames())
                .get(name)
                .partitions()
                .get(0)
                .replicas()
                .size();
    }

    /** Those that are set on the topic itself. */
    private Map<String, String> settingsOf(String topic) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, rig.name(topic));
        return await(cluster.admin().describeConfigs(List.of(resource)).all()).get(resource).entries().stream()
                .filter(entry -> entry.source() == ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG)
                .collect(Collectors.toMap(ConfigEntry::name, ConfigEntry::value));
    }
}
