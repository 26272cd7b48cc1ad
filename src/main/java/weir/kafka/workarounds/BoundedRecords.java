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

    /** For fewer records, {@link RawRecords} gain nothing. */
    private static final int FEWEST_RAW = 32;

    private final BufferSupplier buffers;
    private final long rawAfter;

    /** It is overwritten, which is safe because the consumer copies a key and a value before it asks for more. */
    private final ByteBuffer block;

    private final InputStream inflated;
    private final BatchBase base;
    private int left;
    private long lastOffset = -1;
    private boolean allInflated;

    /**
     * @param rawAfter once it has given a record with this offset, one may stand for many, as {@link RawRecords}. The consumer must
     *     see singly those that it skips, and the first one that it has asked for
     */
    BoundedRecords(DefaultRecordBatch batch, BufferSupplier buffers, long rawAfter) {
        this.rawAfter = rawAfter;
        this.buffers = buffers;
        inflated = batch.recordInputStream(buffers);
        block = buffers.get(BLOCK_BYTES).limit(0);
        base = BatchBase.of(batch);
        left = batch.countOrNull();
    }

    @Override
    public boolean hasNext() {
        return left > 0;
    }

    @Override
    public Record next() {
        Record record = read();
        lastOffset = record.offset();
        return record;
    }

    private Record read() {
        try {
            if (!allInflated && block.remaining() < 2 * SMALL_BYTES) {
                block.compact();
                int read = inflated.readNBytes(block.array(), block.position(), block.remaining());
                allInflated = read < block.remaining();
                block.position(block.position() + read).flip();
            }
            Record many = lastOffset >= rawAfter && left >= FEWEST_RAW ? nextRaw() : null;
            if (many != null) {
                return many;
            }
            left--;
            int start = block.position();
            int size = ByteUtils.readVarint(block);
            if (size > SMALL_BYTES) {
                return readLarge(new SequenceInputStream(new ByteBufferInputStream(block), inflated), size);
            }
            Record record = base.parse(block.position(start));
            // The consumer does not copy headers, so a record that has any needs bytes of its own.
            return record.headers().length == 0
                    ? record
                    : base.parse(ByteBuffer.wrap(Arrays.copyOfRange(block.array(), start, block.position())));
        } catch (IOException | BufferUnderflowException e) {
            throw new KafkaException("the batch at offset " + base.offset() + " cannot be inflated", e);
        }
    }

    /** Takes the small records that lie whole in the block; null if they are too few. */
    private @Nullable Record nextRaw() {
        int start = block.position();
        int lastStart = start;
        int end = start;
        int count = 0;
        for (; count < Math.min(left, Bundle.MOST_RECORDS) && block.remaining() > Integer.BYTES; count++) {
            int size = ByteUtils.readVarint(block);
            if (size < 0 || size > Math.min(SMALL_BYTES, block.remaining())) {
                break;
            }
            lastStart = end;
            end = block.position() + size;
            block.position(end);
        }
        if (count < FEWEST_RAW) {
            block.position(start);
            return null;
        }
        left -= count;
        Header[] raw = {new RawRecords(Arrays.copyOfRange(block.array(), start, end), count, base)};
        return FetchHook.overriding(Record.class, base.parse(block.position(lastStart)), "headers", none -> raw);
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
        return base.parse(bytes.rewind());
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
        Record record = base.parse(ByteBuffer.wrap(cut.toByteArray()));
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
