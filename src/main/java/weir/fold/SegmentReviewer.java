package weir.fold;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;
import weir.aggregate.Counter;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.counter.Verdict;
import weir.lineage.Mismatches;
import weir.lineage.Provenance;
import weir.time.Interval;
import weir.time.Moment;
import weir.time.Times;
import weir.value.Fields;
import weir.window.WindowSpec;

/** Runs the {@link Review} from each changed segment on, for as long as it leaves a segment in another state. */
final class SegmentReviewer {
    /** Later readings tell about a counter's past, so a review goes this many segments further than it is asked to. */
    private static final int LOOK_AHEAD = 3;

    private final AggregationPlan plan;
    private final WindowSpec spec;
    private final Segments segments;
    private final ObjLongConsumer<Segment> onChange;
    private final TreeSet<Moment> stale = new TreeSet<>();
    private List<Interval> changedWindows = List.of();
    private long undecidedSince = Times.NEVER;
    private long stepsFrom = Times.NEVER;

    /** @param onChange told of a segment whose entries are about to change, from that time on */
    SegmentReviewer(AggregationPlan plan, WindowSpec spec, Segments segments, ObjLongConsumer<Segment> onChange) {
        this.onChange = onChange;
        this.plan = plan;
        this.spec = spec;
        this.segments = segments;
    }

    /** Something else than its own readings has changed, so its review must start over. */
    void markStale(Segment segment) {
        segment.reviewedUntil = Segment.NOT_REVIEWED;
        markInserted(segment.from);
    }

    /** Readings have gone into the segment with that start. */
    void markInserted(Moment segment) {
        if (plan.hasCounters() || !plan.statefulDerive().isEmpty()) {
            stale.add(segment);
        }
    }

    long undecidedSince() {
        return Math.min(undecidedSince, stepsFrom);
    }

    long stepsFrom() {
        return stepsFrom;
    }

    /** Reviews the stale segments that start no later than the time, and returns what {@link Timeline#process} does. */
    List<Interval> run(long until, Timeline.Windows windows) {
        int ahead = plan.hasCounters() ? LOOK_AHEAD : 0;
        while (!stale.isEmpty() && (stale.first().time() <= until || ahead-- > 0)) {
            segments.trim();
            Segment segment = segments.map.get(Objects.requireNonNull(stale.pollFirst()));
            if (segment != null && !windows.isExpired(segment.from.time())) {
                review(segment, windows);
            }
        }
        if (!stale.isEmpty()) {
            Segment last = segments.before(stale.first());
            if (last != null && plan.hasCounters()) {
                new Review(plan, spec, last.reviewed).conclude(new Annotator(last, windows, false), false);
            }
            noteChange(stale.first().time());
        }
        List<Interval> changed = changedWindows;
        changedWindows = List.of();
        return changed;
    }

    private void noteChange(long time) {
        int last = changedWindows.size() - 1;
        if (last >= 0 && changedWindows.get(last).holds(time)) {
            return;
        }
        Interval changed = new Interval(time, spec.windowOf(time).end());
        if (last < 0) {
            changedWindows = new ArrayList<>();
        } else if (changedWindows.get(last).end() == changed.end()) {
            changedWindows.remove(last);
        }
        changedWindows.add(changed);
    }

    private void review(Segment segment, Timeline.Windows windows) {
        Segment before = segments.before(segment.from);
        RestorePoints.State point = segments.restorePoints.between(before, segment.from.time());
        long checkpointTime = before == null ? -Times.NEVER : before.lastTime;
        Mismatches mismatches =
                windows.mismatches(checkpointTime, segment.from.time(), rowsOf(point == null ? before : null, segment));
        Annotator annotator = new Annotator(segment, windows, true);
        List<Entry> unread = segments.entries(segment);
        Review review;
        if (segment.reviewedUntil != Segment.NOT_REVIEWED && mismatches.isEmpty()) {
            // Starting over would also unpack the segment before, only to repeat the verdict on its last reading.
            review = new Review(plan, spec, segment.reviewed);
            unread = after(segment.reviewedUntil, unread);
        } else {
            review = new Review(
                    plan, spec, point != null ? point.reviewed() : before == null ? new byte[0] : before.reviewed);
            review.leaveOut(mismatches, point == null ? checkpointTime : Times.NEVER, annotator);
        }
        if (review.read(unread, segment.until.time() == segment.lastTime, annotator)) {
            // A derived value changes only after a reading that has, so no earlier time is news to an episode.
            changed(segment, segment.lastTime);
            noteChange(segment.firstTime);
        }
        byte[] reviewed = review.toBytes();
        Segment next = segments.after(segment);
        if (next == null
                || windows.isExpired(next.from.time())
                || segments.restorePoints.between(segment, next.from.time()) != null) {
            annotator.earliest = Times.NEVER;
            review.conclude(annotator, next == null);
            undecidedSince = next == null ? annotator.earliest : undecidedSince;
            stepsFrom = next == null ? review.stepsFrom(segment.lastTime) : stepsFrom;
        } else if (!Arrays.equals(reviewed, segment.reviewed) || owesStepAcrossRestorePoint(review, segment)) {
            markStale(next);
        }
        segment.reviewed = reviewed;
        segment.reviewedUntil = segment.lastTime;
        segments.map.put(segment);
    }

