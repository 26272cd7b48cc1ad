package weir.engine.operators.episode;

import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.time.Interval;

/**
 * What a backfill replaces in one series.
 *
 * @param starts the episodes that start in this time are sent anew
 * @param readings the times whose readings it replaces; empty if only rows that have expired are replaced, and stay so
 */
public record EpisodeSplice(Interval starts, Interval readings) {
    void write(Encoder out) {
        out.interval(starts).interval(readings);
    }

    static EpisodeSplice read(Decoder in) {
        return new EpisodeSplice(in.interval(), in.interval());
    }
}
