package weir.kafka.admin;

import static weir.kafka.admin.Cluster.await;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.CreatePartitionsOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.MemberToRemove;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import weir.codec.UnreadableState;
import weir.config.ServiceSettings;
import weir.kafka.Failures;
import weir.kafka.TopicNames;
import weir.kafka.Waiting;
import weir.plan.PipelineSettings;
import weir.plan.ReferenceTables;
import weir.value.UserError;

/** Tries the cluster, the topics and the rights that a config needs. It creates no topic and writes no message. */
public final class ConnectionCheck {
    /** @param untried the topics that weir has yet to create, whose other rights no broker reveals before that */
    public record Report(List<String> problems, List<String> untried) {}

    private static final String PROBE = "weir-check";

    private final ServiceSettings service;
    private final Cluster cluster;
    private final Map<String, Set<AclOperation>> needs = new LinkedHashMap<>();
    private final Map<String, TopicSpec> creatable = new HashMap<>();
    private final Set<String> problems = new LinkedHashSet<>();
    private final List<String> untried = new ArrayList<>();

    private ConnectionCheck(ServiceSettings service, Cluster cluster) {
        this.service = service;
        this.cluster = cluster;
    }

    /** @throws UserError if Kafka's clients refuse their settings */
    public static Report of(ServiceSettings service) {
        try (Cluster cluster = Cluster.connect(service)) {
            ConnectionCheck check = new ConnectionCheck(service, cluster);
            try {
                check.run();
            } catch (KafkaException | Waiting | UnreadableState | UserError e) {
                check.problems.add(Failures.describe(e, service));
            }
            return new Report(List.copyOf(check.problems), check.untried);
        }
    }

    private void run() {
        cluster.requireSupported();
        service.pipelines().forEach(this::addNeeds);
        Map<String, KafkaFuture<TopicDescription>> topics = cluster.admin()
                .describeTopics(needs.keySet(), new DescribeTopicsOptions().includeAuthorizedOperations(true))
                .topicNameValues();
        needs.forEach((topic, rights) -> tryTopic(topic, rights, Objects.requireNonNull(topics.get(topic))));
        List<String> applications = service.pipelines().stream()
                .map(pipeline -> TopicNames.of(service, pipeline).application())
                .toList();
        applications.forEach(this::tryGroup);
        tryTransactions(applications);
        try {
            new StateCompatibility(service, cluster).check();
        } catch (UserError e) {
            problems.add(String.valueOf(e.getMessage()));
        } catch (AuthorizationException e) {
            // The settings topic has been reported with the others.
        }
    }

    private void addNeeds(PipelineSettings pipeline) {
        TopicNames names = TopicNames.of(service, pipeline);
        pipeline.input().topics().forEach(topic -> need(topic, AclOperation.READ));
        ReferenceTables.of(pipeline).topics().forEach(topic -> need(topic, AclOperation.READ));
        if (pipeline.output().topic() != null) {
            need(pipeline.output().topic(), AclOperation.WRITE, AclOperation.DESCRIBE_CONFIGS);
        }
        need(service.deadLetters(), AclOperation.READ, AclOperation.WRITE, AclOperation.DESCRIBE_CONFIGS);
        need(names.settings(), AclOperation.READ, AclOperation.WRITE);
        creatable.put(names.settings(), TopicSpec.settings(names.settings()));
        need(names.routed(), AclOperation.READ, AclOperation.WRITE, AclOperation.DELETE);
        RequiredTopics required = requiredBy(pipeline);
        for (TopicSpec topic : required.topics()) {
            creatable.putIfAbsent(topic.name(), topic);
            if (names.owned().contains(topic.name())) {
                need(topic.name(), AclOperation.READ, AclOperation.WRITE);
            }
        }
        required.tooNarrow().forEach(topic -> tryGrowing(topic, required.tasks()));
    }

    /** An input that is missing counts as one partition, and a topic that weir may not see as missing. */
    private RequiredTopics requiredBy(PipelineSettings pipeline) {
        PipelineSettings below = service.below(pipeline);
        int widest = below == null
                ? Math.max(1, Cluster.widest(visible(pipeline.input().topics())))
                : requiredBy(below).seriesPartitions();
        List<String> owned = TopicNames.of(service, pipeline).owned();
        return RequiredTopics.of(service, pipeline, widest, visible(owned));
    }

