package weir.pipeline;

import java.util.HashMap;
import java.util.Map;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.message.Message;
import weir.message.Reading;
import weir.value.Interval;

/**
 * What a backfill tells each partition, in this order: begin, the parts of its results, end. Nothing is installed before
 * the end, so one that stops halfway has changed nothing.
 */
public record BackfillCommands(long id) {
    /** Stored by position: add only at the end. */
    enum Kind {
        BEGIN,
        PART,
        END
    }

    /** An input partition. */
    public record Source(String topic, int partition) {}

    /**
     * How the results relate to what the service has.
     *
     * @param readUntil the offsets from which on readings are the service's to add
     * @param range narrower than the one begun with if the topic starts later
     * @param allSeries whether the source had all there is, so that a series which it lacks has no rows
     * @param files whether the source was files, which may well lack rows that there were
     */
    public record Ending(Map<Source, Long> readUntil, Interval range, boolean allSeries, boolean files) {
        boolean leavesToService(Reading reading) {
            Message origin = reading.origin();
            return origin.offset() >= readUntil.getOrDefault(new Source(origin.topic(), origin.partition()), 0L);
        }

        void write(Encoder out) {
            out.count(readUntil.size());
            readUntil.forEach((source, offset) ->
                    out.name(source.topic).count(source.partition).count(offset));
            out.signed(range.start()).signed(range.end()).flag(allSeries).flag(files);
        }

        static Ending read(Decoder in) {
            Map<Source, Long> readUntil = new HashMap<>();
            for (int left = in.size(); left > 0; left--) {
                readUntil.put(new Source(in.name(), in.below(Integer.MAX_VALUE)), in.count());
            }
            return new Ending(readUntil, new Interval(in.signed(), in.signed()), in.flag(), in.flag());
        }
    }

    public Encoder begin(Encoder out, Pipeline pipeline, Interval range) {
        return start(out, Kind.BEGIN)
                .fixed(pipeline.fingerprint())
                .signed(range.start())
                .signed(range.end());
    }

    public Encoder part(Encoder out, Recomputation.Part part) {
        return start(out, Kind.PART)
                .bytes(part.series().bytes())
                .count(part.number())
                .bytes(part.bytes());
    }

    public Encoder end(Encoder out, Ending ending) {
        ending.write(start(out, Kind.END));
        return out;
    }

    private Encoder start(Encoder out, Kind kind) {
        return out.count(kind.ordinal()).fixed(id);
    }
}
