package weir.kafka;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.Uuid;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.Store;

/**
 * How far a task has read each of its topics, stored with its state. A group's offsets expire after a week of downtime
 * and can be reset by hand; these cannot, so no message is ever counted twice.
 */
final class Positions {
    static final class Position {
        private final Uuid topicId;
        private long offset = -1;
        private long stamp;

        private Position(Uuid topicId) {
            this.topicId = topicId;
        }

        /** Returns false for a message that was read before. */
        boolean advance(long nextOffset, long timestamp) {
            if (nextOffset <= offset) {
                return false;
            }
            offset = nextOffset;
            stamp = Math.max(stamp, timestamp);
            return true;
        }

        /** Of the last message read; -1 before the first. */
        long offset() {
            return offset;
        }

        /** The highest timestamp so far. */
        long stamp() {
            return stamp;
        }
    }

    private final Store store;
    private final Map<String, Position> byTopic = new HashMap<>();

    Positions(Store store, Map<String, Uuid> topicIds) {
        this.store = store;
        topicIds.forEach((topic, id) -> byTopic.put(topic, new Position(id)));
        byte[] stored = store.get(TaskKeys.POSITIONS);
        for (Decoder in = stored == null ? new Decoder(new byte[0]) : Decoder.versioned(stored); in.hasMore(); ) {
            String topic = in.text();
            Position position = new Position(new Uuid(in.fixed(), in.fixed()));
            position.advance(in.signed(), in.count());
            // One that the config no longer names is kept for the day that it does again.
            if (topicIds.getOrDefault(topic, position.topicId).equals(position.topicId)) {
                byTopic.put(topic, position);
            }
        }
    }

    Position of(String topic) {
        return Objects.requireNonNull(byTopic.get(topic), topic);
    }

    /** @param readingsWait then it takes a format at which a release that would overlook those readings stops */
    void save(boolean readingsWait) {
        Encoder out = readingsWait ? Encoder.compact(64) : Encoder.versioned();
        byTopic.forEach((topic, position) -> out.text(topic)
                .fixed(position.topicId.getMostSignificantBits())
                .fixed(position.topicId.getLeastSignificantBits())
                .signed(position.offset)
                .count(position.stamp));
        store.put(TaskKeys.POSITIONS, out.toBytes());
    }
}
