package weir.fold;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.aggregate.Counter;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.lineage.Mismatches;
import weir.lineage.Provenance;
import weir.message.Reading;
import weir.store.HeapBudget;
import weir.store.Store;
import weir.time.Interval;
import weir.time.Moment;
import weir.time.Times;
import weir.value.Path;
import weir.window.WindowSettings;
import weir.window.WindowSpec;

/**
 * The readings of one series, kept in order of time for the figures that need that. Readings gather in an inbox and are
 * sorted into segments in batches; a review then derives values and judges counters, and a fold adds them up.
 */
public final class Timeline implements EarlierReadings {
    /** What a timeline needs from the windows that it serves. */
    public interface Windows {
        boolean isExpired(long time);

        /** Whether a row may start or end anywhere in a window. */
        default boolean hasEdgesWithin() {
            return false;
        }

        /** Another value has taken the place of that of the span with this start. */
        void onSpanReplaced(long start);

        /** Among those, and among the configs that took in readings in the windows from one time to the other. */
        Mismatches mismatches(long from, long to, Provenance more);
    }

    private static final int MOST_LEFT_WAITING = 64;

    /** A row of more segments is costly to evaluate, so its revisions are throttled. */
    private static final int FEW_SEGMENTS = 64;

    /** As long as roll-ups take corrections by default. */
    static final long LONGEST_AWAITED = WindowSettings.LEAST_CORRECTIONS_FOR_SPANS;

    private final AggregationPlan plan;
    private final WindowSpec spec;
    private final HeapBudget budget;
    private final Inbox inbox;
    private final Segments segments;
    private final SegmentReviewer reviewer;
    private final SegmentFolder folder;
    private long closedUntil = -Times.NEVER;

    /** @param prefix starts the keys of this series in the store; the letters e, i and s after it are the timeline's */
    public Timeline(AggregationPlan plan, WindowSpec spec, Store store, HeapBudget budget, byte[] prefix) {
        this.plan = plan;
        this.spec = spec;
        this.budget = budget;
        inbox = new Inbox(store, part(prefix, 'i'));
        segments = new Segments(store, budget, part(prefix, 's'), part(prefix, 'e'));
        reviewer = new SegmentReviewer(plan, spec, segments, (segment, time) -> {});
        folder = new SegmentFolder(plan, spec, segments);
    }

    /** How many readings of its key it takes before a row that took so many segments is revised again. */
    public static long readingsBetweenRevisions(int segments) {
        return segments > FEW_SEGMENTS ? 8L * segments : 0;
    }

    static byte[] part(byte[] prefix, char letter) {
        return new Encoder().raw(prefix).count(letter).toBytes();
    }

    public void add(Reading reading) {
        budget.spend(inbox.add(reading.moment(), reading.unquoted(), reading.span(), reading.fields(), plan.unread()));
    }

    /** Whether it must be processed before it takes more. */
    public boolean isFull() {
        return inbox.isFull();
    }

    /** Turns the readings that processing has made objects back into bytes, before the collector has to move them. */
    public void pack() {
        segments.pack(closedUntil);
    }

    /**
     * Sorts the buffered readings in, and reviews the timeline up to that time. Returns the windows to mark dirty, each
     * from its first change on: those with a changed derived value or verdict, and the first one that is still to be reviewed.
     */
    public List<Interval> process(long until, Windows windows) {
        return process(inbox.takeSorted(), until, windows);
    }

    /**
     * Enough for the windows that end by that time. Where no reading tells about those before it, a few later ones stay in
     * the inbox, so that their segment is made only once.
     */
    public List<Interval> processBefore(long end, long until, Windows windows) {
        List<Entry> entries = inbox.takeSorted();
        int closed = entries.size();
        while (!plan.hasCounters() && closed > 0 && entries.get(closed - 1).time() >= end) {
            closed--;
        }
        if (entries.size() - closed > MOST_LEFT_WAITING) {
            closed = entries.size();
        }
        entries.subList(closed, entries.size())
                .forEach(entry ->
                        budget.spend(inbox.add(entry.moment, entry.unquoted, entry.span, entry.fields, List.of())));
        closedUntil = end;
        return process(entries.subList(0, closed), until, windows);
    }

    private List<Interval> process(List<Entry> entries, long until, Windows windows) {
        List<Moment> changed = new ArrayList<>();
        segments.insert(entries, plan, (moment, before) -> newSegment(moment), changed::add, windows::onSpanReplaced);
        changed.forEach(reviewer::markInserted);
        long last = entries.isEmpty() ? until : entries.get(entries.size() - 1).time();
        List<Interval> changedWindows = reviewer.run(Math.max(until, last), windows);
        // Folding now, while the entries are on the heap, spares a large window one long fold when it falls due.
        for (Moment start : changed.subList(0, Math.max(0, changed.size() - 1))) {
            segments.trim();
            folder.prepare(Objects.requireNonNull(segments.map.get(start)));
        }
        return changedWindows;
    }

    /** The segments of a window fill it. */
    private Segment newSegment(Moment moment) {
        Interval window = spec.windowOf(moment.time());
        return new Segment(segments, Moment.startOf(window.start()), Moment.startOf(window.end()));
    }

    /** How many readings {@link #process} has yet to see. */
    public int buffered() {
        return inbox.size();
    }

    /** Whether it has processed a reading of that time or a later one. If not, one of that time is as good as in order. */
    public boolean hasProcessed(long time) {
        return time <= lastTimeBefore(Times.NEVER);
    }

    /** The time of the earliest reading whose verdict or step a later one may still change. */
    public long undecidedSince() {
        return reviewer.undecidedSince();
    }

