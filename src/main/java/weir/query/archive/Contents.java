package weir.query.archive;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.time.Interval;
import weir.time.Times;

/**
 * What an archive says about itself. Times are those at which rows start.
 *
 * @param cutBefore retention has removed rows from before this time
 * @param missed rows in these stretches may have been sent while there was no archive
 * @param serial the next number for a row that has only a time
 */
public record Contents(long cutBefore, List<Interval> missed, long serial) {
    static final Contents NEW = new Contents(-Times.NEVER, List.of(), 0);

    static Contents read(byte @Nullable [] stored) {
        if (stored == null) {
            return NEW;
        }
        Decoder in = Decoder.versioned(stored);
        return new Contents(in.signed(), in.list(Decoder::interval), in.count());
    }

    byte[] toBytes() {
        Encoder out = Encoder.versioned().signed(cutBefore).count(missed.size());
        missed.forEach(out::interval);
        return out.count(serial).toBytes();
    }

    /** The end of the last missed stretch that touches the range; long ago if none does. */
    public long missedBefore(Interval range) {
        return missed.stream()
                .filter(range::overlaps)
                .mapToLong(Interval::end)
                .max()
                .orElse(-Times.NEVER);
    }
}
