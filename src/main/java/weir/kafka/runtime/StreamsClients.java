package weir.kafka.runtime;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.streams.KafkaClientSupplier;
import weir.kafka.admin.Cluster;
import weir.kafka.input.TrackedConsumer;
import weir.kafka.workarounds.AbortableProducer;
import weir.kafka.workarounds.RestoreConsumer;

/** Makes the clients of one Streams application, and can free the threads that wait in them. */
public final class StreamsClients implements KafkaClientSupplier {
    private final Cluster cluster;
    private final Runnable onFailedCommit;

    /** Weak, because Streams replaces a producer each time that it is fenced. */
    private final Set<AbortableProducer> producers = Collections.newSetFromMap(new WeakHashMap<>());

    private final List<Consumer<?, ?>> consumers = new CopyOnWriteArrayList<>();

    StreamsClients(Cluster cluster, Runnable onFailedCommit) {
        this.cluster = cluster;
        this.onFailedCommit = onFailedCommit;
    }

    @Override
    public Admin getAdmin(Map<String, Object> config) {
        return Admin.create(config);
    }

    @Override
    public synchronized Producer<byte[], byte[]> getProducer(Map<String, Object> config) {
        AbortableProducer producer = new AbortableProducer(config, onFailedCommit);
        producers.add(producer);
        return producer;
    }

    @Override
    public Consumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
        return remembered(new TrackedConsumer(config));
    }

    @Override
    public Consumer<byte[], byte[]> getRestoreConsumer(Map<String, Object> config) {
        return remembered(new RestoreConsumer(config, this::tombstoneRetention));
    }

    @Override
    public Consumer<byte[], byte[]> getGlobalConsumer(Map<String, Object> config) {
        throw new UnsupportedOperationException("weir has no global stores");
    }

    private long tombstoneRetention(Collection<String> topics) {
        return cluster.settings(topics, TopicConfig.DELETE_RETENTION_MS_CONFIG).values().stream()
                .mapToLong(Long::parseLong)
                .min()
                .orElse(0);
    }

    private Consumer<byte[], byte[]> remembered(Consumer<byte[], byte[]> consumer) {
        consumers.add(consumer);
        return consumer;
    }

    /**
     * Makes every call that waits for the cluster fail. A commit of offsets in a deleted topic, for one, is retried
     * until its transaction times out. What was not committed is read again by whoever runs the task next.
     */
    synchronized void abort() {
        producers.forEach(AbortableProducer::abort);

        consumers.forEach(Consumer::wakeup);
    }
}
