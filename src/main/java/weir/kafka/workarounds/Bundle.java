package weir.kafka.workarounds;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive records of one partition, which pass through Streams as one. Its queues, metrics and contexts cost more for
 * each record than a window does. The stand-in has the first one's offset, which is the offset that Streams commits
 * while the bundle waits, and carries the records in a header that is never written anywhere. Tested by BundleIT.
 */
public record Bundle(List<ConsumerRecord<byte[], byte[]>> records) implements Header {
    private static final String NAME = "weir.bundle";

    /** A bundle is processed in one go, between commits and ticks. */
    static final int MOST_RECORDS = 500;

    private static final int MOST_BYTES = 256 << 10;

    public static List<ConsumerRecord<byte[], byte[]>> standInsFor(List<ConsumerRecord<byte[], byte[]>> records) {
        List<ConsumerRecord<byte[], byte[]>> standIns = new ArrayList<>();
        for (int start = 0, end = 0; start < records.size(); start = end) {
            end = endOf(records, start);
            standIns.add(new Bundle(records.subList(start, end)).standIn());
        }
        return standIns;
    }

    /** {@link RawRecords} are a bundle of their own. */
    private static int endOf(List<ConsumerRecord<byte[], byte[]>> records, int start) {
        int most = Math.min(records.size(), start + MOST_RECORDS);
        int end = start;
        for (long bytes = 0; end < most && bytes < MOST_BYTES && RawRecords.in(records.get(end)) == null; end++) {
            bytes += records.get(end).serializedValueSize();
        }
        return Math.max(end, start + 1);
    }

    private ConsumerRecord<byte[], byte[]> standIn() {
        ConsumerRecord<byte[], byte[]> first = records.get(0);
        return new ConsumerRecord<>(
                first.topic(),
                first.partition(),
                RawRecords.firstOffsetOf(first),
                first.timestamp(),
                TimestampType.CREATE_TIME,
                0,
                0,
                value(),
                value(),
                new RecordHeaders(List.of(this)),
                first.leaderEpoch());
    }

    BundledRecords open() {
        RawRecords raw = RawRecords.in(records.get(0));
        return raw == null ? new BundledRecords.ParsedRecords(records) : raw.index(records.get(0));
    }

    /** What the record stands for: itself, if it came through a test driver. */
    public static BundledRecords recordsOf(Record<byte @Nullable [], byte @Nullable []> record, RecordMetadata place) {
        if (record.headers().lastHeader(NAME) instanceof Bundle bundle) {
            return bundle.open();
        }
        return new BundledRecords.ParsedRecords(List.of(new ConsumerRecord<>(
                place.topic(),
                place.partition(),
                place.offset(),
                record.timestamp(),
                TimestampType.CREATE_TIME,
                0,
                0,
                record.key(),
                record.value(),
                record.headers(),
                Optional.empty())));
    }

    @Override
    public String key() {
        return NAME;
    }

    @Override
    public byte[] value() {
        return new byte[0];
    }
}
