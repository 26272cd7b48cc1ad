package weir.kafka.workarounds;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.record.internal.DefaultRecordBatch;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.utils.internals.BufferSupplier;
import org.apache.kafka.common.utils.internals.CloseableIterator;
import org.jspecify.annotations.Nullable;

/**
 * A consumer whose polls fit the heap, however well their input was packed: Kafka's fetch sizes count compressed bytes.
 * A record that is too large comes as an {@link Oversized} one, and a poll ends once it holds enough. Tested by
 * BoundedConsumerIT.
 */
public class BoundedConsumer extends KafkaConsumer<byte[], byte[]> {
    private static final int POLL_BYTES = 16 << 20;
    private static final int HEAP_BYTES_OF_A_HEADER = 150;

    /** A poll ends at 1 MiB of {@link RawRecords}. More would wait for so long that they are moved to the old generation. */
    private static final long RAW_WEIGHT = POLL_BYTES >> 20;

    /** On this the consumer returns what it has, and offers the same record again at the next poll. */
    private static final SerializationException ENOUGH = new SerializationException("enough for one poll");

    private long polledBytes;

    public BoundedConsumer(Map<String, Object> config) {
        this(config, new ByteArrayDeserializer(), false);
    }

    /** @param bundles whether its records go into {@link Bundle}s, so that one may stand for many */
    BoundedConsumer(Map<String, Object> config, ByteArrayDeserializer keys, boolean bundles) {
        super(classic(config), keys, new ByteArrayDeserializer());
        FetchHook.install(
                this, (batch, buffers, position) -> recordsOf(batch, buffers, bundles ? position : Long.MAX_VALUE));
    }

    private static Map<String, Object> classic(Map<String, Object> config) {
        Map<String, Object> classic = new HashMap<>(config);
        classic.put(ConsumerConfig.GROUP_PROTOCOL_CONFIG, "classic");
        return classic;
    }

    @Override
    public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
        polledBytes = 0;
        try {
            return super.poll(timeout);
        } catch (SerializationException e) {
            if (e != ENOUGH) {
                throw e;
            }
            // All that was inflated lay before the position.
            return ConsumerRecords.empty();
        }
    }

    private Counted recordsOf(DefaultRecordBatch batch, BufferSupplier buffers, long rawAfter) {
        return new Counted(
                batch.isCompressed() ? new BoundedRecords(batch, buffers, rawAfter) : batch.streamingIterator(buffers));
    }

    /** Counts records towards the poll. Once that is full, a record throws when the consumer asks for its key. */
    private final class Counted implements CloseableIterator<Record> {
        private final CloseableIterator<Record> records;

        Counted(CloseableIterator<Record> records) {
            this.records = records;
        }

        @Override
        public boolean hasNext() {
            return records.hasNext();
        }

        @Override
        public Record next() {
            Record record = records.next();
            if (polledBytes > POLL_BYTES) {
                return FetchHook.overriding(Record.class, record, "key", none -> keyIfThereIsRoom(record));
            }
            count(record);
            return record;
        }

        private @Nullable ByteBuffer keyIfThereIsRoom(Record record) {
            if (polledBytes > POLL_BYTES) {
                throw ENOUGH;
            }
            count(record);
            return record.key();
        }

        private void count(Record record) {
            polledBytes += record.sizeInBytes();
            for (Header header : record.headers()) {
                polledBytes +=
                        header instanceof RawRecords raw ? RAW_WEIGHT * raw.bytes().length : HEAP_BYTES_OF_A_HEADER;
            }
        }

        @Override
        public void close() {
            records.close();
        }
    }
}
