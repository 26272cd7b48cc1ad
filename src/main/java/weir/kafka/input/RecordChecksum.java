package weir.kafka.input;

import java.util.Arrays;
import java.util.zip.CRC32C;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;

/** One record that was read. While the same record stands at that offset, the log is the one that it was read from. */
record RecordChecksum(long offset, int checksum) {
    static RecordChecksum of(ConsumerRecord<byte[], byte[]> record) {
        CRC32C checksum = new CRC32C();
        checksum.update(new Encoder().signed(record.timestamp()).toBytes());
        for (byte[] part : Arrays.asList(record.key(), record.value())) {
            if (part != null) {
                checksum.update(part);
            }
        }
        return new RecordChecksum(record.offset(), (int) checksum.getValue());
    }

    static void write(@Nullable RecordChecksum landmark, Encoder out) {
        out.flag(landmark != null);
        if (landmark != null) {
            out.count(landmark.offset).signed(landmark.checksum);
        }
    }

    static @Nullable RecordChecksum read(Decoder in) {
        return in.flag() ? new RecordChecksum(in.count(), (int) in.signed()) : null;
    }
}
