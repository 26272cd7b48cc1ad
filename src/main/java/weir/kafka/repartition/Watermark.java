package weir.kafka.repartition;

import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.time.Times;

/**
 * How far a task has read, in wall time by its own clock.
 *
 * @param readBefore it has passed on all that reached its input before this time
 * @param completeBefore the same for the pipeline's first input: earlier, where a pipeline below has dirty windows
 */
public record Watermark(int sender, long readBefore, long completeBefore, long sentAt) {
    /** The last two fields follow what format 1 has, so that an instance of an earlier release can still read it. */
    public byte[] toBytes() {
        Encoder out = Routed.MARK.start().count(sender).signed(readBefore);
        return out.signed(completeBefore).signed(sentAt).toBytes();
    }

    public static Watermark read(Decoder in) {
        int sender = in.integer();
        long time = in.signed();
        return in.hasMore()
                ? new Watermark(sender, time, in.signed(), in.signed())
                : new Watermark(sender, time, time, Times.NEVER);
    }
}
