package weir.kafka.workarounds;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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
    List<ConsumerRecord<byte[], byte[]>> parse(ConsumerRecord<byte[], byte[]> last) {
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>(count);
        for (ByteBuffer rest = ByteBuffer.wrap(bytes); rest.hasRemaining(); ) {
            records.add(next(rest, last));
        }
        return records;
    }

    /** Kafka's own parser, which makes three more objects, is left for headers. See {@link BoundedRecords} for the layout. */
    private ConsumerRecord<byte[], byte[]> next(ByteBuffer rest, ConsumerRecord<byte[], byte[]> last) {
        int start = rest.position();
        ByteUtils.readVarint(rest);
        rest.get();
        long timestamp = base.timestampAt(ByteUtils.readVarlong(rest));
        long offset = base.offset() + ByteUtils.readVarint(rest);
        int keySize = ByteUtils.readVarint(rest);
        byte[] key = take(rest, keySize);
        int valueSize = ByteUtils.readVarint(rest);
        byte[] value = take(rest, valueSize);
        Headers headers = ByteUtils.readVarint(rest) == 0
                ? NO_HEADERS
                : new RecordHeaders(base.parse(rest.position(start)).headers());
        return new ConsumerRecord<>(
                last.topic(),
                last.partition(),
                offset,
                timestamp,
                last.timestampType(),
                keySize,
                valueSize,
                key,
                value,
                headers,
                last.leaderEpoch());
    }

    private byte @Nullable [] take(ByteBuffer rest, int size) {
        if (size < 0) {
            return null;
        }
        int start = rest.position();
        return Arrays.copyOfRange(bytes, start, rest.position(start + size).position());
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
