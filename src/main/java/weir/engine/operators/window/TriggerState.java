package weir.engine.operators.window;

import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.time.Times;
import weir.window.Ranges;

/** What the {@link Trigger} keeps for one series, so that it need not look at every window. */
final class TriggerState {
    /** Covers every window that is dirty or not closed. */
    final Ranges pending = new Ranges();

    /** Covers every window that is dirty. */
    final Ranges dirty = new Ranges();

    /** No record before this time can close a pending window. */
    long nextDue = Times.NEVER;

    /** Whether the key's time has passed windows that were left open, for a turn or for the rest of a backlog. */
    boolean closingDeferred;

    /** The input partition of the last reading and, once there have been several, how far each has got. Not stored. */
    int partition = -1;

    @Nullable
    PartitionTimes partitionTimes;

    void write(Encoder out) {
        pending.write(out);
        dirty.write(out);
        out.signed(nextDue).flag(closingDeferred);
    }

    void read(Decoder in) {
        pending.read(in);
        dirty.read(in);
        nextDue = in.signed();
        closingDeferred = in.flag();
    }
}
