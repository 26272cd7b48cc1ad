package weir.kafka.admin;

import static weir.kafka.admin.Cluster.awaitUnless;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.DeleteConsumerGroupsResult;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.GroupNotEmptyException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;
import weir.config.ServiceSettings;
import weir.kafka.Failed;
import weir.kafka.Failures;
import weir.kafka.TopicNames;
import weir.kafka.Waiting;
import weir.value.Fields;
import weir.value.UserError;
import weir.value.Value;

/**
 * Deletes all that a stopped pipeline has stored. Its roll-ups go with it: they hold its old rows, which would be counted
 * beside the new ones wherever those have another key or window.
 */
public final class Reset implements AutoCloseable {
    /**
     * What one pipeline has.
     *
     * @param group null if it has none
     * @param entries its keys in the settings topic
     * @param files on this machine
     */
    public record Holding(
            String pipeline, @Nullable String group, List<String> topics, List<String> entries, List<Path> files) {
        boolean isEmpty() {
            return group == null && topics.isEmpty() && entries.isEmpty() && files.isEmpty();
        }
    }

    private final ServiceSettings service;
    private final Cluster cluster;
    private final StateCompatibility compatibility;

    /** @throws UserError if Kafka's clients refuse their settings */
    public Reset(ServiceSettings service) {
        this.service = service;
        cluster = Cluster.connect(service);
        compatibility = new StateCompatibility(service, cluster);
    }

    public String settingsTopic() {
        return compatibility.topic();
    }

    /**
     * What the pipeline has, and then its roll-ups; those with nothing are left out.
     *
     * @throws UserError if one of them runs
     */
    public List<Holding> plan(String pipeline) {
        try {
            Map<String, Fields> stored = compatibility.stored();
            List<Holding> plan = new ArrayList<>();
            for (String name : withRollUps(pipeline, stored)) {
                plan.add(holding(new TopicNames(service.applicationId(), name), stored.keySet()));
            }
            plan.removeIf(Holding::isEmpty);
            return plan;
        } catch (KafkaException | Waiting e) {
            throw new Failed(Failures.describe(e, service));
        }
    }

    /** A name that neither the config nor the settings topic knows may be another application's, so it has nothing. */
    private List<String> withRollUps(String pipeline, Map<String, Fields> stored) {
        Map<String, @Nullable String> below = new TreeMap<>();
        service.pipelines().forEach(one -> below.put(one.name(), one.input().pipeline()));
        stored.forEach((key, settings) -> {
            if (key.equals(pipelineOf(key))) {
                below.put(key, StateCompatibility.below(settings));
            }
        });
        List<String> all = new ArrayList<>(below.containsKey(pipeline) ? List.of(pipeline) : List.of());
        for (int at = 0; at < all.size(); at++) {
            String lower = all.get(at);
            below.forEach((name, reads) -> {
                if (lower.equals(reads) && !all.contains(name)) {
                    all.add(name);
                }
            });
        }
        return all;
    }

    private static String pipelineOf(String key) {
        return key.split("/", -1)[0];
    }

    private Holding holding(TopicNames names, Set<String> keys) {
        Path folder = cluster.clients().stateFolder();
        return new Holding(
                names.pipeline(),
                hasIdleGroup(names) ? names.application() : null,
                List.copyOf(new TreeSet<>(cluster.describe(names.owned()).keySet())),
                keys.stream()
                        .filter(key -> pipelineOf(key).equals(names.pipeline()))
                        .toList(),
                Stream.of(names.application(), names.origin())
                        .map(folder::resolve)
                        .filter(Files::exists)
                        .toList());
    }

    private boolean hasIdleGroup(TopicNames names) {
        String id = names.application();
        ConsumerGroupDescription group = awaitUnless(
                        GroupIdNotFoundException.class,
                        cluster.admin().describeConsumerGroups(List.of(id)).all())
                .map(groups -> groups.get(id))
                .orElse(null);
        if (group != null && !group.members().isEmpty()) {
            throw running(names.pipeline(), group.members());
        }
        // Brokers before 4.0 call a group that they do not know dead.
        return group != null && group.groupState() != GroupState.DEAD;
    }

    private static UserError running(String pipeline, Collection<MemberDescription> members) {
        Set<String> hosts = new TreeSet<>();
        members.forEach(member -> hosts.add(member.host().replace("/", "")));
        return new UserError("the pipeline " + pipeline + " is running"
                + (hosts.isEmpty() ? "" : " on " + String.join(", ", hosts))
                + ": stop every instance first. One that was killed, or has a group.instance.id,"
                + " stays in its group until session.timeout.ms has passed");
    }

    /** Stopped halfway, it leaves a flag that keeps the service from starting on what is left. */
    public void carryOut(List<Holding> plan) {
        try {
            // The broker refuses this if an instance has started since. Losing offsets alone does no harm.
            plan.forEach(this::deleteGroup);
            Map<String, Fields> stored = compatibility.stored();
            Map<String, @Nullable Fields> flags = new LinkedHashMap<>();
            for (Holding holding : plan) {
                Fields settings = stored.getOrDefault(holding.pipeline, Fields.EMPTY);
                flags.put(holding.pipeline, settings.with(StateCompatibility.RESETTING, Value.Bool.TRUE));
            }
            compatibility.write(flags);
            // From the top, so that a second run still finds each roll-up through the pipeline below it.
            for (int at = plan.size() - 1; at >= 0; at--) {
                Holding holding = plan.get(at);
                deleteTopics(holding.topics);
                for (Path file : holding.files) {
                    FileUtils.forceDelete(file.toFile());
                }
                // The flag's key sorts first, and goes last.
                Map<String, @Nullable Fields> gone = new TreeMap<>(Comparator.reverseOrder());
                holding.entries.forEach(key -> gone.put(key, null));
                gone.put(holding.pipeline, null);
                compatibility.write(gone);
            }
        } catch (KafkaException | Waiting | IOException e) {
            throw new Failed(Failures.describe(e, service) + "\nThe reset is not finished: run it again.");
        }
    }

    private void deleteGroup(Holding holding) {
        try {
            if (holding.group != null) {
                DeleteConsumerGroupsResult deleted = cluster.admin().deleteConsumerGroups(List.of(holding.group));
                awaitUnless(GroupIdNotFoundException.class, deleted.all());
            }
        } catch (GroupNotEmptyException e) {
            throw running(holding.pipeline, List.of());
        }
    }

    /** Waits until they are gone, or a service that starts at once would take them for its own. */
    private void deleteTopics(List<String> topics) {
        cluster.admin()
                .deleteTopics(topics)
                .topicNameValues()
                .forEach((topic, deleted) -> awaitUnless(UnknownTopicOrPartitionException.class, deleted));
        for (int tries = 0; !cluster.describe(topics).isEmpty(); tries++) {
            if (tries == 300) {
                throw new Waiting("the broker still shows the topics that it has deleted");
            }
            Cluster.pause(100);
        }
    }

    @Override
    public void close() {
        cluster.close();
    }
}
