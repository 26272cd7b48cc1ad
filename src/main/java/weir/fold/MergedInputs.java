package weir.fold;

import org.jspecify.annotations.Nullable;
import weir.merge.Merger;
import weir.value.Fields;
import weir.value.Path;
import weir.value.Value;

/** The inputs of a {@code derive} after {@code merge}, as they stand while a timeline is read in order. */
final class MergedInputs {
    private final Derivation derivation;
    private final Path[] paths;
    private final Value[] defaults;
    private final long[] holds;

    /** Also keeps the inputs of an earlier config, for the day that one names them again. */
    private final Held stored;

    private final @Nullable Value[] last;
    private final long[] since;
    private final Value[] values;
    private final boolean[] fresh;

    MergedInputs(Derivation derivation, Merger merger, Held stored) {
        this.derivation = derivation;
        this.stored = stored;
        paths = derivation.inputs().toArray(new Path[0]);
        defaults = new Value[paths.length];
        holds = new long[paths.length];
        last = new Value[paths.length];
        since = new long[paths.length];
        values = new Value[derivation.slots()];
        fresh = new boolean[derivation.slots()];
        for (int at = 0; at < paths.length; at++) {
            defaults[at] = merger.defaultOf(paths[at]);
            holds[at] = merger.merges(paths[at]) ? merger.hold() : 1;
            Held.Since known = stored.get(paths[at]);
            last[at] = known == null ? null : known.value();
            since[at] = known == null ? 0 : known.time();
        }
    }

    void read(Fields record, long time) {
        for (int at = 0; at < paths.length; at++) {
            Value value = paths[at].in(record);
            if (!value.isNull()) {
                last[at] = value;
                since[at] = time;
            }
        }
    }

    /** The record with each result of which an input was read at that time. */
    Fields derive(Fields record, long time) {
        for (int at = 0; at < paths.length; at++) {
            Value value = last[at];
            values[at] = value == null ? defaults[at] : time - since[at] < holds[at] ? value : Value.NULL;
            fresh[at] = value != null && since[at] == time;
        }
        return derivation.apply(record, values, fresh);
    }

    /** Brings what it was given up to date. */
    void store() {
        for (int at = 0; at < paths.length; at++) {
            Value value = last[at];
            if (value != null) {
                stored.put(paths[at], value, since[at]);
            }
        }
    }
}
