package weir.backfill;

import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.time.Interval;

/**
 * Input that a pipeline has not seen and never will.
 *
 * @param id the same in each report about it, of which the last counts
 * @param times from the readings before it to those after it
 */
public record Loss(long id, String topic, int partition, Interval times) {
    public Loss during(Interval other) {
        return new Loss(id, topic, partition, other);
    }

    public Encoder write(Encoder out) {
        return out.fixed(id).text(topic).count(partition).interval(times);
    }

    public static Loss read(Decoder in) {
        return new Loss(in.fixed(), in.text(), in.integer(), in.interval());
    }
}
