package weir.fold;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.lineage.Definition;
import weir.lineage.Mismatches;
import weir.lineage.Provenance;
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
    private final LastValues stored;

    private final @Nullable Value[] last;
    private final long[] since;

    /** A value that was read by this time may have been replaced unnoticed, or may mean something else. */
    private final long[] unknownUntil;

    /** Whether there may have been a value although none is stored. */
    private final boolean[] unnoticed;

    private final Value[] values;
    private final boolean[] fresh;
    private final long[] origins;

    MergedInputs(AggregationPlan plan, Merger merger, LastValues stored, Mismatches mismatches) {
        derivation = plan.statefulDerive();
        this.stored = stored;
        paths = derivation.inputs().toArray(new Path[0]);
        defaults = new Value[paths.length];
        holds = new long[paths.length];
        last = new Value[paths.length];
        since = new long[paths.length];
        unknownUntil = new long[paths.length];
        unnoticed = new boolean[paths.length];
        Arrays.fill(unknownUntil, Provenance.NO_READING);
        values = new Value[derivation.slots()];
        fresh = new boolean[derivation.slots()];
        origins = new long[derivation.slots()];
        for (int at = 0; at < paths.length; at++) {
            defaults[at] = merger.defaultOf(paths[at]);
            holds[at] = merger.merges(paths[at]) ? merger.holds().at(paths[at]).reach() : 1;
            LastValues.Since known = stored.get(paths[at]);
            last[at] = known == null ? null : known.value();
            since[at] = known == null ? 0 : known.time();
            if (!mismatches.isEmpty()) {
                List<Definition> needs = plan.lineage().needsOfInput(paths[at]);
                unknownUntil[at] = mismatches.until(needs);
                unnoticed[at] = mismatches.unnoticedUntil(needs, !defaults[at].isNull()) != Provenance.NO_READING;
                defaults[at] = unnoticed[at] ? Value.NULL : defaults[at];
            }
        }
    }

    void read(Fields record, long time) {
        for (int at = 0; at < paths.length; at++) {
            Value value = Derivation.inputIn(record, paths[at]);
            if (!value.isNull()) {
                last[at] = value;
                since[at] = time;
            }
        }
    }

    /** The record with each result of which an input was read at that time. */
    Fields derive(Fields record, long time, @Nullable PreviousValues previous) {
        for (int at = 0; at < paths.length; at++) {
            Value value = last[at];
            boolean valid = time - since[at] < holds[at] && since[at] > unknownUntil[at];
            values[at] = value == null ? defaults[at] : valid ? value : Value.NULL;
            fresh[at] = value != null && since[at] == time;
            origins[at] = value == null ? time - holds[at] : Math.max(since[at], time - holds[at]);
        }
        return previous == null
                ? derivation.apply(record, values, fresh, time, null)
                : previous.derive(record, values, fresh, origins, time);
    }

    /** Brings what it was given up to date. */
    void store() {
        for (int at = 0; at < paths.length; at++) {
            Value value = last[at];
            if (value != null ? since[at] <= unknownUntil[at] : unnoticed[at]) {
                // Later segments must know too, and a null keeps them from the default.
                stored.put(paths[at], Value.NULL, unknownUntil[at]);
            } else if (value != null) {
                stored.put(paths[at], value, since[at]);
            }
        }
    }
}
