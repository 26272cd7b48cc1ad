package weir.fold;

import org.jspecify.annotations.Nullable;
import weir.aggregate.Accumulators;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.lineage.Provenance;
import weir.merge.Latest;
import weir.merge.Merger;
import weir.time.Interval;
import weir.time.Moment;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Value;

/** All that some readings of one series add up to. Those of different readings merge. */
public final class PartialAggregate {
    private static final long NOT_HELD = -Times.NEVER;

    private Accumulators figures;
    private @Nullable Latest latest;
    private long records;
    private boolean triggered;
    private int unquoted = Integer.MAX_VALUE >> 1;
    private long heldUntil = NOT_HELD;
    private long covered;

    /** The config that runs, and the time of the latest reading that any has taken in. */
    private final Value config;

    private long newest = Provenance.NO_READING;

    /** The other configs that have had a part in it, and the lineage of any rows that it rolls up. */
    private Provenance others = Provenance.NONE;

    public PartialAggregate(AggregationPlan plan) {
        this(plan, new Accumulators(plan.aggregates()));
    }

    private PartialAggregate(AggregationPlan plan, Accumulators figures) {
        config = plan.lineage().id();
        this.figures = figures;
    }

    /**
     * @param record as it was read, for merging
     * @param derived the same with what was derived from merged values, for the aggregates
     */
    public void add(AggregationPlan plan, Moment moment, int unquotedKey, Fields record, Fields derived) {
        records++;
        unquoted &= unquotedKey;
        figures.add(derived, moment);
        noteRow(plan, record, moment.time());
        Merger merger = plan.merger();
        if (merger != null) {
            merger.add(record, moment, latest());
            triggered = triggered || merger.triggers(record);
        }
        if (plan.fills() && !plan.spans() && moment.time() + plan.hold() > heldUntil && plan.bringsValue(record)) {
            heldUntil = moment.time() + plan.hold();
        }
    }

    void noteRow(AggregationPlan plan, Fields record, long time) {
        if (plan.lineage().rollsUp()) {
            others = others.withRow(record, time);
        }
    }

    /** Its window has taken in a reading, which may have gone to the timeline. */
    public void noteReading(long time) {
        newest = Math.max(newest, time);
    }

    /** That reading was parsed by another config. */
    public void noteParsedBy(Value other, long time) {
        others = others.with(other, time);
    }

    /**
     * The config that runs is always in it. Even one that adds no reading to a window may work out its timeline anew, and
     * then stores it.
     */
    public Provenance provenance(Interval window) {

        return others.with(config, newest).before(window.end());
    }

    void cover(long micros, long until) {
        covered += micros;
        heldUntil = Math.max(heldUntil, until);
    }

    public void merge(PartialAggregate other) {
        figures.merge(other.figures);
        if (other.latest != null) {
            latest().addAll(other.latest);
        }
        records += other.records;
        triggered |= other.triggered;
        unquoted &= other.unquoted;
        heldUntil = Math.max(heldUntil, other.heldUntil);
        covered += other.covered;
        others = others.with(other.others);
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

    /** As that of a window. */
    public void write(Encoder out) {
        writeFigures(out);
        others.write(out.value(config).signed(newest));
    }

    public static PartialAggregate read(AggregationPlan plan, Decoder in) {
        PartialAggregate partial = readFigures(plan, in);
        if (!in.isExtended()) {
            partial.newest = Times.NEVER;
            partial.others = partial.isEmpty()
                    ? Provenance.NONE.with(Provenance.UNNAMED, Times.NEVER)
                    : Provenance.unnamed(Times.NEVER);
            return partial;
        }
        Value writer = in.value();
        partial.newest = in.signed();
        Provenance others = Provenance.read(in);
        partial.others = writer.equals(partial.config) ? others : others.with(writer, partial.newest);
        // A window that was only filled has missed no reading, whatever aggregates it began with.
        if (partial.newest == Provenance.NO_READING) {
            partial.figures = new Accumulators(plan.aggregates());
        }
        return partial;
    }

    /** As that of a segment, whose window knows the configs. Only a roll-up's has anything after the figures. */
    byte[] toSegmentBytes() {
        Encoder out = new Encoder();
        writeFigures(out);
        if (!others.isEmpty()) {
            others.write(out);
        }
        return out.toBytes();
    }

    static PartialAggregate ofSegment(AggregationPlan plan, byte[] stored, long lastTime) {
        Decoder in = new Decoder(stored);
        PartialAggregate partial = readFigures(plan, in);
        if (in.hasMore()) {
            partial.others = Provenance.read(in);
        } else if (plan.lineage().rollsUp() && !partial.isEmpty()) {
            partial.others = Provenance.NONE.with(Provenance.UNNAMED_ROWS, lastTime);
        }
        return partial;
    }

    private void writeFigures(Encoder out) {
        figures.write(out);
        out.count(records).flag(triggered).count(unquoted).count(covered).flag(heldUntil != NOT_HELD);
        if (heldUntil != NOT_HELD) {
            out.signed(heldUntil);
        }
        out.optional(latest, Latest::write);
    }

    private static PartialAggregate readFigures(AggregationPlan plan, Decoder in) {
        PartialAggregate partial = new PartialAggregate(plan, Accumulators.read(plan.aggregates(), in));
        partial.records = in.count();
        partial.triggered = in.flag();
        partial.unquoted = in.integer();
        partial.covered = in.count();
        partial.heldUntil = in.flag() ? in.signed() : NOT_HELD;
        partial.latest = in.optional(Latest::read);
        return partial;
    }
}
