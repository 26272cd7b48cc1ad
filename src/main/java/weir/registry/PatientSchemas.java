package weir.registry;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.format.ParsedSchema;
import weir.format.SchemaId;
import weir.format.decode.SchemaSource;
import weir.message.Message;
import weir.message.Rejected;

/** The schemas for a command, which has nobody to start it again: it waits out a short outage, and says so. */
public final class PatientSchemas implements SchemaSource {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Duration PAUSE = Duration.ofMillis(500);

    private final SchemaCache cache;
    private final Consumer<String> notes;
    private final AtomicReference<@Nullable String> said = new AtomicReference<>();

    private PatientSchemas(SchemaCache cache, Consumer<String> notes) {
        this.cache = cache;
        this.notes = notes;
    }

    /** Null if there is no registry. */
    public static @Nullable SchemaSource of(@Nullable RegistrySettings settings, Consumer<String> notes) {
        SchemaCache cache = SchemaCache.of(settings, WrittenMessages.ALL);
        return cache == null ? null : new PatientSchemas(cache, notes);
    }

    /** @throws RegistryUnavailable if waiting cannot help, or has not */
    @Override
    public ParsedSchema get(SchemaId id, Message message) throws Rejected {
        try {
            return cache.lookUp(id, message);
        } catch (RegistryUnavailable e) {
            return await(id, message, e);
        }
    }

    private ParsedSchema await(SchemaId id, Message message, RegistryUnavailable first) throws Rejected {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        RegistryUnavailable outage = first;
        while (outage.isPassing() && System.nanoTime() - deadline < 0) {
            if (!outage.getMessage().equals(said.getAndSet(outage.getMessage()))) {
                notes.accept("waiting up to " + PATIENCE.toMinutes() + " minutes for a schema: " + outage.getMessage());
            }
            LockSupport.parkNanos(PAUSE.toNanos());
            try {
                return cache.lookUp(id, message);
            } catch (RegistryUnavailable e) {
                outage = e;
            }
        }
        throw outage;
    }
}
