package weir.engine.operators.episode;

import java.util.LinkedHashMap;
import java.util.Map;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.lineage.Provenance;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Value;
import weir.window.Ranges;

/** The times of a series' readings that each config has had a part in. Episodes have no fixed bounds by which to keep that. */
final class ConfigTimes {
    private final Value running;
    private long from = Times.NEVER;
    private long until = -Times.NEVER;
    private Map<Value, Ranges> others = Map.of();

    ConfigTimes(Value running) {
        this.running = running;
    }

    /** For the config that runs. */
    void note(long start, long end) {
        from = Math.min(from, start);
        until = Math.max(until, end);
    }

    void note(Value config, Interval times) {
        others = others.isEmpty() ? new LinkedHashMap<>() : others;
        others.computeIfAbsent(config, first -> new Ranges()).add(times);
    }

    /** A backfill has read those times anew. */
    void forget(Interval times) {
        others.values().forEach(ranges -> ranges.remove(times));
    }

    /** The other configs that have had a part in those times. */
    Provenance in(Interval times) {
        Provenance provenance = Provenance.NONE;
        for (Map.Entry<Value, Ranges> config : others.entrySet()) {
            for (Interval stretch : config.getValue().stretches()) {
                if (stretch.overlaps(times)) {
                    provenance = provenance.with(config.getKey(), Math.min(stretch.end(), times.end()) - 1);
                }
            }
        }
        return provenance;
    }

    void write(Encoder out) {
        out.count(others.size());
        others.forEach((config, ranges) -> ranges.write(out.value(config)));
        out.value(running).signed(from).signed(until);
    }

    void read(Decoder in) {
        in.repeat(() -> {
            Value config = in.value();
            new Ranges().read(in).stretches().forEach(times -> note(config, times));
        });
        Value writer = in.value();
        Interval times = in.interval();
        if (writer.equals(running)) {
            note(times.start(), times.end());
        } else if (times.length() > 0) {
            note(writer, times);
        }
    }
}
