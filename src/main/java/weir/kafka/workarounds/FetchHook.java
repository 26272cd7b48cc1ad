package weir.kafka.workarounds;

import java.lang.reflect.Field;
import java.util.Collection;
import java.util.Iterator;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.internals.AbstractFetch;
import org.apache.kafka.clients.consumer.internals.ClassicKafkaConsumer;
import org.apache.kafka.clients.consumer.internals.CompletedFetch;
import org.apache.kafka.clients.consumer.internals.FetchBuffer;
import org.apache.kafka.common.record.internal.RecordBatch;

/**
 * Passes each batch that a consumer has fetched through a function, before any of it is inflated. Kafka has no public
 * way to that, so this sets two private fields. BoundedConsumerIT fails if an upgrade changes what they mean.
 */
final class FetchHook {
    private static final Field DELEGATE = field(KafkaConsumer.class, "delegate");
    private static final Field FETCHER = field(ClassicKafkaConsumer.class, "fetcher");
    private static final Field BUFFER = field(AbstractFetch.class, "fetchBuffer");
    private static final Field QUEUE = field(FetchBuffer.class, "completedFetches");
    private static final Field BATCHES = field(CompletedFetch.class, "batches");

    private FetchHook() {}

    private static Field field(Class<?> owner, String name) {
        try {
            Field field = owner.getDeclaredField(name);
            field.setAccessible(true);
            return field;
        } catch (NoSuchFieldException e) {
            throw changed(e);
        }
    }

    /** For a new consumer of the classic protocol. The function is called on the thread that polls. */
    static void install(KafkaConsumer<?, ?> consumer, UnaryOperator<RecordBatch> screen) {
        try {
            QUEUE.set(BUFFER.get(FETCHER.get(DELEGATE.get(consumer))), new ConcurrentLinkedQueue<CompletedFetch>() {
                @Override
                public boolean addAll(Collection<? extends CompletedFetch> fetches) {
                    fetches.forEach(fetch -> screen(fetch, screen));
                    return super.addAll(fetches);
                }
            });
        } catch (IllegalAccessException e) {
            throw changed(e);
        }
    }

    private static void screen(CompletedFetch fetch, UnaryOperator<RecordBatch> screen) {
        try {
            // The fetch of a paused partition is queued again at each poll.
            if (BATCHES.get(fetch) instanceof Iterator<?> batches && !(batches instanceof Screened)) {
                BATCHES.set(fetch, new Screened(batches, screen));
            }
        } catch (IllegalAccessException e) {
            throw changed(e);
        }
    }

    private static LinkageError changed(ReflectiveOperationException cause) {
        return new LinkageError("weir does not know this version of Kafka's consumer", cause);
    }

    private record Screened(Iterator<?> batches, UnaryOperator<RecordBatch> screen) implements Iterator<RecordBatch> {
        @Override
        public boolean hasNext() {
            return batches.hasNext();
        }

        @Override
        public RecordBatch next() {
            return screen.apply((RecordBatch) batches.next());
        }
    }
}
