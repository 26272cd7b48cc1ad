package weir.fold;

import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.counter.Verdict;

/**
 * Noted on a counter's last true reading in a window: its next true one, which lies in a later window.
 *
 * @param time at which that was read
 */
record NextReading(long time, Verdict verdict) {
    void write(Encoder out) {
        verdict.write(out.signed(time));
    }

    static NextReading read(Decoder in) {
        return new NextReading(in.signed(), Verdict.read(in));
    }
}
