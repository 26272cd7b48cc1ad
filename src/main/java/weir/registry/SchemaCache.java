package weir.registry;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import weir.format.ParsedSchema;
import weir.format.SchemaId;
import weir.format.SchemaText;
import weir.format.decode.SchemaSource;
import weir.format.decode.Schemas;
import weir.message.MessageDecoder;
import weir.message.Rejected;
import weir.message.Rejection.Reason;
import weir.registry.RegistryClient.Version;
import weir.value.UserError;

/**
 * One pipeline's schemas, each fetched once. A schema never changes, but an unknown id may be given out later.
 *
 * <p>Garbage has a new id in each message, and asking for all of those would stall the pipeline. So failed lookups have budgets,
 * and each sign of a real id opens a budget of its own, which garbage without that sign cannot use up. When all are spent, an id
 * is still found if it belongs to the topic's own subjects.
 */
public final class SchemaCache implements SchemaSource {
    private static final long RETRY_NANOS = 1_000_000_000;
    private static final int MOST_MISSES = 10_000;
    private static final long MOST_TEXT = 4L * SchemaText.MAX_BYTES;
    private static final int MOST_VERSIONS = 50;

    /** Registries count upwards, so a new id is most often a little above one that is in use. */
    private static final int NEAR = 100;

    /** Where they start: Confluent Cloud at 100,001, and the others at 1. */
    private static final List<Integer> STARTS = List.of(0, 100_000);

    private enum Sign {
        NEAR_A_KNOWN_ID,
        SEEN_BEFORE,
        NONE
    }

    /** @param askedAt null if the registry has not been asked */
    private record Miss(@Nullable Long askedAt, Rejected rejection) {}

    private final RegistryClient client;
    private final LongSupplier clock;
    private final Map<SchemaId, ParsedSchema> known = new ConcurrentHashMap<>();

    // The rest is guarded by this.
    private final NavigableSet<Integer> numbers = new TreeSet<>(STARTS);
    private final Map<SchemaId, Miss> misses = new LinkedHashMap<>();
    private final Map<Sign, LookupBudget> budgets = new EnumMap<>(Sign.class);
    private final LookupBudget listings;

    /** By subject, the versions that have been fetched. */
    private final Map<String, Set<Integer>> listed = new HashMap<>();

    private long text;
    private @Nullable RegistryUnavailable outage;
    private long outageAt;

    /** @param clock in nanoseconds */
    SchemaCache(RegistryClient client, LongSupplier clock) {
        this.client = client;
        this.clock = clock;
        Stream.of(Sign.values()).forEach(sign -> budgets.put(sign, new LookupBudget(clock.getAsLong())));
        listings = new LookupBudget(clock.getAsLong());
    }

    /** Null if there is no registry. */
    public static @Nullable SchemaCache of(@Nullable RegistrySettings settings) {
        return settings == null ? null : new SchemaCache(new RegistryClient(settings), System::nanoTime);
    }

    @Override
    public ParsedSchema get(SchemaId id, String topic) throws Rejected {
        try {
            return lookUp(id, topic);
        } catch (RegistryUnavailable e) {
            throw new MessageDecoder.TryLater("waiting for a schema: " + e.getMessage());
        }
    }

    /** @throws RegistryUnavailable if the registry must be asked, and gives no answer */
    ParsedSchema lookUp(SchemaId id, String topic) throws Rejected {
        ParsedSchema schema = known.get(id);
        return schema != null ? schema : fetchOnce(id, topic);
    }

    /** Threads that have queued behind a request share its outcome, and do not each wait for their own. */
    private synchronized ParsedSchema fetchOnce(SchemaId id, String topic) throws Rejected {
        ParsedSchema schema = known.get(id);
        if (schema != null) {
            return schema;
        }
        if (id.number() < 0) {
            throw unknown(id);
        }
        long now = clock.getAsLong();
        Miss miss = misses.get(id);
        if (miss != null && miss.askedAt != null && now - miss.askedAt < RETRY_NANOS) {
            throw miss.rejection;
        }
        if (outage != null && now - outageAt < RETRY_NANOS) {
            throw outage;
        }
        try {
            LookupBudget budget = budgetFor(id, miss != null, now);
            return budget != null ? fetch(id, budget) : fromSubjects(id, topic, miss);
        } catch (RegistryUnavailable e) {
            outage = e;
            outageAt = clock.getAsLong();
            throw e;
        }
    }

