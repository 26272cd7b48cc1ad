package weir.kafka.workarounds;

import java.nio.ByteBuffer;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.DefaultRecord;
import org.apache.kafka.common.record.internal.DefaultRecordBatch;
import org.apache.kafka.common.record.internal.Record;
import org.jspecify.annotations.Nullable;

/**
 * What the records of a batch count their offsets and times from. Tested by BundleIT.
 *
 * @param appendTime the broker's, where that replaces the times of all records
 */
record BatchBase(
        long offset, long timestamp, int sequence, @Nullable Long appendTime) {
    static BatchBase of(DefaultRecordBatch batch) {
        Long appendTime = batch.timestampType() == TimestampType.LOG_APPEND_TIME ? batch.maxTimestamp() : null;
        return new BatchBase(batch.baseOffset(), batch.baseTimestamp(), batch.baseSequence(), appendTime);
    }

    /** Moves the buffer past the record. */
    Record parse(ByteBuffer record) {
        return DefaultRecord.readFrom(record, offset, timestamp, sequence, appendTime);
    }

    long timestampAt(long delta) {
        return appendTime != null ? appendTime : timestamp + delta;
    }
}
