package weir.kafka.workarounds;

import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;
import weir.message.Rejection;

/**
 * The only header of a record that was too large to read, and has just the start of its key and value. It is known by
 * its class, so no producer can send one. Tested by BoundedConsumerIT.
 */
public record Oversized(String detail) implements Header {
    private static final String NAME = "weir.oversized";

    /** Null for a record that is whole. */
    public static @Nullable Rejection rejectionOf(ConsumerRecord<?, ?> record) {
        return record.headers().lastHeader(NAME) instanceof Oversized oversized
                ? new Rejection(Rejection.Reason.TOO_LARGE, oversized.detail)
                : null;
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
