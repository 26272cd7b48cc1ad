package weir.kafka.admin;

import static weir.kafka.admin.Cluster.await;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.CreateTopicsResult;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidPartitionsException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/** Finds the best replicas and settings with which a cluster takes a new topic, by requests that create nothing. */
record TopicNegotiator(Admin admin, ClientSettings clients) {
    /** The cluster takes the topic in no form. */
    static final class TopicRefused extends KafkaException {
        TopicRefused(String topic, String reason) {
            super("the topic " + topic + " cannot be created: " + reason);
        }
    }

    private static final int SAFE_REPLICAS = 3;
    private static final short BROKERS_DEFAULT = -1;

    /** The broker's default for replicas is tried first, since only a try shows whether that is enough. */
    NewTopic negotiate(TopicSpec topic) {
        Optional<Short> chosen = clients.replicationFactor();
        short wanted = chosen.orElseGet(() -> (short) Math.min(SAFE_REPLICAS, brokers()));
        List<NewTopic> underReplicated = new ArrayList<>();
        String refusal = "";
        for (Map<String, String> settings : topic.settingsToTry(clients.topicSettings())) {
            for (short replicas : chosen.isPresent() ? List.of(wanted) : List.of(BROKERS_DEFAULT, wanted)) {
                NewTopic candidate = new NewTopic(topic.name(), topic.partitions(), replicas).configs(settings);
                try {
                    if (validate(candidate) >= wanted) {
                        return candidate;
                    }
                    underReplicated.add(candidate);
                } catch (AuthorizationException | AuthenticationException e) {
                    throw e;
                } catch (InvalidReplicationFactorException e) {
                    // Brokers are missing. Better to wait for them than to have too few replicas for good.
                    throw new TopicRefused(topic.name(), String.valueOf(e.getMessage()));
                } catch (PolicyViolationException
                        | InvalidConfigurationException
                        | InvalidRequestException
                        | InvalidPartitionsException e) {
                    refusal = String.valueOf(e.getMessage());
                }
            }
        }
        if (underReplicated.isEmpty()) {
            throw new TopicRefused(topic.name(), refusal);
        }
        return underReplicated.get(0);
    }

    /** Returns how many replicas it would get. */
    private int validate(NewTopic topic) {
        CreateTopicsResult result = admin.createTopics(List.of(topic), new CreateTopicsOptions().validateOnly(true));
        await(result.all());
        try {
            return await(result.replicationFactor(topic.name()));
        } catch (AuthorizationException | UnsupportedVersionException e) {
            return topic.replicationFactor();
        }
    }

    /** Those that are down count too, where the cluster tells of them and can give them replicas: from Kafka 4.0. */
    private int brokers() {
        try {
            DescribeClusterOptions withFenced = new DescribeClusterOptions().includeFencedBrokers(true);
            return await(admin.describeCluster(withFenced).nodes()).size();
        } catch (UnsupportedVersionException e) {
            return await(admin.describeCluster().nodes()).size();
        }
    }
}
