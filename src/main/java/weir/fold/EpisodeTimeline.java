package weir.fold;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.UnreadableState;
import weir.lineage.Mismatches;
import weir.lineage.Provenance;
import weir.merge.Latest;
import weir.merge.Merger;
import weir.message.Reading;
import weir.message.Span;
import weir.store.HeapBudget;
import weir.store.Store;
import weir.time.Interval;
import weir.time.Moment;
import weir.time.Times;
import weir.value.Fields;
import weir.window.WindowSpec;

/**
 * The timeline of a series whose windows are episodes. Its readings are stored and reviewed as those of a {@link Timeline} are, in
 * one window that holds all time. A scan then finds the episodes. Each segment keeps the {@link EpisodeCheckpoint} on either side of
 * it, so the scan after a late reading starts at that reading's segment and stops where the state is as it was before.
 *
 * <p>Once readings have expired, the first segment is the <i>origin</i>. It never changes, and all later ones go on from it.
 */
public final class EpisodeTimeline {
    /** What a timeline needs from the series that it serves. */
    public interface Owner {
        /**
         * A segment has been scanned.
         *
         * @param found in order: now the only episodes that start in that range
         * @param readings the times of the segment's readings. The figures of later episodes that start among them may have changed too
         * @param changedFrom no episode that ends by this time has other figures than before
         * @return the latest {@link Episode#endedAt} of the episodes that are gone or have changed
         */
        long onScanned(Interval starts, List<Episode> found, Interval readings, long changedFrom);

        /** Among those, and among the configs that took in the readings of that time. */
        Mismatches mismatches(Interval readings, Provenance more);

        /** As {@link Timeline.Windows#onSpanReplaced}. */
        void onSpanReplaced(long start);
    }

    /** A last segment with so many entries takes no later ones, so that a few new readings never cost hundreds of old ones. */
    private static final int ENTRIES_AT_END = 32;

    private static final long NONE = -Times.NEVER;

    final AggregationPlan plan;
    final WindowSpec spec;
    final Segments segments;
    private final HeapBudget budget;
    private final Owner owner;
    private final Inbox inbox;
    private final SegmentReviewer reviewer;
    private final byte[] expiredPartKey;

    /** The first of each run of segments that are to be scanned. */
    private final TreeSet<Moment> stale = new TreeSet<>();

    private long changedFrom = Times.NEVER;

    /** A scan that has taken episodes away goes on to their ends, even if a late reading has meanwhile restored the old state. */
    private long scanUntil = NONE;

    /** The times of the origin's first reading, and of its end. */
    private Interval origin = Interval.at(NONE);

    /** @param prefix starts the keys of this series in the store; the letters e, i, o and s after it are the timeline's */
    public EpisodeTimeline(
            AggregationPlan plan, WindowSpec spec, Store store, HeapBudget budget, byte[] prefix, Owner owner) {
        this.plan = plan;
        this.spec = spec;
        this.budget = budget;
        this.owner = owner;
        inbox = new Inbox(store, Timeline.part(prefix, 'i'));
        segments = new Segments(store, budget, Timeline.part(prefix, 's'), Timeline.part(prefix, 'e'));
        reviewer = new SegmentReviewer(plan, spec, segments, this::willChange);
        expiredPartKey = Timeline.part(prefix, 'o');
    }

    public void add(Reading reading) {
        add(reading.moment(), reading.unquoted(), reading.span(), reading.fields());
    }

    void add(Moment moment, int unquoted, @Nullable Span span, Fields fields) {
        budget.spend(inbox.add(moment, unquoted, span, fields, plan.unread()));
        if (inbox.isFull()) {
            sortIn(NONE);
        }
    }

    /** Sorts the buffered readings in, and reviews the timeline up to the last of them or to that time. */
    void sortIn(long until) {
        List<Entry> entries = inbox.takeSorted();
        List<Moment> changed = new ArrayList<>();
        segments.insert(entries, plan, this::newSegment, changed::add, owner::onSpanReplaced);
        for (Moment start : changed) {
            segments.trim();
            Segment before = segments.before(start);
            if (before == null || before.folded != null) {
                stale.add(start);
            }
            reviewer.markInserted(start);
        }
        long last = NONE;
        if (!entries.isEmpty()) {
            changedFrom = Math.min(changedFrom, entries.get(0).time());
            last = entries.get(entries.size() - 1).time();
            closeIfLast(Objects.requireNonNull(segments.map.get(changed.get(changed.size() - 1))));
        }
        reviewer.run(Math.max(until, last), new Reviewed());
    }

    /** There is one window for all time, which the segments need not fill. */
    private Segment newSegment(Moment moment, @Nullable Segment before) {
        Interval window = spec.windowOf(moment.time());
        Segment after = segments.map.above(moment, false);
        return new Segment(
                segments,
                before == null ? Moment.startOf(window.start()) : before.until,
                after == null ? Moment.startOf(window.end()) : after.from);
    }