    /** Adds the processed readings of the range to the partial aggregate, and returns how many segments that took. */
    public int addTo(PartialAggregate partial, Interval range) {
        return folder.addTo(partial, range);
    }

    /** The drop that ends the cycle which has that start and belongs to the window with that end. */
    public OptionalLong findReset(long start, long windowEnd) {
        return folder.findReset(start, windowEnd);
    }

    /** Changes when what a range that starts at the time inherits from earlier readings does. */
    public byte[] inheritedAt(long time) {
        return plan.hasCounters() || plan.holdsValues() ? folder.stateAt(time) : new byte[0];
    }

    @Override
    public long heldSince(Path field, long time) {
        return foldAt(time).held().heldSince(field);
    }

    /** Whether a value that it follows gives a row to a window that starts at that time. */
    public boolean fillsFrom(long start) {
        return plan.fills() && plan.holdsUntilNext() && folder.holdsAnyAt(start);
    }

    /** Of the values before that time that are sent on change, when the oldest was read; never, if there is none. */
    public long oldestOnChange(long time) {
        return foldAt(time).held().oldestOnChange();
    }

    Fold foldAt(long time) {
        return new Fold(plan, spec, folder.stateAt(time));
    }

    /** Whether the value of every counter is known at that edge of a row.  */
    public boolean isSureAt(long edge, long rowStart) {
        return !plan.hasCounters() || foldAt(edge).isSureAt(edge, rowStart);
    }

    /** Whether the window that starts there has a share of a step from before it. */
    public boolean sharesBeyond(long edge) {
        return plan.hasCounters()
                && foldAt(edge).counters().values().stream().anyMatch(counter -> counter.sharesBeyond(edge));
    }

    /** From when on the windows before the edge share a step with a reading after it; the edge, if none does. */
    public long sharedFrom(long edge) {
        return foldAt(edge).counters().values().stream()
                .mapToLong(counter -> counter.sharedFrom(edge))
                .reduce(edge, Math::min);
    }

    /** Whether the reading would change what a counter is taken to have shown at the edge. */
    public boolean wouldSplitStep(long edge, Reading reading) {
        return foldAt(edge).counters().entrySet().stream()
                .anyMatch(one -> one.getKey().valueIn(reading.fields()) != null
                        && one.getValue().wouldSplitStep(edge, reading.time()));
    }

    /** Whether a window is likely to get a share of a step whose later reading has yet to come. */
    public boolean awaitsShare(Interval window, long newest) {
        long from = reviewer.stepsFrom();
        return plan.cycles() == null
                && from < window.end()
                && newest - from <= LONGEST_AWAITED
                && spec.grid().edgesBetween(from, newest) <= CounterFold.MOST_EDGES;
    }

    @Override
    public long inputSince(Path field, long time) {
        return reviewOf(wholeBefore(time)).inputSince(field);
    }

    @Override
    public PreviousValues previousValuesAt(long time) {
        Segment before = wholeBefore(time);
        RestorePoints.State restorePoint = segments.restorePoints.between(before, time);
        return (restorePoint == null ? reviewOf(before) : new Review(plan, spec, restorePoint.reviewed()))
                .previousValues();
    }

    @Override
    public long judgedUntil(Counter counter, long time) {
        Segment before = wholeBefore(time);
        return before != null && reviewOf(before).judges(counter) ? before.lastTime : Provenance.NO_READING;
    }

    private @Nullable Segment wholeBefore(long time) {
        Segment before = segments.before(Moment.startOf(time));
        return before != null && before.lastTime >= time ? segments.before(before.from) : before;
    }

    private Review reviewOf(@Nullable Segment segment) {
        return new Review(plan, spec, segment == null ? new byte[0] : segment.reviewed);
    }

    /** Of the last processed reading before a window's start; long ago if none is kept. */
    public long lastTimeBefore(long start) {
        Segment before = segments.before(Moment.startOf(start));
        return before == null ? -Times.NEVER : before.lastTime;
    }

    public void delete(Interval window) {
        segments.delete(window);
    }

    /** Each segment of those windows, for {@link #install} in another timeline. */
    public void export(Interval windows, Consumer<byte[]> out) {
        Segment segment = segments.from(Moment.startOf(windows.start()));
        for (; segment != null && windows.holds(segment.from.time()); segment = segments.after(segment)) {
            out.accept(segments.export(segment));
            segments.trim();
        }
    }

    public void install(byte[] exported) {
        segments.install(exported);
    }

    /** The state in which the readings before a window's start leave both passes. */
    public RestorePoints.State stateAt(long start) {
        Segment before = segments.before(Moment.startOf(start));
        RestorePoints.State restorePoint = segments.restorePoints.between(before, start);
        return restorePoint != null
                ? restorePoint
                : new RestorePoints.State(before == null ? new byte[0] : before.reviewed, folder.stateAt(start));
    }

    public RestorePoints restorePoints() {
        return segments.restorePoints;
    }

    /** What comes before the time has been replaced, so what comes after it must be looked at again. */
    public void reviewFrom(long time) {
        Segment next = segments.map.above(Moment.startOf(time), true);
        if (next != null) {
            reviewer.markStale(next);
        }
    }

    public long weight() {
        return 400 + inbox.weight() + segments.map.weight();
    }

    public void write(Encoder out) {
        inbox.write(out);
        segments.write(out);
        reviewer.write(out);
    }

    public void read(Decoder in) {
        inbox.read(in);
        segments.map.read(in);
        segments.restorePoints.read(in);
        reviewer.read(in);
    }
}