    private List<TopicDescription> visible(List<String> topics) {
        List<TopicDescription> found = new ArrayList<>();
        for (String topic : topics) {
            try {
                cluster.find(topic).ifPresent(found::add);
            } catch (AuthorizationException e) {
                // It is reported with the rights that weir needs on it.
            }
        }
        return found;
    }

    private void need(String topic, AclOperation... rights) {
        needs.computeIfAbsent(topic, name -> EnumSet.noneOf(AclOperation.class)).addAll(List.of(rights));
    }

    private void tryTopic(String topic, Set<AclOperation> rights, Future<TopicDescription> description) {
        try {
            Set<AclOperation> granted = await(description).authorizedOperations();
            if (granted != null) {
                rights.removeAll(granted);
                lacks(rights, "the topic " + topic);
            }
        } catch (AuthorizationException e) {
            // The broker does not say which of them weir has.
            problems.add("weir may not see the topic " + topic + ", on which it needs " + listed(rights));
        } catch (UnknownTopicOrPartitionException e) {
            TopicSpec missing = creatable.get(topic);
            if (missing != null) {
                tryCreating(missing);
            } else {
                problems.add("the topic " + topic + " does not exist; weir serve would wait for it");
            }
        }
    }

    private void tryCreating(TopicSpec topic) {
        try {
            cluster.negotiate(topic);
            untried.add(topic.name());
        } catch (AuthorizationException e) {
            lacks(Set.of(AclOperation.CREATE), "the topic " + topic.name() + ", which does not exist");
        } catch (TopicNegotiator.TopicRefused e) {
            problems.add(String.valueOf(e.getMessage()));
        } catch (TopicExistsException e) {
            // A service has just created it.
            untried.add(topic.name());
        }
    }

    private void tryGrowing(String topic, int partitions) {
        try {
            CreatePartitionsOptions dryRun = new CreatePartitionsOptions().validateOnly(true);
            Map<String, NewPartitions> growth = Map.of(topic, NewPartitions.increaseTo(partitions));
            await(cluster.admin().createPartitions(growth, dryRun).all());
        } catch (AuthorizationException e) {
            lacks(Set.of(AclOperation.ALTER), "the topic " + topic + ", which needs more partitions");
        } catch (TimeoutException e) {
            throw e;
        } catch (KafkaException e) {
            problems.add("the topic " + topic + " cannot get " + partitions + " partitions: "
                    + Failures.describe(e, service));
        }
    }

    /** Removing a member that is not there takes the same right as joining, and changes nothing. */
    private void tryGroup(String group) {
        try {
            RemoveMembersFromConsumerGroupOptions nobody =
                    new RemoveMembersFromConsumerGroupOptions(List.of(new MemberToRemove(PROBE)));
            await(cluster.admin().removeMembersFromConsumerGroup(group, nobody).all());
        } catch (AuthorizationException e) {
            lacks(Set.of(AclOperation.READ), "the group " + group);
        } catch (TimeoutException e) {
            problems.add(noCoordinator("groups", "offsets.topic.replication.factor"));
        } catch (KafkaException e) {
            // As expected, there is no such member or group.
        }
    }

    /** Each id is one that Streams never uses, so no running producer is fenced. */
    private void tryTransactions(List<String> applications) {
        for (String application : applications) {
            String prefix = application + "-";
            try {
                await(cluster.admin().fenceProducers(List.of(prefix + PROBE)).all());
            } catch (AuthorizationException e) {
                lacks(Set.of(AclOperation.WRITE), "transactional ids that start with " + prefix);
            } catch (TimeoutException e) {
                problems.add(noCoordinator("transactions", "transaction.state.log.replication.factor"));
                return;
            }
        }
    }

    private static String noCoordinator(String of, String setting) {
        return "no broker coordinates " + of + "; the cluster needs as many brokers as its " + setting;
    }

    private void lacks(Set<AclOperation> rights, String resource) {
        if (!rights.isEmpty()) {
            problems.add("weir lacks " + listed(rights) + " on " + resource);
        }
    }

    private static String listed(Set<AclOperation> rights) {
        return String.join(", ", rights.stream().map(AclOperation::name).toList());
    }
}
