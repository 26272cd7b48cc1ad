package weir.kafka.workarounds;

import static weir.kafka.workarounds.PrivateFields.delegateOf;
import static weir.kafka.workarounds.PrivateFields.field;
import static weir.kafka.workarounds.PrivateFields.get;
import static weir.kafka.workarounds.PrivateFields.set;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Collection;
import java.util.Iterator;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.internals.AbstractFetch;
import org.apache.kafka.clients.consumer.internals.ClassicKafkaConsumer;
import org.apache.kafka.clients.consumer.internals.CompletedFetch;
import org.apache.kafka.clients.consumer.internals.FetchBuffer;
import org.apache.kafka.common.record.internal.DefaultRecordBatch;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.utils.internals.BufferSupplier;
import org.apache.kafka.common.utils.internals.CloseableIterator;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the iterator with which a consumer reads the records of each fetched batch. Kafka has no public way to that,
 * so this sets three private fields. Tested by BoundedConsumerIT.
 */
final class FetchHook {

    private static final Field FETCHER = field(ClassicKafkaConsumer.class, "fetcher");
    private static final Field BUFFER = field(AbstractFetch.class, "fetchBuffer");
    private static final Field QUEUE = field(FetchBuffer.class, "completedFetches");
    private static final Field BATCHES = field(CompletedFetch.class, "batches");
    private static final Field CURRENT_BATCH = field(CompletedFetch.class, "currentBatch");
    private static final Field POSITION = field(CompletedFetch.class, "nextFetchOffset");

    /** An uncompressed batch of this size can do no harm, and is often a single message, which the hook would slow. */
    private static final int HARMLESS_BYTES = 1024;

    interface Reader {
        /** @param position the offset from which the consumer has fetched, if this is the first batch of the fetch; else -1 */
        CloseableIterator<Record> recordsOf(DefaultRecordBatch batch, BufferSupplier buffers, long position);
    }

    private FetchHook() {}

    /** For a new consumer of the classic protocol. The reader is called on the thread that polls. */
    static void install(KafkaConsumer<?, ?> consumer, Reader reader) {
        set(QUEUE, get(BUFFER, get(FETCHER, delegateOf(consumer))), new ConcurrentLinkedQueue<CompletedFetch>() {
            @Override
            public boolean addAll(Collection<? extends CompletedFetch> fetches) {
                for (CompletedFetch fetch : fetches) {
                    // The fetch of a paused partition is queued again at each poll.
                    if (get(BATCHES, fetch) instanceof Iterator<?> batches && !(batches instanceof Hooked)) {
                        set(BATCHES, fetch, new Hooked(fetch, batches, reader));
                    }
                }
                return super.addAll(fetches);
            }
        });
    }

    /** The target, with another body for one of its methods. */
    static <T> T overriding(Class<T> type, T target, String name, Function<Object[], @Nullable Object> body) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    try {
                        return method.getName().equals(name) ? body.apply(arguments) : method.invoke(target, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getTargetException();
                    }
                }));
    }

    private static final class Hooked implements Iterator<RecordBatch> {
        private final CompletedFetch fetch;
        private final Iterator<?> batches;
        private final Reader reader;
        private int taken;

        Hooked(CompletedFetch fetch, Iterator<?> batches, Reader reader) {
            this.fetch = fetch;
            this.batches = batches;
            this.reader = reader;
        }

        @Override
        public boolean hasNext() {
            return batches.hasNext();
        }

        @Override
        public RecordBatch next() {
            RecordBatch next = (RecordBatch) batches.next();
            long position = taken++ == 0 ? (Long) get(POSITION, fetch) : -1;
            if (!(next instanceof DefaultRecordBatch batch)
                    || (!batch.isCompressed() && batch.sizeInBytes() <= HARMLESS_BYTES)) {
                return next;
            }
            return overriding(RecordBatch.class, batch, "streamingIterator", arguments -> {
                // The fetch calls its batch three times for each record, which is slow through a proxy.
                set(CURRENT_BATCH, fetch, batch);
                return reader.recordsOf(batch, (BufferSupplier) arguments[0], position);
            });
        }
    }
}
