package weir.kafka.workarounds;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.utils.internals.ByteUtils;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive records of one batch, still as bytes. The consumer sees only the last of them, with this as its only header, and
 * so moves past them all. They are parsed just before they are processed: objects made during a poll would have left the
 * processor's cache by then, and the garbage collector would have copied them. Tested by BundleIT.
 */
record RawRecords(byte[] bytes, int count, BatchBase base) implements Header {
    private static final String NAME = "weir.raw";
    private static final Headers NO_HEADERS = new RecordHeaders();

    /** Null for a record that stands only for itself. */
    static @Nullable RawRecords in(ConsumerRecord<?, ?> record) {
        return record.headers().lastHeader(NAME) instanceof RawRecords raw ? raw : null;
    }

    /** That of the first record for which it stands. */
    static long firstOffsetOf(ConsumerRecord<?, ?> record) {
        RawRecords raw = in(record);
        return raw == null
                ? record.offset()
                : raw.base.parse(ByteBuffer.wrap(raw.bytes)).offset();
    }

    /** @param last the record that has carried them */
    BundledRecords index(ConsumerRecord<byte[], byte[]> last) {
        return new IndexedRecords(last);
    }

    /** See {@link BoundedRecords} for the layout. Kafka's own parser, which makes three more objects, is left for headers. */
    private final class IndexedRecords implements BundledRecords {
        private final ConsumerRecord<byte[], byte[]> last;
        private final long[] timestamps = new long[count];
        private final int[] offsetDeltas = new int[count];

        // Where each record begins, and its key and value. The size of a null is negative.
        private final int[] starts = new int[count];
        private final int[] keyStarts = new int[count];
        private final int[] keySizes = new int[count];
        private final int[] valueStarts = new int[count];
        private final int[] valueSizes = new int[count];

        IndexedRecords(ConsumerRecord<byte[], byte[]> last) {
            this.last = last;
            ByteBuffer rest = ByteBuffer.wrap(bytes);
            for (int at = 0; at < count; at++) {
                note(at, rest);
            }
        }

        private void note(int at, ByteBuffer rest) {
            starts[at] = rest.position();
            int size = ByteUtils.readVarint(rest);
            int end = rest.position() + size;
            rest.get();
            timestamps[at] = base.timestampAt(ByteUtils.readVarlong(rest));
            offsetDeltas[at] = ByteUtils.readVarint(rest);
            keySizes[at] = ByteUtils.readVarint(rest);
            keyStarts[at] = rest.position();
            rest.position(keyStarts[at] + Math.max(0, keySizes[at]));
            valueSizes[at] = ByteUtils.readVarint(rest);
            valueStarts[at] = rest.position();
            rest.position(end);
        }

        @Override
        public int size() {
            return count;
        }

        @Override
        public long offset(int at) {
            return base.offset() + offsetDeltas[at];
        }

        @Override
        public long timestamp(int at) {
            return timestamps[at];
        }

        @Override
        public boolean tryRead(int at, ValueReader reader) {
            return valueSizes[at] >= 0 && reader.tryRead(bytes, valueStarts[at], valueStarts[at] + valueSizes[at]);
        }

        @Override
        public ConsumerRecord<byte[], byte[]> get(int at) {
            boolean hasHeaders = bytes[valueStarts[at] + Math.max(0, valueSizes[at])] != 0;
            return new ConsumerRecord<>(
                    last.topic(),
                    last.partition(),
                    offset(at),
                    timestamps[at],
                    last.timestampType(),
                    keySizes[at],
                    valueSizes[at],
                    copy(keyStarts[at], keySizes[at]),
                    copy(valueStarts[at], valueSizes[at]),
                    hasHeaders
                            ? new RecordHeaders(
                                    base.parse(ByteBuffer.wrap(bytes).position(starts[at]))
                                            .headers())
                            : NO_HEADERS,
                    last.leaderEpoch());
        }

        private byte @Nullable [] copy(int start, int size) {
            return size < 0 ? null : Arrays.copyOfRange(bytes, start, start + size);
        }
    }

    @Override
    public String key() {
        return NAME;
    }

    @Override
    public byte[] value() {
        return bytes;
    }
}
