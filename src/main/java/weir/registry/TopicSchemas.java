package weir.registry;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.slf4j.LoggerFactory;
import weir.format.SchemaId;
import weir.message.Message;
import weir.registry.RegistryClient.Version;
import weir.value.UserError;

/**
 * The ids under the subjects {@code TOPIC-value} and {@code TOPIC-key}. A schema is registered before it is used, so one listing
 * answers for every message that was written before it, however many ids those name. A newer message waits for the next listing.
 * Messages pile up meanwhile, and that listing answers for all of them, so the wait costs latency and not throughput.
 */
final class TopicSchemas {
    private static final long PAUSE_NANOS = 200_000_000;
    private static final int MOST_VERSIONS = 500;

    private final RegistryClient client;
    private final Ticker ticker;
    private final WrittenMessages written;
    private final LookupBudget budget;
    private final Set<SchemaId> ids = new HashSet<>();

    /** By subject, the versions whose ids are known. */
    private final Map<String, Set<Integer>> versions = new HashMap<>();

    /** By topic, the messages that were written before its last listing. */
    private final Map<String, Predicate<Message>> covered = new HashMap<>();

    private long listedAt;

    TopicSchemas(RegistryClient client, Ticker ticker, WrittenMessages written) {
        this.client = client;
        this.ticker = ticker;
        this.written = written;
        budget = new LookupBudget(ticker.nanos());
        listedAt = ticker.nanos() - PAUSE_NANOS;
    }

    /** @throws RegistryUnavailable if the registry must be asked, and gives no answer */
    boolean has(SchemaId id, Message message) {
        String topic = message.topic();
        if (!ids.contains(id) && !topic.isEmpty()) {
            Predicate<Message> isCovered = covered.get(topic);
            long now = ticker.nanos();
            if (isCovered == null || !isCovered.test(message)) {
                ticker.sleepUntil(listedAt + PAUSE_NANOS);
                list(topic);
            } else if (now - listedAt >= PAUSE_NANOS && budget.allows(now)) {
                // Offsets say nothing of a pipe, nor of a topic that has been created anew.
                list(topic);
            }
        }
        return ids.contains(id);
    }

    private void list(String topic) {
        long began = ticker.nanos();
        Predicate<Message> before = written.soFar(topic);
        addNewVersions(topic + "-value");
        addNewVersions(topic + "-key");
        covered.put(topic, before);
        listedAt = ticker.nanos();
        budget.charge(began, listedAt);
    }

    private void addNewVersions(String subject) {
        List<Integer> all = client.versions(subject);
        Set<Integer> fetched = versions.computeIfAbsent(subject, name -> new HashSet<>());
        // A subject that is deleted for good counts from 1 again.
        fetched.retainAll(Set.copyOf(all));
        for (int number : all.subList(Math.max(0, all.size() - MOST_VERSIONS), all.size())) {
            if (!fetched.contains(number)) {
                add(subject, number);
                fetched.add(number);
            }
        }
    }

    private void add(String subject, int number) {
        try {
            Version version = client.version(subject, number);
            if (version != null) {
                ids.add(SchemaId.of(version.id()));
                if (version.guid() != null) {
                    ids.add(new SchemaId(0, version.guid()));
                }
            }
        } catch (UserError unusable) {
            LoggerFactory.getLogger(TopicSchemas.class)
                    .debug("{}, version {}: {}", subject, number, unusable.getMessage());
        }
    }
}
