package weir.kafka.workarounds;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * A stream thread's producer, which another thread can make give up. Closing it is not enough: that leaves the caller
 * of a transaction's request in flight waiting. The interrupt that frees the caller goes no further, because Streams
 * does not close its stores on an interrupted thread.
 *
 * <p>Streams commits a task's offsets after every punctuation. Where that would be all of a transaction and they have not moved,
 * this leaves them out, and Kafka's producer sends nothing for an empty transaction. Tested by AbortableProducerIT.
 */
public final class AbortableProducer extends KafkaProducer<byte[], byte[]> {
    private final Runnable onFailedCommit;
    private @Nullable Thread caller;

    /** As last sent. Streams replaces a producer whose transaction has failed, or aborts that. */
    private final Map<TopicPartition, OffsetAndMetadata> offsetsSent = new HashMap<>();

    private boolean hasRecords;

    public AbortableProducer(Map<String, Object> config, Runnable onFailedCommit) {
        super(config, new ByteArraySerializer(), new ByteArraySerializer());
        this.onFailedCommit = onFailedCommit;
    }

    public void abort() {
        close(Duration.ZERO);
        synchronized (this) {
            if (caller != null) {
                caller.interrupt();
            }
        }
    }

    @Override
    public void initTransactions() {
        abortably(super::initTransactions);
    }

    @Override
    public void beginTransaction() {
        hasRecords = false;
        super.beginTransaction();
    }

    @Override
    public Future<RecordMetadata> send(ProducerRecord<byte[], byte[]> record, @Nullable Callback callback) {
        hasRecords = true;
        return super.send(record, callback);
    }

    @Override
    public void sendOffsetsToTransaction(Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata group) {
        // With records they go in any case, since the broker tells by them whether this thread still has its tasks.
        if (hasRecords && offsets.isEmpty()) {
            // Streams has none for tasks that have yet to read, so those that stand are committed again.
            commit(() -> super.sendOffsetsToTransaction(StreamThreadConsumer.committedForThisThread(), group));
        } else if (hasRecords || !offsetsSent.entrySet().containsAll(offsets.entrySet())) {
            offsetsSent.clear();
            commit(() -> super.sendOffsetsToTransaction(offsets, group));
            offsetsSent.putAll(offsets);
        }
    }

    @Override
    public void commitTransaction() {
        commit(super::commitTransaction);
    }

    @Override
    public void abortTransaction() {
        offsetsSent.clear();
        abortably(super::abortTransaction);
    }

    private void commit(Runnable step) {
        try {
            abortably(step);
        } catch (RuntimeException e) {
            onFailedCommit.run();
            throw e;
        }
    }

    private void abortably(Runnable call) {
        synchronized (this) {
            caller = Thread.currentThread();
        }
        try {
            call.run();
        } catch (InterruptException e) {
            throw new KafkaException("the transaction was given up, so that the pipeline can stop");
        } finally {
            synchronized (this) {
                caller = null;
                Thread.interrupted();
            }
        }
    }
}