    private static List<Entry> after(long time, List<Entry> entries) {
        int first = entries.size();
        while (first > 0 && entries.get(first - 1).time() > time) {
            first--;
        }
        return entries.subList(first, entries.size());
    }

    /** The segments that a backfill installs are reviewed already, but the reading before them has yet to hear of its next one. */
    private boolean owesStepAcrossRestorePoint(Review review, Segment segment) {
        return segments.restorePoints.between(review.undecidedAfter(), segment.from.time()) != null;
    }

    /** In a roll-up, what the rows in two neighbouring segments were made by. */
    private Provenance rowsOf(@Nullable Segment before, Segment segment) {
        Provenance rows = Provenance.NONE;
        if (plan.lineage().rollsUp()) {
            for (Segment each : before == null ? List.of(segment) : List.of(before, segment)) {
                for (Entry entry : segments.entries(each)) {
                    rows = rows.withRow(entry.fields, entry.time());
                }
            }
        }
        return rows;
    }

    private void changed(Segment segment, long time) {
        onChange.accept(segment, time);
        segment.entriesChanged();
        segments.map.put(segment);
        noteChange(time);
    }

    /** Writes findings onto the entries that they are about, in the segment under review or before it. */
    private final class Annotator implements CounterReview.Findings {
        private final Segment current;
        private final Timeline.Windows windows;

        /** False for a review that pauses here: it only gives new readings a verdict until it goes on. */
        private final boolean overrules;

        /** Verdicts mostly come in order, so this is where the next one's entry is looked for first. */
        private int expected;

        private long earliest = Times.NEVER;

        Annotator(Segment current, Timeline.Windows windows, boolean overrules) {
            this.current = current;
            this.windows = windows;
            this.overrules = overrules;
        }

        @Override
        public void verdict(Counter counter, Moment reading, @Nullable Verdict verdict) {
            earliest = Math.min(earliest, reading.time());
            boolean cutOff = current.from.isAfter(reading)
                    && segments.restorePoints.between(reading.time(), current.from.time()) != null;
            Segment segment = cutOff ? null : segmentOf(reading);
            if (segment != null) {
                List<Entry> entries = segments.entries(segment);
                int at = expected < entries.size()
                                && entries.get(expected).moment.equals(reading)
                        ? expected
                        : search(entries, reading);
                expected = Math.max(0, at + 1);
                if (at >= 0
                        && (overrules || entries.get(at).verdict(counter) == null)
                        && entries.get(at).judge(counter, verdict)) {
                    changed(segment, reading.time());
                }
            }
        }

        @Override
        public boolean wantsEveryStep() {
            return windows.hasEdgesWithin();
        }

        /** It crosses a restore point, so that both sides share one step. A backfill from files knows the reading only by its time. */
        @Override
        public void next(Counter counter, Moment reading, @Nullable NextReading next) {
            Segment segment = overrules ? segmentOf(reading) : null;
            if (segment != null) {
                List<Entry> entries = segments.entries(segment);
                int at = search(entries, reading);
                Entry entry = at >= 0
                        ? entries.get(at)
                        : entries.stream()
                                .filter(other ->
                                        other.time() == reading.time() && counter.valueIn(other.figured()) != null)
                                .reduce((earlier, later) -> later)
                                .orElse(null);
                NextReading known = entry == null ? null : entry.next(counter);
                // A step into an expired window stands, though that window's readings may be gone.
                boolean isFinal = known != null && next == null && windows.isExpired(known.time());
                if (entry != null && !isFinal && entry.setNext(counter, next)) {
                    changed(segment, reading.time());
                }
            }
        }

        private @Nullable Segment segmentOf(Moment reading) {
            if (!current.from.isAfter(reading)) {
                return current;
            }
            return windows.isExpired(reading.time()) ? null : segments.map.below(reading, true);
        }

        private static int search(List<Entry> entries, Moment reading) {
            return Collections.binarySearch(entries, new Entry(reading, 0, null, Fields.EMPTY), Entry.IN_ORDER);
        }
    }

    void write(Encoder out) {
        out.signed(undecidedSince)
                .list(stale, (moment, same) -> out.moment(moment))
                .signed(stepsFrom);
    }

    void read(Decoder in) {
        undecidedSince = in.signed();
        stale.addAll(in.list(Decoder::moment));
        stepsFrom = in.isExtended() ? in.signed() : Times.NEVER;
    }
}
