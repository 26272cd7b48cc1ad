package weir.kafka.store;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StoreQueryParameters;
import org.apache.kafka.streams.state.QueryableStoreTypes;
import org.apache.kafka.streams.state.ReadOnlyKeyValueStore;
import org.jspecify.annotations.Nullable;
import weir.kafka.workarounds.SafeStreams;
import weir.query.Unavailable;
import weir.store.Store;

/** What one task has committed to one of its stores, for reading on another thread. */
public final class CommittedStore implements Store {
    private final int partition;
    private final StoreReader reader;

    public CommittedStore(KafkaStreams streams, String name, int partition, Runnable beforeRead) {
        this.partition = partition;
        ReadOnlyKeyValueStore<Bytes, byte[]> store = read(() -> streams.store(
                StoreQueryParameters.fromNameAndType(name, QueryableStoreTypes.<Bytes, byte[]>keyValueStore())
                        .withPartition(partition)));
        reader = new StoreReader(store, beforeRead);
    }

    public static Unavailable moving(int partition) {
        return new Unavailable("partition " + partition + " is being restored or is moving between instances");
    }

    private <T> T read(Supplier<T> reading) {
        try {
            return reading.get();
        } catch (RuntimeException e) {
            throw SafeStreams.isStoreClosed(e) ? moving(partition) : e;
        }
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        return read(() -> Optional.ofNullable(reader.get(key))).orElse(null);
    }

    @Override
    public List<KeyValue> first(byte[] from, byte[] to, int limit) {
        return read(() -> reader.first(from, to, limit));
    }

    @Override
    public @Nullable KeyValue last(byte[] from, byte[] to) {
        return read(() -> Optional.ofNullable(reader.last(from, to))).orElse(null);
    }

    @Override
    public void put(byte[] key, byte[] value) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void delete(byte[] key) {
        throw new UnsupportedOperationException();
    }
}
