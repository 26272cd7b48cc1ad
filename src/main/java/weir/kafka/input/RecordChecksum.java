package weir.kafka.input;

import java.util.Arrays;
import java.util.zip.CRC32C;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;

/**
 * One record that was read. While the same record is at that offset, the log is the one that it was read from. Most are
 * replaced before anything stores or compares them, so the checksum is computed on first use.
 */
final class RecordChecksum {
    private final long offset;
    private @Nullable ConsumerRecord<byte[], byte[]> pending;
    private int checksum;

    private RecordChecksum(long offset, @Nullable ConsumerRecord<byte[], byte[]> pending, int checksum) {
        this.offset = offset;
        this.pending = pending;
        this.checksum = checksum;
    }

    static RecordChecksum of(ConsumerRecord<byte[], byte[]> record) {
        return new RecordChecksum(record.offset(), record, 0);
    }

    long offset() {
        return offset;
    }

    boolean matches(ConsumerRecord<byte[], byte[]> record) {
        return offset == record.offset() && checksum() == of(record).checksum();
    }

    /** Lets go of the record. A {@link LogCheck} calls this from a thread of its own. */
    synchronized int checksum() {
        if (pending != null) {
            CRC32C crc = new CRC32C();
            crc.update(new Encoder().signed(pending.timestamp()).toBytes());
            for (byte[] part : Arrays.asList(pending.key(), pending.value())) {
                if (part != null) {
                    crc.update(part);
                }
            }
            checksum = (int) crc.getValue();
            pending = null;
        }
        return checksum;
    }

    void write(Encoder out) {
        out.count(offset).signed(checksum());
    }

    static RecordChecksum read(Decoder in) {
        return new RecordChecksum(in.count(), null, (int) in.signed());
    }
}
