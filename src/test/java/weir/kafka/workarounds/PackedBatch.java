package weir.kafka.workarounds;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.DefaultRecord;
import org.apache.kafka.common.record.internal.DefaultRecordBatch;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.ProduceRequest;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.common.utils.internals.ByteBufferOutputStream;
import org.apache.kafka.common.utils.internals.ByteUtils;
import weir.testing.Messages;
import weir.testing.SharedBroker;
import weir.testing.Topic;

/** One batch for partition 0, compressed as it is written. Kafka's producer would need all of it on the heap. */
final class PackedBatch {
    private static final byte[] ZEROS = new byte[1 << 20];
    private static final short PRODUCE_VERSION = 9;

    enum Part {
        KEY,
        VALUE,
        HEADER
    }

    private final CompressionType codec;
    private final ByteBufferOutputStream packed = new ByteBufferOutputStream(1 << 20);
    private final DataOutputStream records;
    private int count;

    PackedBatch(CompressionType codec) {
        this.codec = codec;
        packed.position(DefaultRecordBatch.RECORD_BATCH_OVERHEAD);
        records = new DataOutputStream(Compression.of(codec).build().wrapForOutput(packed, RecordBatch.MAGIC_VALUE_V2));
    }

    PackedBatch message(String value) throws IOException {
        return message(value, 0);
    }

    PackedBatch message(String value, int emptyHeaders) throws IOException {
        Header[] headers = new Header[emptyHeaders];
        Arrays.fill(headers, new RecordHeader("", null));
        DefaultRecord.writeTo(records, count++, 0, null, ByteBuffer.wrap(Messages.utf8(value)), headers);
        return this;
    }

    /** A record with nothing but this many zeros in that part. */
    PackedBatch zeros(Part part, int bytes) throws IOException {
        // A length of -1 is written as 1, and a count of 1 as 2.
        byte[] before = switch (part) {
            case KEY -> new byte[0];
            case VALUE -> new byte[] {1};
            case HEADER -> new byte[] {1, 1, 2, 0};
        };
        byte[] after = switch (part) {
            case KEY -> new byte[] {1, 0};
            case VALUE -> new byte[] {0};
            case HEADER -> new byte[0];
        };
        ByteUtils.writeVarint(
                2
                        + ByteUtils.sizeOfVarint(count)
                        + before.length
                        + ByteUtils.sizeOfVarint(bytes)
                        + bytes
                        + after.length,
                records);
        records.write(new byte[2]);
        ByteUtils.writeVarint(count++, records);
        records.write(before);
        ByteUtils.writeVarint(bytes, records);
        for (int left = bytes; left > 0; left -= ZEROS.length) {
            records.write(ZEROS, 0, Math.min(left, ZEROS.length));
        }
        records.write(after);
        return this;
    }

    void sendTo(Topic topic) throws IOException {
        records.close();
        ByteBuffer batch = packed.buffer().flip();
        long now = System.currentTimeMillis();
        DefaultRecordBatch.writeHeader(
                batch,
                0,
                count - 1,
                batch.limit(),
                RecordBatch.MAGIC_VALUE_V2,
                codec,
                TimestampType.CREATE_TIME,
                now,
                now,
                -1,
                (short) -1,
                -1,
                false,
                false,
                false,
                -1,
                count);
        ProduceRequestData data = new ProduceRequestData().setAcks((short) -1).setTimeoutMs(60_000);
        data.topicData()
                .add(new ProduceRequestData.TopicProduceData()
                        .setName(topic.name())
                        .setPartitionData(List.of(new ProduceRequestData.PartitionProduceData()
                                .setRecords(MemoryRecords.readableRecords(batch.rewind())))));
        RequestHeader header = new RequestHeader(ApiKeys.PRODUCE, PRODUCE_VERSION, "test", 1);
        byte[] request = Utils.toArray(new ProduceRequest(data, PRODUCE_VERSION).serializeWithHeader(header));
        // This waits until the partition has a leader.
        SharedBroker.await(SharedBroker.admin()
                .listOffsets(Map.of(new TopicPartition(topic.name(), 0), OffsetSpec.latest()))
                .all());
        try (Socket socket = new Socket(Utils.getHost(SharedBroker.address()), Utils.getPort(SharedBroker.address()))) {
            DataOutputStream out = new DataOutputStream(socket.getOutputStream());
            out.writeInt(request.length);
            out.write(request);
            DataInputStream in = new DataInputStream(socket.getInputStream());
            AbstractResponse response =
                    AbstractResponse.parseResponse(ByteBuffer.wrap(in.readNBytes(in.readInt())), header);
            assertThat(response.errorCounts()).as("%s", response).containsOnlyKeys(Errors.NONE);
        }
    }
}
