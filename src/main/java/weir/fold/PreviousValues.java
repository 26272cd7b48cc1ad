package weir.fold;

import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.expression.Expression;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Path;
import weir.value.Value;

/**
 * What {@code prev} and {@code since} read, while one key's records are gone through in order of time. Each value also knows
 * its origin, the time of the earliest reading that had a say in it. That tells which late readings, and which changes
 * of config, bear on the results from some time on.
 */
public final class PreviousValues {
    private record Kept(Value value, long time, long origin) {
        void write(Encoder out) {
            out.value(value).signed(time).signed(origin);
        }

        static Kept read(Decoder in) {
            return new Kept(in.value(), in.signed(), in.signed());
        }
    }

    /** The values of one field. All records of one time have the same previous value, so two are kept. */
    private static final class Track {
        @Nullable
        Kept last;

        @Nullable
        Kept earlier;

        @Nullable
        Kept before(long time) {
            return last != null && last.time < time ? last : earlier;
        }
    }

    private final AggregationPlan plan;
    private final Derivation derivation;

    /** Also has the tracks of an earlier config, for the day that one names them again. Sorted, so that equal states have equal bytes. */
    private final Map<String, Track> byName = new TreeMap<>();

    /** By slot, as are the arrays below; null for one that is never looked back at. */
    private final @Nullable Track[] tracks;

    private final long[] holds;

    /** How long before its own time a reading can have a say in a value. */
    private final long[] depths;

    private long lastRecord = -Times.NEVER;

    /** @param stored what {@link #toBytes} gave; empty at the start of a series */
    public PreviousValues(AggregationPlan plan, byte[] stored) {
        this.plan = plan;
        derivation = plan.statefulDerive();
        if (stored.length > 0) {
            read(new Decoder(stored));
        }
        tracks = new Track[derivation.slots()];
        holds = new long[tracks.length];
        depths = new long[tracks.length];
        boolean resultsLast = plan.merger() != null || plan.holdsValues() || plan.hasCounters();
        for (int slot = 0; slot < tracks.length; slot++) {
            holds[slot] = plan.holds().at(derivation.fieldOf(slot)).reach();
            if (!derivation.isResult(slot)) {
                depths[slot] = plan.merger() == null ? 0 : holds[slot];
                continue;
            }
            for (int source : derivation.sourcesOf(slot)) {
                depths[slot] = Math.max(depths[slot], isHeldResult(source) ? reachOf(source) : depths[source]);
            }
            for (int source : derivation.recalledBy(slot)) {
                depths[slot] = Math.max(depths[slot], reachOf(source));
                follow(source);
            }
            if (resultsLast && derivation.looksBack(slot)) {
                follow(slot);
            }
        }
    }

    /** After a merge, other formulas read such a result between its readings too. */
    private boolean isHeldResult(int slot) {
        return plan.merger() != null && derivation.looksBack(slot);
    }

    private long reachOf(int slot) {
        return Math.min(Times.NEVER, holds[slot] + depths[slot]);
    }

    private void follow(int slot) {
        String name = (derivation.isResult(slot) ? "=" : "") + derivation.fieldOf(slot);
        tracks[slot] = byName.computeIfAbsent(name, absent -> new Track());
    }

    /** The next record that counts, with its results. For a pipeline that does not merge. */
    public Fields derive(Fields record, long time) {
        Value[] values = new Value[tracks.length];
        boolean[] fresh = new boolean[tracks.length];
        long[] origins = new long[tracks.length];
        for (int slot = 0; !derivation.isResult(slot); slot++) {
            values[slot] = Derivation.inputIn(record, derivation.fieldOf(slot));
            fresh[slot] = true;
            origins[slot] = time;
        }
        return derive(record, values, fresh, origins, time);
    }

    /** The arrays are filled for the inputs, and have room for the results. */
    Fields derive(Fields record, Value[] values, boolean[] fresh, long[] origins, long time) {
        if (time - lastRecord > plan.forget()) {
            // It starts afresh, as it would have if its key had been dropped.
            byName.values().forEach(track -> {
                track.last = null;
                track.earlier = null;
            });
        }
        lastRecord = time;
        Fields derived = derivation.apply(record, values, fresh, time, this);
        for (int slot = derivation.inputs().size(); slot < tracks.length; slot++) {
            origins[slot] = fresh[slot] || !derivation.looksBack(slot)
                    ? originOf(slot, origins, time)
                    : originBefore(slot, time);
        }
        for (int slot = 0; slot < tracks.length; slot++) {
            Track track = tracks[slot];
            if (track != null && fresh[slot] && !values[slot].isNull()) {
                track.earlier = track.before(time);
                track.last = new Kept(values[slot], time, origins[slot]);
            }
        }
        return derived;
    }

