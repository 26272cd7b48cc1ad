package weir.kafka.repartition;

import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.time.Times;

/**
 * How far a task has read, in wall time by its own clock.
 *
 * @param readBefore it has passed on all that reached its input before this time
 * @param completeBefore the same for the pipeline's first input: earlier, where a pipeline below has dirty windows
 * @param promise how it goes on without further messages, until the next one; null unless its input stands still
 */
public record Watermark(
        int sender,
        long readBefore,
        long completeBefore,
        long sentAt,
        @Nullable IdlePromise promise) {
    /** Says only that the sender's last promise no longer holds. */
    public static Watermark none(int sender) {
        return new Watermark(sender, -Times.NEVER, -Times.NEVER, Times.NEVER, null);
    }

    /** The later fields follow what format 1 has, so that an instance of an earlier release can still read it. */
    public byte[] toBytes() {
        Encoder out = Routed.MARK.start().count(sender).signed(readBefore);
        out.signed(completeBefore).signed(sentAt);
        if (promise != null) {
            promise.write(out);
        }
        return out.toBytes();
    }

    public static Watermark read(Decoder in) {
        int sender = in.integer();
        long time = in.signed();
        return in.hasMore()
                ? new Watermark(sender, time, in.signed(), in.signed(), in.hasMore() ? IdlePromise.read(in) : null)
                : new Watermark(sender, time, time, Times.NEVER, null);
    }

    /** The two ends of time are the same by every clock. */
    static long shifted(long time, long shift) {
        return Math.abs(time) == Times.NEVER ? time : time + shift;
    }
}
