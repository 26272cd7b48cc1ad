package weir.kafka.store;

import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.store.Store;
import weir.time.Interval;
import weir.time.Times;

/**
 * What a task commits with every change of its stores, and alone when it is asked to. A reader that finds a recent one of the task that runs here
 * knows that the stores are restored, and that no other instance has taken the partition over.
 *
 * @param run tells this start of the task from every other
 * @param serial rises with each commit of that run
 * @param time of the task's last tick
 * @param watermark all that reached Kafka before this time has been read, and what that made due has been sent
 * @param readBefore no later than the watermark: the state has every reading that reached the first pipeline's input before it
 * @param sentBefore no later than readBefore: the emitted rows have every such reading too, but for windows that had yet to end
 * @param sent holds the start of every row ever sent; null before the first
 * @param unarchived the same for the rows that no archive has been told of
 */
public record Heartbeat(
        long run,
        long serial,
        long time,
        long watermark,
        long readBefore,
        long sentBefore,
        @Nullable Interval sent,
        @Nullable Interval unarchived) {
    private static final Heartbeat NONE =
            new Heartbeat(0, 0, -Times.NEVER, -Times.NEVER, -Times.NEVER, -Times.NEVER, null, null);

    public static Heartbeat in(Store store) {
        Decoder in = store.open(TaskKeys.HEARTBEAT);
        if (in == null) {
            return NONE;
        }
        long run = in.fixed();
        long serial = in.count();
        long time = in.signed();
        long watermark = in.signed();
        long readBefore = in.isExtended() ? in.signed() : watermark;
        long sentBefore = in.isExtended() ? in.signed() : watermark;
        Interval sent = in.optional(Decoder::interval);
        return new Heartbeat(
                run, serial, time, watermark, readBefore, sentBefore, sent, in.optional(Decoder::interval));
    }

    public void putIn(Store store) {
        Encoder out = Encoder.extended(96).fixed(run).count(serial).signed(time);
        out.signed(watermark).signed(readBefore).signed(sentBefore);
        out.optional(sent).optional(unarchived);
        store.put(TaskKeys.HEARTBEAT, out.toBytes());
    }
}
