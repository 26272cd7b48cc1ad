package weir.fold;

import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.time.Times;

/**
 * Places where a timeline does not go on from the readings before it, but from a state that a backfill worked out. The
 * readings before may have expired, or may have been decoded by another table. Nothing crosses one, in either direction.
 */
public final class RestorePoints {
    public record State(byte[] reviewed, byte[] folded) {
        public static final State START = new State(new byte[0], new byte[0]);

        public void write(Encoder out) {
            out.bytes(reviewed).bytes(folded);
        }

        public static State read(Decoder in) {
            return new State(in.bytes(), in.bytes());
        }
    }

    private final TreeMap<Long, State> states = new TreeMap<>();

    RestorePoints() {}

    /** Null removes it. */
    public void set(long time, @Nullable State state) {
        states.compute(time, (same, old) -> state);
    }

    @Nullable
    State between(@Nullable Segment before, long time) {
        return between(before == null ? -Times.NEVER : before.from.time(), time);
    }

    /** The last one after the first time, and no later than the second. */
    @Nullable
    State between(long after, long time) {
        Map.Entry<Long, State> last = states.isEmpty() ? null : states.floorEntry(time);
        return last != null && last.getKey() > after ? last.getValue() : null;
    }

    void write(Encoder out) {
        out.count(states.size());
        states.forEach((time, state) -> state.write(out.signed(time)));
    }

    void read(Decoder in) {
        in.repeat(() -> states.put(in.signed(), State.read(in)));
    }
}
