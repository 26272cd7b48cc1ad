package weir.kafka.workarounds;

import java.util.List;
import java.util.Map;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.query.Position;
import org.apache.kafka.streams.state.KeyValueBytesStoreSupplier;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;
import org.jspecify.annotations.Nullable;

/**
 * Runs a task's code just before its transaction commits, which Streams has no interface for: {@code
 * StateStore.commit} comes after, when it is too late. Streams does flush record caches before each commit, so this is
 * a cached store that holds nothing. Arming it leaves one entry in the cache, and the flush of that entry is the call.
 * The code may write to uncached stores, and must not forward.
 */
public final class CommitHook implements KeyValueStore<Bytes, byte[]> {
    public static final String NAME = "commit-hook";
    private static final Bytes ONLY_KEY = Bytes.wrap(new byte[1]);

    private final Map<Integer, Runnable> actions;
    private int partition = -1;

    private CommitHook(Map<Integer, Runnable> actions) {
        this.actions = actions;
    }

    /** @param actions by partition; each task adds its own while it runs */
    public static StoreBuilder<KeyValueStore<Bytes, byte[]>> builder(Map<Integer, Runnable> actions) {
        KeyValueBytesStoreSupplier supplier = new KeyValueBytesStoreSupplier() {
            @Override
            public String name() {
                return NAME;
            }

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
    public void put(Bytes key, byte[] value) {
        Runnable action = actions.get(partition);
        if (action != null) {
            action.run();
        }
    }

    @Override
    public void init(StateStoreContext context, StateStore root) {
        partition = context.taskId().partition();
        context.register(root, (key, value) -> {});
    }

    @Override
    public void close() {
        actions.remove(partition);
        partition = -1;
    }

    @Override
    public boolean isOpen() {
        return partition >= 0;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public boolean persistent() {
        return false;
    }

    @Override
    public Position getPosition() {
        return Position.emptyPosition();
    }

    @Override
    public long approximateNumEntries() {
        return 0;
    }

    @Override
    public byte @Nullable [] get(Bytes key) {
        return null;
    }

    @Override
    public byte[] putIfAbsent(Bytes key, byte[] value) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void putAll(List<KeyValue<Bytes, byte[]>> entries) {
        throw new UnsupportedOperationException();
    }

    @Override
    public byte[] delete(Bytes key) {
        throw new UnsupportedOperationException();
    }

    @Override
    public KeyValueIterator<Bytes, byte[]> range(Bytes from, Bytes to) {
        throw new UnsupportedOperationException();
    }

    @Override
    public KeyValueIterator<Bytes, byte[]> all() {
        throw new UnsupportedOperationException();
    }
}