    private long originOf(int result, long[] origins, long time) {
        long origin = time;
        for (int source : derivation.sourcesOf(result)) {
            origin = Math.min(origin, origins[source]);
        }
        for (int source : derivation.recalledBy(result)) {
            origin = Math.min(origin, originBefore(source, time));
        }
        return Math.max(origin, -Times.NEVER);
    }

    /** Where there is no value, any reading within reach could have given one. */
    private long originBefore(int slot, long time) {
        Kept kept = validBefore(slot, time);
        return kept == null ? time - reachOf(slot) : kept.origin;
    }

    /** A reading that comes just as the hold runs out follows on without a gap, so it still has the value. */
    private @Nullable Kept validBefore(int slot, long time) {
        Track track = tracks[slot];
        Kept kept = track == null ? null : track.before(time);
        return kept != null && time - kept.time <= holds[slot] ? kept : null;
    }

    Value valueBefore(int slot, long time) {
        Kept kept = validBefore(slot, time);
        return kept == null ? Value.NULL : kept.value;
    }

    /** @param slots those of an expression's inputs */
    Expression.Past pastOf(int[] slots, long time) {
        return new Expression.Past() {
            @Override
            public Value previous(int input) {
                return valueBefore(slots[input], time);
            }

            @Override
            public Value secondsSince(int input) {
                Kept kept = validBefore(slots[input], time);
                return kept == null ? Value.NULL : Times.seconds(time - kept.time);
            }
        };
    }

    /** With all records before the edge read: whether one more, with those fields, could change a result after the edge. */
    public boolean wouldReach(long edge, long time, Predicate<Path> brings) {
        return IntStream.range(0, tracks.length)
                .filter(slot -> tracks[slot] != null)
                .anyMatch(slot -> derivation.isResult(slot)
                        ? time >= Math.min(originBefore(slot, edge), plan.hasCounters() ? originOfLast(slot) : edge)
                        : time >= originBefore(slot, edge) && brings.test(derivation.fieldOf(slot)));
    }

    /**
     * With all records before the edge read: the earliest time at which a reading has a say in the field after the edge, by
     * way of {@code prev} or {@code since}. Never, if none has.
     *
     * @param withLast whether its last value before the edge counts too, as for a function that holds it
     */
    public long originAt(long edge, Path field, boolean withLast) {
        long origin = Times.NEVER;
        boolean[] needed = new boolean[tracks.length];
        for (int slot = tracks.length - 1; slot >= 0 && derivation.isResult(slot); slot--) {
            boolean isField =
                    derivation.looksBack(slot) && derivation.fieldOf(slot).overlaps(field);
            if (!isField && !needed[slot]) {
                continue;
            }
            if (isField && withLast) {
                origin = Math.min(origin, originOfLast(slot));
            }
            if (needed[slot] && isHeldResult(slot)) {
                origin = Math.min(origin, originBefore(slot, edge));
            }
            for (int source : derivation.sourcesOf(slot)) {
                needed[source] = true;
            }
            for (int source : derivation.recalledBy(slot)) {
                origin = Math.min(origin, originBefore(source, edge));
            }
        }
        return origin;
    }

    /** However old it is, since a counter's step has no hold. */
    private long originOfLast(int slot) {
        Track track = tracks[slot];
        return track == null || track.last == null ? Times.NEVER : track.last.origin;
    }

    public byte[] toBytes() {
        Encoder out = new Encoder().signed(lastRecord).count(byName.size());
        byName.forEach((name, track) -> {
            // No record to come can have the time of a value before the last record.
            boolean timeIsOver = track.last == null || track.last.time < lastRecord;
            out.text(name).optional(track.last, Kept::write).optional(timeIsOver ? null : track.earlier, Kept::write);
        });
        return out.toBytes();
    }

    private void read(Decoder in) {
        lastRecord = in.signed();
        in.repeat(() -> {
            Track track = new Track();
            byName.put(in.text(), track);
            track.last = in.optional(Kept::read);
            track.earlier = in.optional(Kept::read);
        });
    }
}