    private void closeIfLast(Segment segment) {
        if (segment.until.time() > Times.LATEST && segments.entries(segment).size() >= ENTRIES_AT_END) {
            segment.until = Moment.startOf(segment.lastTime + 1);
            segments.map.put(segment);
        }
    }

    private void willChange(Segment segment, long time) {
        changedFrom = Math.min(changedFrom, time);
        if (segment.folded != null) {
            stale.add(segment.from);
        }
    }

    /** Whether the owner has been told of all that the readings give. */
    public boolean isScanned() {
        return stale.isEmpty() && inbox.size() == 0;
    }

    /** Scans what has changed, but no more than so many segments, and returns how many it did. */
    public int scan(int most) {
        sortIn(Times.NEVER);
        int scanned = 0;
        for (; scanned < most && !stale.isEmpty(); scanned++) {
            segments.trim();
            Segment segment = segments.map.get(Objects.requireNonNull(stale.pollFirst()));
            if (segment != null) {
                scan(segment);
            }
        }
        if (stale.isEmpty()) {
            changedFrom = Times.NEVER;
            scanUntil = NONE;
        }
        return scanned;
    }

    private void scan(Segment segment) {
        Segment previous = segments.before(segment.from);
        byte[] before = isOrigin(segment)
                ? Objects.requireNonNull(segment.folded).before()
                : previous == null
                        ? EpisodeCheckpoint.START
                        : Objects.requireNonNull(previous.folded).after();
        EpisodeCheckpoint state = EpisodeCheckpoint.of(before);
        EpisodeDetector detector = EpisodeDetector.of(plan, state.detector());
        long from = detector.undecidedFrom();
        List<Episode> found = new ArrayList<>();
        Consumer<Episode> collect = found::add;
        List<Entry> entries = segments.entries(segment);
        for (int at = 0; at < entries.size(); at++) {
            detector.read(entries.get(at), collect);
        }
        long to = detector.undecidedFrom();
        Segment.Folded folded = fold(segment, before, state, detector.toBytes(), to <= segment.firstTime);
        segment.folded = folded;
        segments.map.put(segment);
        Segment next = segments.after(segment);
        if (next == null) {
            detector.advanceTo(Times.NEVER, collect);
        }
        Interval starts = new Interval(from, next == null ? Times.NEVER : to);
        Interval readings = new Interval(segment.firstTime, segment.lastTime + 1);
        scanUntil = Math.max(scanUntil, owner.onScanned(starts, found, readings, changedFrom));
        if (next != null
                && (next.folded == null
                        || next.firstTime <= scanUntil
                        || !Arrays.equals(next.folded.before(), folded.after()))) {
            stale.add(next.from);
        }
    }

    /** @param withinOne whether a single episode may hold all of it, which is when its partial aggregate is worth keeping */
    private Segment.Folded fold(
            Segment segment, byte[] before, EpisodeCheckpoint state, byte[] detector, boolean withinOne) {
        List<Entry> entries = segments.entries(segment);
        byte[] after = EpisodeCheckpoint.START;
        byte[] kept = {};
        if (withinOne || !plan.foldsAlone()) {
            Fold fold = new Fold(plan, spec, state.fold());
            PartialAggregate partial = new PartialAggregate(plan);
            fold.run(entries, Interval.from(segment.firstTime), segment.lastTime, partial);
            after = plan.foldsAlone() ? after : fold.toBytes();
            kept = withinOne ? partial.toSegmentBytes() : kept;
            state.latest().addAll(partial.latest());
        } else {
            merge(plan, entries, state.latest());
        }
        return new Segment.Folded(before, new EpisodeCheckpoint(detector, after, state.latest()).toBytes(), kept, null);
    }

    static void merge(AggregationPlan plan, List<Entry> entries, Latest into) {
        Merger merger = plan.merger();
        for (int at = 0; merger != null && at < entries.size(); at++) {
            if (entries.get(at).counts()) {
                merger.add(entries.get(at).fields, entries.get(at).moment, into);
            }
        }
    }

    /** Good until the next reading is added. The timeline must be {@linkplain #isScanned scanned}. */
    public EpisodeFolder folder() {
        return new EpisodeFolder(plan, spec, segments, this);
    }

    private boolean isOrigin(Segment segment) {
        return segment.from.time() < origin.end();
    }

    /** The time before which no reading is kept; long ago if none has expired. */
    public long firstTime() {
        return origin.start();
    }

    /** What the episode that began before {@link #firstTime} had by then. */
    Decoder openExpiredPart() {
        Decoder in = segments.store.open(expiredPartKey);
        if (in == null) {
            throw new UnreadableState("the start of an episode is missing");
        }
        return in;
    }

