package weir.fold;

import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.aggregate.Accumulators;
import weir.aggregate.Call;
import weir.aggregate.Counter;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.counter.Verdict;
import weir.lineage.Provenance;
import weir.merge.Latest;
import weir.merge.Merger;
import weir.message.NoReading;
import weir.message.ReadingColumns;
import weir.message.Span;
import weir.time.Interval;
import weir.time.Moment;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Num;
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
    private @Nullable Cover cover;
    private boolean estimated;

    /** A row that starts earlier is estimated, since a counter's first reading is too far from that edge. */
    private long sureFrom = -Times.NEVER;

    /** Whether it has a share of a step or a span whose record lies in another window. Only a pane stores it. */
    private boolean hasShare;

    /** Whether such a step spans the whole window. Not stored. */
    private boolean withinStep;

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
        if (NoReading.isAllOf(record)) {
            noteRow(plan, record, moment.time());
            return;
        }
        addRecords(1, unquotedKey);
        figures.add(derived, moment);
        noteRow(plan, record, moment.time());
        Merger merger = plan.merger();
        if (merger != null) {
            merger.add(record, moment, latest());
            triggered = triggered || merger.triggers(record);
        }
        long filled = plan.fills() && !plan.spans() && !plan.holdsValues() ? plan.fillsFor(record) : 0;
        if (filled > 0) {
            heldUntil = Math.max(heldUntil, moment.time() + filled);
        }
    }

    /** In a pipeline that only summarises. */
    public void add(ReadingColumns readings, int at) {
        addRecords(1, readings.unquoted(at));
        figures.add(readings, at);
    }

    /** Counts records whose values the caller adds to the {@link #figures}. */
    public void addRecords(long count, int unquotedKey) {
        records += count;
        unquoted &= unquotedKey;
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

    /** A record with a span. Functions of held values take the part that lies in its window, and later windows the rest. */
    void addSpan(AggregationPlan plan, Interval time, long windowEnd, Span span, Fields fields) {
        addPartOfSpan(plan, time, new Interval(time.start(), windowEnd), span, fields);
        cover().add(time, span, plan.aggregates().summedFields(fields));
        if (span.enters()) {
            cover().moves().add(Cover.sourceOf(span), time.start(), true);
        }
        if (span.leaves()) {
            cover().moves().add(Cover.sourceOf(span), time.end(), false);
        }
        heldUntil = Math.max(heldUntil, time.end());
        if (time.end() > windowEnd && plan.splitsSpans()) {
            cover().overhangs().add(new Overhang(new Interval(windowEnd, time.end()), span, fields));
        }
    }

    /** For a withdrawal, which may say that its source has gone to another series. */
    void noteDeparture(long time, Span span) {
        if (span.isDeparture()) {
            cover().moves().add(Cover.sourceOf(span), time, false);
        }
    }

    private void addPartOfSpan(AggregationPlan plan, Interval time, Interval range, Span span, Fields fields) {
        long length = time.intersection(range).length();
        long held =
                length == span.length() ? span.covered() : Math.round((double) length * span.covered() / span.length());
        plan.aggregates().heldValues(fields).forEach((field, value) -> figures.hold(field, value, held));
        estimated |= span.estimated();
    }

    private Cover cover() {
        cover = cover == null ? new Cover() : cover;
        return cover;
    }

    /** After all records of the range: takes in the spans that reach into it, and returns what it hands on. */
    public CarriedSpans addSpansBefore(AggregationPlan plan, CarriedSpans before, Interval range) {
        holdSpansBefore(plan, before, range);
        coverSpansBefore(plan, before, range);
        return spansAfter(plan, before, range);
    }

    /** Gives the functions of held values the parts that reach into the range. */
    public void holdSpansBefore(AggregationPlan plan, CarriedSpans before, Interval range) {
        overhangs(before).filter(overhang -> overhang.rest().overlaps(range)).forEach(overhang -> {
            addPartOfSpan(plan, overhang.rest(), range, overhang.span(), overhang.fields());
            hasShare |= !plan.aggregates().heldValues(overhang.fields()).isEmpty();
        });
    }

    /** They cover the range only for held values: a sum has counted their records in an earlier window. */
    void coverSpansBefore(AggregationPlan plan, CarriedSpans before, Interval range) {
        overhangs(before)
                .filter(overhang -> overhang.rest().overlaps(range))
                .forEach(overhang -> cover().add(
                                overhang.rest(),
                                overhang.span(),
                                plan.aggregates().heldValues(overhang.fields()).keySet()));
    }

    /** What the range hands on. */
    public CarriedSpans spansAfter(AggregationPlan plan, CarriedSpans before, Interval range) {
        SortedMap<Long, Long> members = new TreeMap<>(before.members());
        members.values().removeIf(end -> range.start() - end >= plan.forget());
        if (plan.keepsMembers()) {
            cover().addLastEndsTo(members);
            cover().moves().removeGone(members);
        }
        return new CarriedSpans(
                overhangs(before)
                        .filter(overhang -> overhang.rest().end() > range.end())
                        .toList(),
                members);
    }

    private Stream<Overhang> overhangs(CarriedSpans before) {
        return Stream.concat(before.overhangs().stream(), cover().overhangs().stream());
    }

    /** For a pane: what its window carries over need not be kept twice. */
    public void dropCarried() {
        latest = null;
        if (cover != null) {
            cover.overhangs().clear();
        }
    }

    /**
     * @param after what {@link #addSpansBefore} returned
     * @param known whether a call's result may be shown; one that may not needs no cover
     */
    public long coveredIn(Interval range, CarriedSpans after, Predicate<Call> known) {
        return cover().coveredIn(range, after.members().keySet(), field -> figures.showsSumOf(field, known));
    }

    void addShare(Counter counter, Num growth, boolean spansWindow) {
        markWithinStep(spansWindow);
        figures.judged(counter, new Verdict(Verdict.Kind.CLIMB, growth), 0, growth);
        hasShare = true;
    }

    void markWithinStep(boolean condition) {
        withinStep |= condition;
    }

    /** A counter's baseline makes an edge sure that lies no earlier than this. */
    void markSureFrom(long time) {
        sureFrom = Math.max(sureFrom, time);
    }

    long sureFrom() {
        return sureFrom;
    }

    /** Whether it gives a row of itself, without being filled. */
    public boolean hasContent() {
        return records > 0 || hasShare;
    }

    /** Whether it has a share that no reading of its own accounts for, as in an outage. */
    public boolean hasShareWithoutReading() {
        return withinStep || (hasShare && records == 0);
    }

    public void markEstimated(boolean condition) {
        estimated |= condition;
    }

    public boolean isEstimated() {
        return estimated;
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
        estimated |= other.estimated;
        hasShare |= other.hasShare;
        markSureFrom(other.sureFrom);
        if (other.cover != null) {
            cover().merge(other.cover);
        }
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

    /** When the last of its values expires; kept only where windows are filled, and no timeline follows the values. */
    public long heldUntil() {
        return heldUntil;
    }

    /** As that of a window. */
    public void write(Encoder out) {
        if (newest == Provenance.NO_READING) {
            // Such as a filled window, which begins anew when it is read.
            Accumulators.writeNone(out);
        } else {
            figures.write(out);
        }
        writeRecords(out);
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

    /** As that of a segment, whose window knows the configs. */
    byte[] toSegmentBytes() {
        Encoder out = Encoder.extended(64);
        writeWithCover(out);
        if (sureFrom != -Times.NEVER || (cover != null && !cover.moves().isEmpty())) {
            writeRest(out);
        }
        return out.toBytes();
    }

    static PartialAggregate ofSegment(AggregationPlan plan, byte[] stored) {
        Decoder in = Decoder.versioned(stored);
        PartialAggregate partial = readWithCover(plan, in);
        if (in.hasMore()) {
            partial.readRest(in);
        }
        return partial;
    }

    void writeAsPane(Encoder out) {
        writeWithCover(out);
        writeRest(out.flag(hasShare));
    }

    static PartialAggregate ofPane(AggregationPlan plan, Decoder in) {
        PartialAggregate partial = readWithCover(plan, in);
        partial.hasShare = in.flag();
        partial.readRest(in);
        return partial;
    }

    private void writeWithCover(Encoder out) {
        figures.write(out);
        writeRecords(out);
        others.write(out.flag(estimated).optional(cover, Cover::write));
    }

    private static PartialAggregate readWithCover(AggregationPlan plan, Decoder in) {
        PartialAggregate partial = readFigures(plan, in);
        partial.estimated = in.flag();
        partial.cover = in.optional(Cover::read);
        partial.others = Provenance.read(in);
        return partial;
    }

    /** What few segments have, and the others leave out. */
    private void writeRest(Encoder out) {
        (cover == null ? new MemberMoves() : cover.moves()).write(out);
        out.optional(sureFrom == -Times.NEVER ? null : sureFrom, (time, same) -> out.signed(time));
    }

    private void readRest(Decoder in) {
        MemberMoves moves = new MemberMoves();
        moves.read(in);
        if (!moves.isEmpty()) {
            cover().moves().addAll(moves);
        }
        sureFrom = in.hasMore() && in.flag() ? in.signed() : -Times.NEVER;
    }

    private void writeRecords(Encoder out) {
        out.count(records).flag(triggered).count(unquoted).flag(heldUntil != NOT_HELD);
        if (heldUntil != NOT_HELD) {
            out.signed(heldUntil);
        }
        out.optional(latest, Latest::write);
    }

    private static PartialAggregate readFigures(AggregationPlan plan, Decoder in) {
        PartialAggregate partial = new PartialAggregate(plan, Accumulators.read(plan.aggregates(), in));
        partial.records = in.count();
        partial.triggered = in.flag();
        partial.unquoted = in.below(Integer.MAX_VALUE);
        if (!in.isExtended()) {
            // The time covered, which in a window was always 0.
            in.count();
        }
        partial.heldUntil = in.flag() ? in.signed() : NOT_HELD;
        partial.latest = in.optional(Latest::read);
        return partial;
    }
}
