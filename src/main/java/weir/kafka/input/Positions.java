package weir.kafka.input;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.Uuid;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.kafka.store.TaskKeys;
import weir.store.Store;

/**
 * How far a task has read each of its topics, stored with its state. A group's offsets expire after a week of downtime
 * and can be moved by hand, so a task goes on from these: no message is counted twice, and none is skipped unseen.
 */
public final class Positions {
    private final Store store;

    /** Includes topics that the config no longer names, in case it names them again. */
    private final Map<String, Position> byTopic = new HashMap<>();

    private boolean changed;

    public Positions(Store store, Map<String, Uuid> topicIds) {
        this.store = store;
        topicIds.forEach((topic, id) -> byTopic.put(topic, Position.unknown(id)));
        for (Decoder in = store.open(TaskKeys.POSITIONS); in != null && in.hasMore(); ) {
            String topic = in.text();
            Position position = Position.read(in);
            if (position.next() >= 0) {
                byTopic.put(topic, position);
            }
        }
    }

    public Position of(String topic) {
        return Objects.requireNonNull(byTopic.get(topic), topic);
    }

    @SuppressWarnings("ReferenceEquality")
    public void set(String topic, Position position) {
        // By identity, since most calls give back what they got.
        changed |= byTopic.put(topic, position) != position;
    }

    /** Since the last {@link #save}. */
    public boolean hasChanged() {
        return changed;
    }

    /** Only a change is written. A task whose group has no offsets is not fenced, and must not undo what its successor has read. */
    public void save() {
        if (!changed) {
            return;
        }
        changed = false;
        Encoder out = Encoder.extended(128);
        byTopic.forEach((topic, position) -> position.write(out.text(topic)));
        store.put(TaskKeys.POSITIONS, out.toBytes());
    }
}
