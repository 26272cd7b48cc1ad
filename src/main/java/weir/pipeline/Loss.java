package weir.pipeline;

import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.value.Interval;

/**
 * Input that a pipeline has not seen and never will.
 *
 * @param id the same in each report about it, of which the last counts
 * @param times from the readings before it to those after it
 * @param rewoundTo if messages that were counted have left the log with it, the offset of the first; else -1
 */
public record Loss(long id, String topic, int partition, Interval times, long rewoundTo) {
    public Loss during(Interval other) {
        return new Loss(id, topic, partition, other, rewoundTo);
    }

    public Encoder write(Encoder out) {
        return out.fixed(id)
                .text(topic)
                .count(partition)
                .signed(times.start())
                .signed(times.end())
                .signed(rewoundTo);
    }

    public static Loss read(Decoder in) {
        return new Loss(
                in.fixed(),
                in.text(),
                in.below(Integer.MAX_VALUE),
                new Interval(in.signed(), in.signed()),
                in.signed());
    }
}
