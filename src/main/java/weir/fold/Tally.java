package weir.fold;

import org.jspecify.annotations.Nullable;
import weir.aggregate.Accumulators;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.merge.Latest;
import weir.merge.Merger;
import weir.value.Fields;
import weir.value.Moment;
import weir.value.Times;

/** All that some readings of one series add up to. Tallies of different readings merge. */
public final class Tally {
    private static final long NOT_HELD = -Times.NEVER;

    private final Accumulators figures;
    private @Nullable Latest latest;
    private long records;
    private boolean triggered;
    private int unquoted = Integer.MAX_VALUE >> 1;
    private long heldUntil = NOT_HELD;
    private long covered;

    public Tally(Recipe recipe) {
        this(new Accumulators(recipe.aggregates()));
    }

    private Tally(Accumulators figures) {
        this.figures = figures;
    }

    /**
     * @param record as it was read, for merging
     * @param derived the same with what was derived from merged values, for the aggregates
     */
    public void add(Recipe recipe, Moment moment, int unquotedKey, Fields record, Fields derived) {
        records++;
        unquoted &= unquotedKey;
        figures.add(derived, moment);
        Merger merger = recipe.merger();
        if (merger != null) {
            merger.add(record, moment, latest());
            triggered = triggered || merger.triggers(record);
        }
        if (recipe.fills()
                && !recipe.spans()
                && moment.time() + recipe.hold() > heldUntil
                && recipe.bringsValue(record)) {
            heldUntil = moment.time() + recipe.hold();
        }
    }

    void cover(long micros, long until) {
        covered += micros;
        heldUntil = Math.max(heldUntil, until);
    }

    public void merge(Tally other) {
        figures.merge(other.figures);
        if (other.latest != null) {
            latest().addAll(other.latest);
        }
        records += other.records;
        triggered |= other.triggered;
        unquoted &= other.unquoted;
        heldUntil = Math.max(heldUntil, other.heldUntil);
        covered += other.covered;
    }

    public Accumulators figures() {
        return figures;
    }

    public Latest latest() {
        if (latest == null) {
            latest = new Latest();
        }
        return latest;
    }

    public boolean isEmpty() {
        return records == 0;
    }

    public boolean triggered() {
        return triggered;
    }

    /** The key fields that every reading had without quotes. */
    public int unquoted() {
        return unquoted;
    }

    /** When the last of its values expires; kept only where windows are filled. */
    public long heldUntil() {
        return heldUntil;
    }

    public long covered() {
        return covered;
    }

    public void write(Encoder out) {
        figures.write(out);
        out.count(records).flag(triggered).count(unquoted).count(covered).flag(heldUntil != NOT_HELD);
        if (heldUntil != NOT_HELD) {
            out.signed(heldUntil);
        }
        out.flag(latest != null);
        if (latest != null) {
            latest.write(out);
        }
    }

    public static Tally read(Recipe recipe, Decoder in) {
        Tally tally = new Tally(Accumulators.read(recipe.aggregates(), in));
        tally.records = in.count();
        tally.triggered = in.flag();
        tally.unquoted = in.below(Integer.MAX_VALUE);
        tally.covered = in.count();
        tally.heldUntil = in.flag() ? in.signed() : NOT_HELD;
        tally.latest = in.flag() ? Latest.read(in) : null;
        return tally;
    }
}
