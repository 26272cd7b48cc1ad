package weir.kafka.input;

import java.nio.charset.StandardCharsets;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import weir.kafka.workarounds.Oversized;
import weir.message.Message;
import weir.value.Fields;
import weir.value.Value;

/** Makes messages of a consumer's records. */
public final class ConsumedMessages {
    private ConsumedMessages() {}

    /** @param stamp the highest Kafka timestamp in its partition so far */
    public static Message of(ConsumerRecord<byte[], byte[]> record, long stamp, boolean withHeaders) {
        return new Message(
                record.topic(),
                record.partition(),
                record.offset(),
                stamp,
                record.timestamp(),
                record.key(),
                withHeaders ? fieldsOf(record.headers()) : Fields.EMPTY,
                record.value(),
                Oversized.rejectionOf(record));
    }

    private static Fields fieldsOf(Headers written) {
        Fields.Builder headers = new Fields.Builder();
        for (Header header : written) {
            byte[] value = header.value();
            Value text = value == null ? Value.NULL : new Value.Text(new String(value, StandardCharsets.UTF_8));
            headers.put(header.key(), text);
        }
        return headers.build();
    }
}
