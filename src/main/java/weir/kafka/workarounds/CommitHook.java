package weir.kafka.workarounds;

import java.util.Map;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.state.KeyValueBytesStoreSupplier;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;
import org.apache.kafka.streams.state.internals.InMemoryKeyValueBytesStoreSupplier;
import org.apache.kafka.streams.state.internals.InMemoryKeyValueStore;

/**
 * Runs a task's code just before its transaction commits, which Streams has no interface for: {@code
 * StateStore.commit} comes after, when it is too late. Streams does flush record caches before each commit, so this is
 * a cached store that holds nothing. Arming it leaves one entry in the cache, and the flush of that entry is the call.
 * The code may write to uncached stores, and must not forward. Tested by CommitHookIT.
 */
public final class CommitHook extends InMemoryKeyValueStore {
    public static final String NAME = "commit-hook";
    private static final Bytes ONLY_KEY = Bytes.wrap(new byte[1]);

    private final Map<Integer, Runnable> actions;
    private int partition = -1;

    private CommitHook(Map<Integer, Runnable> actions) {
        super(NAME);
        this.actions = actions;
    }

    /** @param actions by partition; each task adds its own while it runs */
    public static StoreBuilder<KeyValueStore<Bytes, byte[]>> builder(Map<Integer, Runnable> actions) {
        KeyValueBytesStoreSupplier supplier = new InMemoryKeyValueBytesStoreSupplier(NAME) {
            @Override
            public KeyValueStore<Bytes, byte[]> get() {
                return new CommitHook(actions);
            }

            @Override
            public String metricsScope() {
                return NAME;
            }
        };
        return Stores.keyValueStoreBuilder(supplier, Serdes.Bytes(), Serdes.ByteArray())
                .withCachingEnabled()
                .withLoggingDisabled();
    }

    /** Call it after a change, not before: a cache without room flushes at once. */
    public static void arm(KeyValueStore<Bytes, byte[]> cached) {
        cached.put(ONLY_KEY, ONLY_KEY.get());
    }

    @Override
    public synchronized void put(Bytes key, byte[] value) {
        Runnable action = actions.get(partition);
        if (action != null) {
            action.run();
        }
    }

    @Override
    public void init(StateStoreContext context, StateStore root) {
        partition = context.taskId().partition();
        super.init(context, root);
    }

    @Override
    public void close() {
        actions.remove(partition);
        partition = -1;
        super.close();
    }
}
