package weir.kafka.workarounds;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.streams.KafkaClientSupplier;

/** Makes the clients of one Streams application, and can free the threads that wait in them. Tested by SafeStreamsIT. */
public final class StreamsClients implements KafkaClientSupplier {
    private final Function<Map<String, Object>, Consumer<byte[], byte[]>> mainConsumer;
    private final ToLongFunction<Collection<String>> tombstoneRetention;
    private volatile Runnable onFailedCommit = () -> {};

    /** Weak, because Streams replaces a producer each time that it is fenced. */
    private final Set<AbortableProducer> producers = Collections.newSetFromMap(new WeakHashMap<>());

    private final List<Consumer<?, ?>> consumers = new CopyOnWriteArrayList<>();

    /** @param tombstoneRetention see {@link RestoreConsumer} */
    public StreamsClients(
            Function<Map<String, Object>, Consumer<byte[], byte[]>> mainConsumer,
            ToLongFunction<Collection<String>> tombstoneRetention) {
        this.mainConsumer = mainConsumer;
        this.tombstoneRetention = tombstoneRetention;
    }

    void onFailedCommit(Runnable action) {
        onFailedCommit = action;
    }

    @Override
    public Admin getAdmin(Map<String, Object> config) {
        return Admin.create(config);
    }

    @Override
    public synchronized Producer<byte[], byte[]> getProducer(Map<String, Object> config) {
        AbortableProducer producer = new AbortableProducer(config, () -> onFailedCommit.run());
        producers.add(producer);
        return producer;
    }

    @Override
    public Consumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
        return remembered(mainConsumer.apply(config));
    }

    @Override
    public Consumer<byte[], byte[]> getRestoreConsumer(Map<String, Object> config) {
        return remembered(new RestoreConsumer(config, tombstoneRetention));
    }

    @Override
    public Consumer<byte[], byte[]> getGlobalConsumer(Map<String, Object> config) {
        throw new UnsupportedOperationException("weir has no global stores");
    }

    private Consumer<byte[], byte[]> remembered(Consumer<byte[], byte[]> consumer) {
        consumers.add(consumer);
        return consumer;
    }

    /**
     * Makes every call that waits for the cluster fail. A commit of offsets in a deleted topic, for one, is retried
     * until its transaction times out. What was not committed is read again by whoever runs the task next.
     */
    public synchronized void abort() {
        producers.forEach(AbortableProducer::abort);
        consumers.forEach(Consumer::wakeup);
    }
}
