package weir.registry;

import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.format.ParsedSchema;
import weir.format.SchemaId;
import weir.format.SchemaText;
import weir.format.decode.SchemaSource;
import weir.format.decode.Schemas;
import weir.message.Message;
import weir.message.MessageDecoder;
import weir.message.Rejected;
import weir.message.Rejection.Reason;
import weir.value.UserError;

/**
 * One pipeline's schemas, each fetched once. A schema never changes, but an unknown id may be given out later.
 *
 * <p>Garbage has a new id in each message, and asking for all of those would stall the pipeline. So failed lookups have budgets,
 * and each sign of a real id opens a budget of its own, which garbage without that sign cannot use up. When all are spent,
 * {@link TopicSchemas} still finds every id of the topic's own subjects.
 */
public final class SchemaCache implements SchemaSource {
    private static final long RETRY_NANOS = 1_000_000_000;
    private static final int MOST_MISSES = 10_000;
    private static final long MOST_TEXT = 4L * SchemaText.MAX_BYTES;

    /** Registries count upwards, so a new id is most often a little above one that is in use. */
    private static final int NEAR = 100;

    /** Where they start: Confluent Cloud at 100,001, and the others at 1. */
    private static final List<Integer> STARTS = List.of(0, 100_000);

    /** Few registries count further, and only one in 4,000 random ids is below it. */
    private static final int LOW = 1_000_000;

    private enum Sign {
        NEAR_A_KNOWN_ID,
        LOW_NUMBER,
        SEEN_BEFORE,
        NONE
    }

    /**
     * @param askedAt null if the registry has not been asked
     * @param listed whether it was asked because a topic's subject lists the id, so that another listing cannot help
     */
    private record Miss(@Nullable Long askedAt, boolean listed, Rejected rejection) {}

    private final RegistryClient client;
    private final Ticker ticker;
    private final Map<SchemaId, ParsedSchema> known = new ConcurrentHashMap<>();

    // The rest is guarded by this.
    private final NavigableSet<Integer> numbers = new TreeSet<>(STARTS);
    private final Map<SchemaId, Miss> misses = new LinkedHashMap<>();
    private final Map<Sign, LookupBudget> budgets = new EnumMap<>(Sign.class);
    private final TopicSchemas ofTopics;
    private long text;
    private @Nullable RegistryUnavailable outage;
    private long outageAt;

    SchemaCache(RegistryClient client, Ticker ticker, WrittenMessages written) {
        this.client = client;
        this.ticker = ticker;
        Stream.of(Sign.values()).forEach(sign -> budgets.put(sign, new LookupBudget(ticker.nanos())));
        ofTopics = new TopicSchemas(client, ticker, written);
    }

    /** Null if there is no registry. */
    public static @Nullable SchemaCache of(@Nullable RegistrySettings settings, WrittenMessages written) {
        return settings == null ? null : new SchemaCache(new RegistryClient(settings), new Ticker(), written);
    }

    @Override
    public ParsedSchema get(SchemaId id, Message message) throws Rejected {
        try {
            return lookUp(id, message);
        } catch (RegistryUnavailable e) {
            throw new MessageDecoder.TryLater("waiting for a schema: " + e.getMessage());
        }
    }

    /** @throws RegistryUnavailable if the registry must be asked, and gives no answer */
    ParsedSchema lookUp(SchemaId id, Message message) throws Rejected {
        ParsedSchema schema = known.get(id);
        return schema != null ? schema : fetchOnce(id, message);
    }

    /** Threads that have queued behind a request share its outcome, and do not each wait for their own. */
    private synchronized ParsedSchema fetchOnce(SchemaId id, Message message) throws Rejected {
        ParsedSchema schema = known.get(id);
        if (schema != null) {
            return schema;
        }
        if (id.number() < 0) {
            throw unknown(id);
        }
        long now = ticker.nanos();
        Miss miss = misses.get(id);
        boolean justMissed = miss != null && miss.askedAt != null && now - miss.askedAt < RETRY_NANOS;
        // An id that is next in line may have been given out since.
        if (miss != null && justMissed && (miss.listed || !isNear(id))) {
            throw miss.rejection;
        }
        if (outage != null && now - outageAt < RETRY_NANOS) {
            throw outage;
        }
        try {
            LookupBudget budget = justMissed ? null : budgetFor(id, miss != null, now);
            if (budget != null || ofTopics.has(id, message)) {
                return fetch(id, budget);
            }
        } catch (RegistryUnavailable e) {
            outage = e;
            outageAt = ticker.nanos();
            throw e;
        }
        String detail = "the schema " + id
                + " is not one of its topic's, and too many ids were unknown to ask the registry for it";
        throw miss != null
                ? miss.rejection
                : remember(id, new Miss(null, false, new Rejected(Reason.MALFORMED, detail)));
    }

    private boolean isNear(SchemaId id) {
        return id.guid() == null
                && !numbers.subSet(id.number() - NEAR, true, id.number(), true).isEmpty();
    }

    private @Nullable LookupBudget budgetFor(SchemaId id, boolean seenBefore, long now) {
        return budgets.entrySet().stream()
                .filter(entry -> switch (entry.getKey()) {
                    case NEAR_A_KNOWN_ID -> isNear(id);
                    case LOW_NUMBER -> id.guid() == null && id.number() < LOW;
                    case SEEN_BEFORE -> seenBefore;
                    case NONE -> true;
                })
                .map(Map.Entry::getValue)
                .filter(budget -> budget.allows(now))
                .findFirst()
                .orElse(null);
    }

    /** @param budget null for an id that a topic's subject lists */
    private ParsedSchema fetch(SchemaId id, @Nullable LookupBudget budget) throws Rejected {
        long began = ticker.nanos();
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
        if (budget != null) {
            budget.charge(began, ticker.nanos());
        }
        throw remember(id, new Miss(ticker.nanos(), budget == null, rejection));
    }

    private static Rejected unknown(SchemaId id) {
        return new Rejected(Reason.MALFORMED, "the registry does not know the schema " + id);
    }

    private ParsedSchema keep(SchemaId id, SchemaText schema) {
        ParsedSchema parsed = Schemas.parse(schema);
        if (text + schema.length() > MOST_TEXT) {
            known.clear();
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
