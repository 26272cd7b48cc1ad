package weir.kafka.input;

import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import weir.kafka.workarounds.BundledRecords;
import weir.kafka.workarounds.Oversized;
import weir.message.Message;
import weir.message.SchemaHeaders;
import weir.value.Fields;

/** A consumer's records as messages, each of which is made when it is asked for. */
public final class ConsumedMessages {
    private final BundledRecords records;
    private final boolean withHeaders;
    private final long[] stamps;

    /** @param stamp the highest Kafka timestamp in their partition before them */
    public ConsumedMessages(BundledRecords records, long stamp, boolean withHeaders) {
        this.records = records;
        this.withHeaders = withHeaders;
        stamps = new long[records.size()];
        for (int at = 0; at < stamps.length; at++) {
            stamps[at] = Math.max(at == 0 ? stamp : stamps[at - 1], records.timestamp(at));
        }
    }

    public BundledRecords records() {
        return records;
    }

    /** The highest Kafka timestamp in their partition after them. */
    public long lastStamp() {
        return stamps[stamps.length - 1];
    }

    public List<Message> between(int from, int to) {
        List<Message> messages = new ArrayList<>(to - from);
        for (int at = from; at < to; at++) {
            messages.add(of(records.get(at), stamps[at], withHeaders));
        }
        return messages;
    }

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
