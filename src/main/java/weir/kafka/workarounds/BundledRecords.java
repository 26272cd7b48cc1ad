package weir.kafka.workarounds;

import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** The records of a {@link Bundle}, by their places in it. Only {@link #get} may have to make an object. */
public interface BundledRecords {
    interface ValueReader {
        boolean tryRead(byte[] bytes, int from, int to);
    }

    int size();

    long offset(int at);

    long timestamp(int at);

    /** Returns what the reader does; false for a tombstone and for an {@link Oversized} record. */
    boolean tryRead(int at, ValueReader reader);

    ConsumerRecord<byte[], byte[]> get(int at);

    record ParsedRecords(List<ConsumerRecord<byte[], byte[]>> records) implements BundledRecords {
        @Override
        public int size() {
            return records.size();
        }

        @Override
        public long offset(int at) {
            return get(at).offset();
        }

        @Override
        public long timestamp(int at) {
            return get(at).timestamp();
        }

        @Override
        public boolean tryRead(int at, ValueReader reader) {
            byte[] value = get(at).value();
            return value != null && Oversized.rejectionOf(get(at)) == null && reader.tryRead(value, 0, value.length);
        }

        @Override
        public ConsumerRecord<byte[], byte[]> get(int at) {
            return records.get(at);
        }
    }
}