    /**
     * The latest {@link #firstTime} that will do, within so many segments of the present one.
     *
     * @param finalBefore no reading before this time will come
     * @param latest a further limit
     * @param newest the time of the series' newest reading
     */
    public long expirableBefore(long finalBefore, long latest, long newest, int most) {
        long limit = Math.min(
                latest, finalBefore - Objects.requireNonNull(plan.episodes()).lookBack() - 1);
        long first = firstTime();
        if (!stale.isEmpty() && stale.first().time() <= finalBefore) {
            return first;
        }
        Segment segment = segments.from(Moment.startOf(first));
        for (int left = most;
                segment != null && segment.until.time() <= limit && left > 0;
                segment = segments.after(segment)) {
            if (segment.folded == null
                    || (newest - segment.lastTime <= Timeline.LONGEST_AWAITED && awaitsShare(segment, finalBefore))) {
                break;
            }
            // An origin shares no time with the segments around it.
            if (isBetweenTimes(segment.from) && isBetweenTimes(segment.until)) {
                first = segment.firstTime;
                left--;
            }
            segments.trim();
        }
        return first;
    }

    static boolean isBetweenTimes(Moment bound) {
        return bound.equals(Moment.startOf(bound.time()));
    }

    /** Whether a reading that may yet come would change a step that starts in the segment, or before it. */
    private boolean awaitsShare(Segment segment, long finalBefore) {
        return plan.hasCounters()
                && (reviewer.stepsFrom() <= segment.lastTime
                        || new Fold(plan, spec, EpisodeCheckpoint.after(segment).fold())
                                .counters().values().stream().anyMatch(counter -> counter.nextRead() >= finalBefore));
    }

    /**
     * @param time from {@link #expirableBefore}
     * @param episodeStart that of the episode which goes on across the time; the time itself if there is none
     */
    public void expireBefore(long time, long episodeStart) {
        byte[] part = episodeStart < time ? folder().expiredPart(episodeStart, time) : null;
        Moment first = Objects.requireNonNull(segments.from(Moment.startOf(time))).from;
        for (Segment segment; (segment = segments.before(first)) != null; ) {
            segments.delete(segment);
        }
        setOrigin(segments.map.get(first), part);
    }

    void setOrigin(@Nullable Segment segment, byte @Nullable [] expiredPart) {
        if (expiredPart != null) {
            segments.store.put(expiredPartKey, expiredPart);
        } else if (origin.start() != NONE) {
            segments.store.delete(expiredPartKey);
        }
        origin = segment == null ? Interval.at(NONE) : new Interval(segment.firstTime, segment.until.time());
    }

    Interval origin() {
        return origin;
    }

    byte @Nullable [] expiredPart() {
        return segments.store.get(expiredPartKey);
    }

    /** Readings from that time on have been taken away, so the segments around it must be looked at again. */
    void markRemoved(long time, @Nullable Segment before, @Nullable Segment after) {
        changedFrom = Math.min(changedFrom, time);
        for (Segment segment : Arrays.asList(before, after)) {
            if (segment != null) {
                stale.add(segment.from);
                reviewer.markStale(segment);
            }
        }
        if (before == null && after == null) {
            owner.onScanned(Interval.ALL, List.of(), Interval.at(time), time);
        }
    }

    /** Turns the readings that processing has made objects back into bytes, before the collector has to move them. */
    public void pack() {
        segments.pack(Times.LATEST);
    }

    public long weight() {
        return 400 + inbox.weight() + segments.map.weight() + 80L * stale.size();
    }

    public void write(Encoder out) {
        inbox.write(out);
        segments.write(out);
        reviewer.write(out);
        out.list(stale, (moment, same) -> out.moment(moment))
                .signed(changedFrom)
                .signed(scanUntil)
                .interval(origin);
    }

    public void read(Decoder in) {
        inbox.read(in);
        segments.map.read(in);
        segments.restorePoints.read(in);
        reviewer.read(in);
        stale.addAll(in.list(Decoder::moment));
        changedFrom = in.signed();
        scanUntil = in.signed();
        origin = in.interval();
    }

    private final class Reviewed implements Timeline.Windows {
        @Override
        public boolean isExpired(long time) {
            return time < origin.end();
        }

        @Override
        public boolean hasEdgesWithin() {
            return true;
        }

        @Override
        public void onSpanReplaced(long start) {
            owner.onSpanReplaced(start);
        }

        /** The review names a segment by its start, and the configs of all its readings count. */
        @Override
        public Mismatches mismatches(long from, long to, Provenance more) {
            Segment segment = segments.map.get(Moment.startOf(to));
            return owner.mismatches(new Interval(from, segment == null ? Times.NEVER : segment.lastTime + 1), more);
        }
    }
}