    private @Nullable LookupBudget budgetFor(SchemaId id, boolean seenBefore, long now) {
        boolean near = id.guid() == null
                && !numbers.subSet(id.number() - NEAR, true, id.number(), true).isEmpty();
        return budgets.entrySet().stream()
                .filter(entry -> switch (entry.getKey()) {
                    case NEAR_A_KNOWN_ID -> near;
                    case SEEN_BEFORE -> seenBefore;
                    case NONE -> true;
                })
                .map(Map.Entry::getValue)
                .filter(budget -> budget.allows(now))
                .findFirst()
                .orElse(null);
    }

    private ParsedSchema fetch(SchemaId id, LookupBudget budget) throws Rejected {
        long began = clock.getAsLong();
        Rejected rejection;
        try {
            SchemaText schema = client.schema(id);
            if (schema != null) {
                return keep(id, schema);
            }
            rejection = unknown(id);
        } catch (UserError e) {
            rejection = new Rejected(Reason.MALFORMED, "its schema " + id + " cannot be used: " + e.getMessage());
        }
        budget.charge(began, clock.getAsLong());
        throw remember(id, new Miss(clock.getAsLong(), rejection));
    }

    private static Rejected unknown(SchemaId id) {
        return new Rejected(Reason.MALFORMED, "the registry does not know the schema " + id);
    }

    private ParsedSchema fromSubjects(SchemaId id, String topic, @Nullable Miss before) throws Rejected {
        long began = clock.getAsLong();
        if (!topic.isEmpty() && listings.allows(began)) {
            fetchNewVersions(topic + "-value");
            fetchNewVersions(topic + "-key");
            listings.charge(began, clock.getAsLong());
        }
        ParsedSchema schema = known.get(id);
        if (schema != null) {
            return schema;
        }
        String detail = "the schema " + id
                + " is not one of its topic's, and too many ids were unknown to ask the registry for it";
        throw before != null ? before.rejection : remember(id, new Miss(null, new Rejected(Reason.MALFORMED, detail)));
    }

    private void fetchNewVersions(String subject) {
        List<Integer> versions = client.versions(subject);
        for (int number : versions.subList(Math.max(0, versions.size() - MOST_VERSIONS), versions.size())) {
            if (!listed.getOrDefault(subject, Set.of()).contains(number)) {
                fetchVersion(subject, number);
                listed.computeIfAbsent(subject, name -> new HashSet<>()).add(number);
            }
        }
    }

    private void fetchVersion(String subject, int number) {
        try {
            Version version = client.version(subject, number);
            if (version != null) {
                keep(SchemaId.of(version.id()), version.schema());
                if (version.guid() != null) {
                    keep(new SchemaId(0, version.guid()), version.schema());
                }
            }
        } catch (UserError unusable) {
            LoggerFactory.getLogger(SchemaCache.class)
                    .debug("{}, version {}: {}", subject, number, unusable.getMessage());
        }
    }

    private ParsedSchema keep(SchemaId id, SchemaText schema) {
        ParsedSchema parsed = Schemas.parse(schema);
        if (text + schema.length() > MOST_TEXT) {
            known.clear();
            listed.clear();
            text = 0;
        }
        text += schema.length();
        known.put(id, parsed);
        numbers.add(id.number());
        return parsed;
    }

    private Rejected remember(SchemaId id, Miss miss) {
        misses.put(id, miss);
        if (misses.size() > MOST_MISSES) {
            misses.remove(misses.keySet().iterator().next());
        }
        return miss.rejection;
    }
}
