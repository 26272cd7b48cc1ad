package weir.fold;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.merge.Latest;

/**
 * The state of an {@link EpisodeTimeline} between two segments.
 *
 * @param detector what {@link EpisodeDetector#toBytes} gave
 * @param fold what {@link Fold#toBytes} gave
 * @param latest the merged values
 */
record EpisodeCheckpoint(byte[] detector, byte[] fold, Latest latest) {
    static final byte[] START = {};

    static EpisodeCheckpoint of(byte[] stored) {
        if (stored.length == 0) {
            return new EpisodeCheckpoint(START, START, new Latest());
        }
        Decoder in = new Decoder(stored);
        return new EpisodeCheckpoint(in.bytes(), in.bytes(), Latest.read(in));
    }

    static EpisodeCheckpoint before(Segment segment) {
        return of(Objects.requireNonNull(segment.folded).before());
    }

    static EpisodeCheckpoint after(@Nullable Segment segment) {
        return of(
                segment == null ? START : Objects.requireNonNull(segment.folded).after());
    }

    byte[] toBytes() {
        Encoder out = new Encoder(128).bytes(detector).bytes(fold);
        latest.write(out);
        return out.toBytes();
    }
}
