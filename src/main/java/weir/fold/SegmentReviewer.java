package weir.fold;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import weir.aggregate.Counter;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.counter.Verdict;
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
    private final TreeSet<Moment> stale = new TreeSet<>();
    private List<Interval> changedWindows = List.of();
    private long undecidedSince = Times.NEVER;

    /** Verdicts mostly come in order, so this is where the next one's entry is looked for first. */
    private int nextJudged;

    SegmentReviewer(AggregationPlan plan, WindowSpec spec, Segments segments) {
        this.plan = plan;
        this.spec = spec;
        this.segments = segments;
    }

    void markStale(Moment segment) {
        if (plan.hasCounters() || !plan.afterMerge().isEmpty()) {
            stale.add(segment);
        }
    }

    /** The time of the earliest reading whose verdict a later one may still change. */
    long undecidedSince() {
        return undecidedSince;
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
            judgeForNow(segments.before(stale.first()), windows);
            noteChange(stale.first().time());
        }
        List<Interval> changed = changedWindows;
        changedWindows = List.of();
        return changed;
    }

    private void noteChange(long time) {
        if (changedWindows.isEmpty()) {
            changedWindows = new ArrayList<>();
        } else if (changedWindows.get(changedWindows.size() - 1).holds(time)) {
            return;
        }
        changedWindows.add(spec.windowOf(time));
    }

    /** Gives new readings a verdict until the review goes on. The others keep theirs, since it may not get to them. */
    private void judgeForNow(@Nullable Segment last, Timeline.Windows windows) {
        if (last != null && plan.hasCounters()) {
            new Review(plan, spec, last.reviewed)
                    .conclude((counter, reading, verdict) -> apply(last, counter, reading, verdict, false, windows));
        }
    }

    private void review(Segment segment, Timeline.Windows windows) {
        Segment before = segments.before(segment.from);
        RestorePoints.State restorePoint = segments.restorePoints.between(before, segment.from.time());
        Review review = new Review(
                plan,
                spec,
                restorePoint != null ? restorePoint.reviewed() : before == null ? new byte[0] : before.reviewed);
        Review.Rulings rulings =
                (counter, reading, verdict) -> apply(segment, counter, reading, verdict, true, windows);
        long checkpointTime = before == null ? -Times.NEVER : before.lastTime;
        review.leaveOut(
                windows.mismatches(
                        checkpointTime, segment.from.time(), rowsOf(restorePoint == null ? before : null, segment)),
                restorePoint == null ? checkpointTime : Times.NEVER,
                rulings);
        if (review.read(segments.entries(segment), segment.until.time() == segment.lastTime, rulings)) {
            changed(segment, segment.firstTime);
        }
        byte[] reviewed = review.toBytes();
        Segment next = segments.after(segment);
        if (next == null
                || windows.isExpired(next.from.time())
                || segments.restorePoints.between(segment, next.from.time()) != null) {
            undecidedSince = next == null ? Times.NEVER : undecidedSince;
            review.conclude((counter, reading, verdict) -> {
                undecidedSince = next == null ? Math.min(undecidedSince, reading.time()) : undecidedSince;
                rulings.accept(counter, reading, verdict);
            });
        } else if (!Arrays.equals(reviewed, segment.reviewed)) {
            stale.add(next.from);
        }
        segment.reviewed = reviewed;
        segments.map.put(segment);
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

    private void apply(
            Segment current,
            Counter counter,
            Moment reading,
            @Nullable Verdict verdict,
            boolean overrules,
            Timeline.Windows windows) {
        boolean earlier = current.from.isAfter(reading);
        if (earlier
                && (windows.isExpired(reading.time())
                        || segments.restorePoints.between(reading.time(), current.from.time()) != null)) {
            return;
        }
        Segment segment = earlier ? segments.map.below(reading, true) : current;
        if (segment != null) {
            List<Entry> entries = segments.entries(segment);
            boolean follows = nextJudged < entries.size()
                    && entries.get(nextJudged).moment.equals(reading);
            int at = follows
                    ? nextJudged
                    : Collections.binarySearch(entries, new Entry(reading, 0, null, Fields.EMPTY), Entry.IN_ORDER);
            nextJudged = Math.max(0, at + 1);
            if (at >= 0
                    && (overrules || entries.get(at).verdict(counter) == null)
                    && entries.get(at).judge(counter, verdict)) {
                changed(segment, reading.time());
            }
        }
    }

    private void changed(Segment segment, long time) {
        segment.entriesChanged();
        segments.map.put(segment);
        noteChange(time);
    }

    void write(Encoder out) {
        out.signed(undecidedSince).count(stale.size());
        stale.forEach(out::moment);
    }

    void read(Decoder in) {
        undecidedSince = in.signed();
        in.repeat(() -> stale.add(in.moment()));
    }
}
