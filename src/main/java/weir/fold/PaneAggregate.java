package weir.fold;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.lineage.Provenance;
import weir.time.Interval;
import weir.time.Times;
import weir.window.WindowSpec;

/**
 * What one pane of a sliding window adds up to, or several in a row. It is not changed once it is made.
 *
 * @param time from the start of the first to the end of the last
 * @param before what the first takes over
 * @param readings with those that only withdraw a record or end a hold
 * @param hasRow whether one of them would have a row as a tumbling window
 * @param lostUntil the end of the last one whose readings are forgotten; long ago if there is none
 * @param digest the sum of the stored panes' digests, so that it changes with any of them
 */
public record PaneAggregate(
        Interval time,
        Before before,
        PartialAggregate total,
        Provenance provenance,
        long readings,
        boolean hasRow,
        long lostUntil,
        long digest) {
    private static final long NONE_LOST = -Times.NEVER;

    /**
     * It is the same at any time back to the last pane with a reading, so a row knows its start without its first pane.
     *
     * @param fold the state of held values and counters
     */
    public record Before(byte[] fold, CarriedSpans spans) {
        private static final Before NOTHING = new Before(new byte[0], CarriedSpans.NONE);

        public static Before of(@Nullable Timeline timeline, long time, CarriedSpans spans) {
            return new Before(timeline == null ? NOTHING.fold : timeline.inheritedAt(time), spans);
        }
    }

    public static PaneAggregate of(
            Interval pane,
            Before before,
            PartialAggregate total,
            Provenance provenance,
            long readings,
            boolean hasRow) {
        return new PaneAggregate(pane, before, total, provenance, readings, hasRow, NONE_LOST, 0);
    }

    /** Stands for a pane whose readings are forgotten. No row that holds it can be worked out again. */
    public static PaneAggregate lost(AggregationPlan plan, Interval pane) {
        return new PaneAggregate(
                pane, Before.NOTHING, new PartialAggregate(plan), Provenance.NONE, 0, false, pane.end(), 0);
    }

    public boolean lacksReadings() {
        return lostUntil != NONE_LOST;
    }

    /** Whether the rows that hold it must be looked at. */
    public boolean isOccupied() {
        return readings > 0 || hasRow;
    }

    /**
     * Adds up the parts, with what was held between them, where panes have no reading and so are not stored.
     *
     * @param parts at least one, in order
     * @param start no later than the first
     */
    public static PaneAggregate concat(AggregationPlan plan, WindowSpec spec, long start, List<PaneAggregate> parts) {
        PartialAggregate total = new PartialAggregate(plan);
        Provenance provenance = Provenance.NONE;
        long end = start;
        long readings = 0;
        boolean hasRow = false;
        long lostUntil = NONE_LOST;
        long digest = 0;
        for (PaneAggregate part : parts) {
            if (end < part.time.start() && plan.holdsUntilNext()) {
                new Fold(plan, spec, part.before.fold).held().finish(end, part.time.start(), total);
            }
            total.merge(part.total);
            provenance = provenance.with(part.provenance);
            end = part.time.end();
            readings += part.readings;
            hasRow |= part.hasRow;
            lostUntil = Math.max(lostUntil, part.lostUntil);
            digest += part.digest;
        }
        return new PaneAggregate(
                new Interval(start, end), parts.get(0).before, total, provenance, readings, hasRow, lostUntil, digest);
    }

    /**
     * For what {@link #concat} has made of a whole row: adds what depends on the row's own edges, and not on those of its
     * panes.
     *
     * @return the spans and members at its end
     */
    public CarriedSpans addEdges(AggregationPlan plan, WindowSpec spec, @Nullable Timeline timeline) {
        if (timeline != null && plan.hasCounters()) {
            Fold atEnd = timeline.foldAt(time.end());
            total.markEstimated(time.start() < total.sureFrom()
                    || !new Fold(plan, spec, before.fold).isSureAt(time.start(), time.start())
                    || !atEnd.isSureAt(time.end(), time.start()));
            total.markWithinStep(atEnd.counters().values().stream().anyMatch(counter -> counter.spansAllOf(time)));
        }
        if (!plan.spans()) {
            return CarriedSpans.NONE;
        }
        total.coverSpansBefore(plan, before.spans, time);
        return total.spansAfter(plan, before.spans, time);
    }

    /** Whether two configs have made the same of one pane, as far as both know its figures. */
    public boolean agreesWith(PaneAggregate other) {
        return readings == other.readings
                && total.isEstimated() == other.total.isEstimated()
                && Arrays.equals(before.fold, other.before.fold)
                && before.spans.equals(other.before.spans)
                && total.figures().agreeWith(other.total.figures());
    }

    PaneAggregate withDigest(long own) {
        return new PaneAggregate(time, before, total, provenance, readings, hasRow, lostUntil, own);
    }

    public void write(Encoder out) {
        writeContents(out).fixed(digest);
    }

    Encoder writeContents(Encoder out) {
        before.spans.write(out.interval(time).bytes(before.fold));
        total.writeAsPane(out);
        provenance.write(out);
        out.count(readings).flag(hasRow).flag(lacksReadings());
        return lacksReadings() ? out.signed(lostUntil) : out;
    }

    public static PaneAggregate read(AggregationPlan plan, Decoder in) {
        return new PaneAggregate(
                in.interval(),
                new Before(in.bytes(), CarriedSpans.read(in)),
                PartialAggregate.ofPane(plan, in),
                Provenance.read(in),
                in.count(),
                in.flag(),
                in.flag() ? in.signed() : NONE_LOST,
                in.fixed());
    }
}
