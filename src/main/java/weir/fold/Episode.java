package weir.fold;

import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.value.Fields;

/**
 * An episode as the readings so far give it, if no more come and every value runs out.
 *
 * @param end {@link Times#NEVER} for a silence that no record has ended
 * @param confirmedAt it is certain once all readings before this time are known
 * @param endedAt the same for its end
 * @param ranOut whether it ended for want of a value
 * @param by the values of those fields, in their places in a row
 */
public record Episode(long start, long end, long confirmedAt, long endedAt, boolean ranOut, Fields by) {
    /** Without its start. */
    public void write(Encoder out) {
        out.count(end - start)
                .count(confirmedAt - start)
                .count(endedAt - end)
                .flag(ranOut)
                .value(by);
    }

    public static Episode read(long start, Decoder in) {
        long end = start + in.count();
        return new Episode(start, end, start + in.count(), end + in.count(), in.flag(), in.fields());
    }
}
