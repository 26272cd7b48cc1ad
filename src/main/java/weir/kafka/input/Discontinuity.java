package weir.kafka.input;

import org.apache.kafka.common.TopicPartition;

/**
 * A break in a partition's log, at which input may have been lost.
 *
 * @param from the first offset concerned
 * @param until the offset after the last
 */
public record Discontinuity(Cause kind, TopicPartition partition, long from, long until) {
    public enum Cause {
        /** These offsets were deleted before they were read. */
        DELETED,
        /** These offsets were read, and are now those of other records. What followed them was never seen. */
        TRUNCATED,
        /** The topic was re-created, or its log truncated to nothing. */
        RECREATED
    }

    public String detail() {
        String offsets = "offsets " + from + " to " + (until - 1);
        return switch (kind) {
            case DELETED -> offsets + " were deleted before they were read";
            case TRUNCATED ->
                "the log was truncated: " + offsets
                        + " had been read and still count, and any after them are lost; reading goes on at offset "
                        + from;
            case RECREATED ->
                "the topic was re-created, or its log truncated to nothing: it had been read up to offset "
                        + (until - 1) + ", and any messages after that are lost; reading goes on at offset " + from;
        };
    }
}
