package weir.kafka.input;

import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import weir.kafka.workarounds.Oversized;
import weir.message.Message;
import weir.message.SchemaHeaders;
import weir.value.Fields;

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
        Header[] all = written.toArray();
        if (all.length == 0) {
            return Fields.EMPTY;
        }
        Fields.Builder headers = new Fields.Builder(all.length);
        for (Header header : all) {
            headers.put(header.key(), SchemaHeaders.toValue(header.key(), header.value()));
        }
        return headers.build();
    }
}
