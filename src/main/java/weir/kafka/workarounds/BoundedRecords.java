package weir.kafka.workarounds;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.DefaultRecord;
import org.apache.kafka.common.record.internal.DefaultRecordBatch;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.utils.internals.BufferSupplier;
import org.apache.kafka.common.utils.internals.ByteBufferInputStream;
import org.apache.kafka.common.utils.internals.ByteUtils;
import org.apache.kafka.common.utils.internals.CloseableIterator;
import org.jspecify.annotations.Nullable;
import weir.aggregate.Aggregates;
import weir.json.Json;

/**
 * Inflates a batch block by block. It skips a record that is too large and gives an {@link Oversized} one in its place.
 * Kafka's own limit serves only brokers, and gives up the rest of the batch. Tested by BoundedConsumerIT.
 *
 * <p>A record is its size, a byte of attributes, a time, an offset, a key, a value, a count of headers, and those.
 */
final class BoundedRecords implements CloseableIterator<Record> {
    /** The largest value, and room for a key and headers. */
    private static final int MOST_BYTES = Json.MAX_BYTES + (1 << 20);

    /** A header can be two bytes in a record, and over a hundred on the heap. */
    private static final int MOST_HEADERS = 10_000;

    /** Of an oversized key or value: all that a dead letter can hold. */
    private static final int KEPT_BYTES = Aggregates.LARGEST_ROW;

    private static final int BLOCK_BYTES = 64 << 10;

    /** A record up to this size is parsed in the block. It has no room for too many headers. */
    private static final int SMALL_BYTES = 4 << 10;

    private final BufferSupplier buffers;

    /** It is overwritten, which is safe because the consumer copies a key and a value before it asks for more. */
    private final ByteBuffer block;

    private final InputStream inflated;
    private final long baseOffset;
    private final long baseTimestamp;
    private final int baseSequence;
    private final @Nullable Long appendTime;
    private int left;
    private boolean allInflated;

    BoundedRecords(DefaultRecordBatch batch, BufferSupplier buffers) {
        this.buffers = buffers;
        inflated = batch.recordInputStream(buffers);
        block = buffers.get(BLOCK_BYTES).limit(0);
        baseOffset = batch.baseOffset();
        baseTimestamp = batch.baseTimestamp();
        baseSequence = batch.baseSequence();
        appendTime = batch.timestampType() == TimestampType.LOG_APPEND_TIME ? batch.maxTimestamp() : null;
        left = batch.countOrNull();
    }

    @Override
    public boolean hasNext() {
        return left > 0;
    }

    @Override
    public Record next() {
        left--;
        try {
            if (!allInflated && block.remaining() < 2 * SMALL_BYTES) {
                block.compact();
                int read = inflated.readNBytes(block.array(), block.position(), block.remaining());
                allInflated = read < block.remaining();
                block.position(block.position() + read).flip();
            }
            int start = block.position();
            int size = ByteUtils.readVarint(block);
            if (size > SMALL_BYTES) {
                return readLarge(new SequenceInputStream(new ByteBufferInputStream(block), inflated), size);
            }
            Record record = parse(block.position(start));
            // The consumer does not copy headers, so a record that has any needs bytes of its own.
            return record.headers().length == 0
                    ? record
                    : parse(ByteBuffer.wrap(Arrays.copyOfRange(block.array(), start, block.position())));
        } catch (IOException | BufferUnderflowException e) {
            throw new KafkaException("the batch at offset " + baseOffset + " cannot be inflated", e);
        }
    }

    private Record readLarge(InputStream body, int size) throws IOException {
        if (size > MOST_BYTES) {
            return standIn(
                    body, size, "the message has " + size + " bytes with its key and headers, and the limit is 16 MiB");
        }
        ByteBuffer bytes = ByteBuffer.allocate(ByteUtils.sizeOfVarint(size) + size);
        ByteUtils.writeVarint(size, bytes);
        if (body.readNBytes(bytes.array(), bytes.position(), size) < size) {
            throw new IOException("it ends within a record");
        }
        if (size > 2 * MOST_HEADERS && headersIn(bytes.duplicate()) > MOST_HEADERS) {
            return standIn(
                    new ByteBufferInputStream(bytes), size, "the message has more than " + MOST_HEADERS + " headers");
        }
        return parse(bytes.rewind());
    }

    private Record parse(ByteBuffer record) {
        return DefaultRecord.readFrom(record, baseOffset, baseTimestamp, baseSequence, appendTime);
    }

    private static int headersIn(ByteBuffer body) {
        body.get();
        ByteUtils.readVarlong(body);
        ByteUtils.readVarint(body);
        for (int part = 0; part < 2; part++) {
            int length = ByteUtils.readVarint(body);
            body.position(body.position() + Math.max(0, length));
        }
        return ByteUtils.readVarint(body);
    }

    /** Reads the body of a record to its end. */
    private Record standIn(InputStream body, int size, String detail) throws IOException {
        body.skipNBytes(1);
        long time = ByteUtils.readVarlong(body);
        int offset = ByteUtils.readVarint(body);
        int keyLength = ByteUtils.readVarint(body);
        ByteBuffer key = startOf(body, keyLength);
        int valueLength = ByteUtils.readVarint(body);
        ByteBuffer value = startOf(body, valueLength);
        int headerCountBytes = 1;
        int read = DefaultRecord.sizeOfBodyInBytes(offset, time, keyLength, valueLength, Record.EMPTY_HEADERS)
                - headerCountBytes;
        body.skipNBytes(size - read);

        ByteArrayOutputStream cut = new ByteArrayOutputStream();
        DefaultRecord.writeTo(
                new DataOutputStream(cut), offset, time, key, value, new Header[] {new Oversized(detail)});
        Record record = parse(ByteBuffer.wrap(cut.toByteArray()));
        record.headers()[0] = new Oversized(detail);
        return record;
    }

    private static @Nullable ByteBuffer startOf(InputStream body, int length) throws IOException {
        if (length < 0) {
            return null;
        }
        byte[] start = body.readNBytes(Math.min(length, KEPT_BYTES));
        body.skipNBytes(length - start.length);
        return ByteBuffer.wrap(start);
    }

    @Override
    public void close() {
        try {
            inflated.close();
            buffers.release(block);
        } catch (IOException e) {
            throw new KafkaException(e);
        }
    }
}
