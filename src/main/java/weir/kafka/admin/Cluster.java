package weir.kafka.admin;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import weir.config.ServiceSettings;
import weir.kafka.Failures;
import weir.kafka.Waiting;
import weir.kafka.workarounds.BrokerVersions;
import weir.value.UserError;

/** The few things that weir asks of a cluster's admin interface. Each call waits, and fails with Kafka's own exception. */
public final class Cluster implements AutoCloseable {
    private final Admin admin;
    private final ClientSettings clients;
    private volatile boolean supported;

    public Cluster(ClientSettings clients) {
        admin = Admin.create(clients.admin());
        this.clients = clients;
    }

    /** @throws UserError if Kafka's clients refuse their settings */
    public static Cluster connect(ServiceSettings service) {
        try {
            return new Cluster(new ClientSettings(service));
        } catch (KafkaException e) {
            throw new UserError("kafka: " + Failures.describe(e, service));
        }
    }

    public Admin admin() {
        return admin;
    }

    public ClientSettings clients() {
        return clients;
    }

    /** @throws UserError if a broker is too old */
    void requireSupported() {
        if (!supported) {
            Map<Node, Future<Boolean>> answers = new LinkedHashMap<>();
            try {
                await(admin.describeCluster().nodes())
                        .forEach(broker -> answers.put(broker, BrokerVersions.isSupported(admin, broker)));
                answers.forEach(Cluster::requireSupported);
            } catch (UnsupportedVersionException e) {
                throw tooOld("the cluster");
            }
            supported = true;
        }
    }

    private static void requireSupported(Node broker, Future<Boolean> supported) {
        // One broker that is down must not keep weir from starting.
        if (!awaitUnless(TimeoutException.class, supported).orElse(true)) {
            throw tooOld("the broker at " + broker.host() + ":" + broker.port());
        }
    }

    private static UserError tooOld(String what) {
        return new UserError(what + " is too old: weir needs the transactions of Kafka 2.5 or later");
    }

    /**
     * Those of the topics that exist.
     *
     * @throws UserError if a broker is too old. Every command begins with this call, so none gets further
     */
    public Map<String, TopicDescription> describe(Collection<String> topics) {
        requireSupported();
        return existing(topics, admin.describeTopics(topics).topicNameValues());
    }

    static Map<String, TopicDescription> existing(
            Collection<String> topics, Map<String, KafkaFuture<TopicDescription>> answers) {
        Map<String, TopicDescription> found = new HashMap<>();
        for (String topic : topics) {
            awaitUnless(UnknownTopicOrPartitionException.class, Objects.requireNonNull(answers.get(topic)))
                    .ifPresent(description -> found.put(topic, description));
        }
        return found;
    }

    public Optional<TopicDescription> find(String topic) {
        return Optional.ofNullable(describe(List.of(topic)).get(topic));
    }

    /**
     * The form in which the cluster would create it.
     *
     * @throws TopicNegotiator.TopicRefused if in none
     */
    NewTopic negotiate(TopicSpec topic) {
        return new TopicNegotiator(admin, clients).negotiate(topic);
    }

    /** Creates those that are missing, and describes all once every broker that is asked knows them. */
    Map<String, TopicDescription> ensure(List<TopicSpec> topics) {
        List<String> names = topics.stream().map(TopicSpec::name).distinct().toList();
        Map<String, TopicDescription> found = describe(names);
        if (found.size() == names.size()) {
            return found;
        }
        for (TopicSpec topic : topics) {
            try {
                if (!found.containsKey(topic.name())) {
                    await(admin.createTopics(List.of(negotiate(topic))).all());
                }
            } catch (TopicExistsException e) {
                // Another instance or pipeline was quicker.
            }
        }
        for (int tries = 0; tries < 100; tries++) {
            found = describe(names);
            if (found.size() == names.size()) {
                return found;
            }
            pause(50);
        }
        throw new Waiting("the broker does not show the topics that it has just created");
    }

    /** One setting of each topic. */
    public Map<String, String> settings(Collection<String> topics, String name) {
        List<ConfigResource> resources = topics.stream()
                .map(topic -> new ConfigResource(ConfigResource.Type.TOPIC, topic))
                .toList();
        Map<String, String> values = new HashMap<>();
        await(admin.describeConfigs(resources).all())
                .forEach((topic, config) ->
                        values.put(topic.name(), config.get(name).value()));
        return values;
    }

    /** The least {@code delete.retention.ms} of the topics. */
    public long tombstoneRetention(Collection<String> topics) {
        return settings(topics, TopicConfig.DELETE_RETENTION_MS_CONFIG).values().stream()
                .mapToLong(Long::parseLong)
                .min()
                .orElse(0);
    }

    void growTo(String topic, int partitions) {
        await(admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(partitions)))
                .all());
    }

    /** How many partitions each has. */
    public static Map<String, Integer> widthsOf(Collection<TopicDescription> topics) {
        Map<String, Integer> widths = new HashMap<>();
        topics.forEach(topic -> widths.put(topic.name(), topic.partitions().size()));
        return widths;
    }

    static int widest(Collection<TopicDescription> topics) {
        return widthsOf(topics).values().stream().reduce(0, Math::max);
    }

    public static List<TopicPartition> partitionsOf(Collection<TopicDescription> topics) {
        return topics.stream()
                .flatMap(topic ->
                        topic.partitions().stream().map(one -> new TopicPartition(topic.name(), one.partition())))
                .toList();
    }

    /** As a reader of committed records sees them. */
    public Map<TopicPartition, Long> offsets(Collection<TopicPartition> partitions, OffsetSpec which) {
        return offsets(partitions, which, IsolationLevel.READ_COMMITTED);
    }

    /** The ends, with what open transactions hold. */
    public Map<TopicPartition, Long> highWatermarks(Collection<TopicPartition> partitions) {
        return offsets(partitions, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
    }

    private Map<TopicPartition, Long> offsets(
            Collection<TopicPartition> partitions, OffsetSpec which, IsolationLevel isolation) {
        Map<TopicPartition, OffsetSpec> asked = new HashMap<>();
        partitions.forEach(partition -> asked.put(partition, which));
        Map<TopicPartition, Long> offsets = new HashMap<>();
        await(admin.listOffsets(asked, new ListOffsetsOptions(isolation)).all())
                .forEach((partition, found) -> offsets.put(partition, found.offset()));
        return offsets;
    }

    public Map<TopicPartition, OffsetAndMetadata> committed(String group) {
        return await(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata());
    }

    /** Deletes from the topic what the group has committed. */
    public void purge(String topic, String group) {
        Map<TopicPartition, RecordsToDelete> done = new HashMap<>();
        committed(group).forEach((partition, offset) -> {
            if (partition.topic().equals(topic) && offset != null) {
                done.put(partition, RecordsToDelete.beforeOffset(offset.offset()));
            }
        });
        await(admin.deleteRecords(done).all());
    }

    /** Between two looks at the cluster. */
    public static void pause(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }

    /** Empty if the request fails in the expected way. */
    static <T> Optional<T> awaitUnless(Class<? extends KafkaException> expected, Future<T> answer) {
        try {
            return Optional.ofNullable(await(answer));
        } catch (KafkaException e) {
            if (expected.isInstance(e)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    public static <T> T await(Future<T> answer) {
        try {
            return answer.get();
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof KafkaException cause ? cause : new KafkaException(e.getCause());
        }
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
