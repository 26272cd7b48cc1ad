package weir.fold;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weir.aggregate.Counter;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.lineage.Provenance;
import weir.merge.Latest;
import weir.time.Interval;
import weir.time.Moment;
import weir.time.Times;
import weir.value.Path;
import weir.window.WindowSpec;

/**
 * Adds up episodes of an {@link EpisodeTimeline} whose changes have all been looked at. It keeps its place, so that episodes which
 * are asked for in order cost one pass over their segments. A segment that lies wholly in one gives its stored partial aggregate.
 */
public final class EpisodeFolder {
    /**
     * @param latest the merged values at its end, good until the next episode is asked for
     * @param earlier null unless it was asked for
     * @param segments how many it took
     */
    public record Folded(
            PartialAggregate partial,
            Latest latest,
            @Nullable EarlierReadings earlier,
            int segments) {}

    /**
     * The states of both passes at an episode's start.
     *
     * @param lastTime that of the last entry before it
     */
    private record StartState(AggregationPlan plan, WindowSpec spec, RestorePoints.State state, long lastTime)
            implements EarlierReadings {
        @Override
        public long heldSince(Path field, long time) {
            return new Fold(plan, spec, state.folded()).held().heldSince(field);
        }

        @Override
        public long inputSince(Path field, long time) {
            return new Review(plan, spec, state.reviewed()).inputSince(field);
        }

        @Override
        public PreviousValues previousValuesAt(long time) {
            return new Review(plan, spec, state.reviewed()).previousValues();
        }

        @Override
        public long judgedUntil(Counter counter, long time) {
            CounterFold steps = new Fold(plan, spec, state.folded()).counters().get(counter);
            return steps == null ? lastTime : steps.lastRead();
        }
    }

    private final AggregationPlan plan;
    private final WindowSpec spec;
    private final Segments segments;
    private final EpisodeTimeline timeline;

    private Fold fold;
    private Latest latest = new Latest();

    /** The bounds and the entries of the segment that it is in, and the place of the next entry among those. */
    private Moment from = Moment.startOf(Times.NEVER);

    private Moment until = from;
    private List<Entry> entries = List.of();
    private int next;

    /** Held values are credited up to this time. */
    private long reached;

    private int visited;
    private @Nullable StartState start;

    EpisodeFolder(AggregationPlan plan, WindowSpec spec, Segments segments, EpisodeTimeline timeline) {
        this.plan = plan;
        this.spec = spec;
        this.segments = segments;
        this.timeline = timeline;
        fold = new Fold(plan, spec, EpisodeCheckpoint.START);
    }

    /** @param ended false if the range ends only because the readings do, so that no counter need be known there */
    public Folded add(Interval range, boolean ended, boolean withEarlier) {
        PartialAggregate partial = addUpTo(range.end(), range, withEarlier);
        if (plan.hasCounters()) {
            fold.counters().values().forEach(counter -> counter.addShares(range, partial));
            partial.markEstimated(ended && !fold.isSureAt(range.end(), range.start()));
        }
        return new Folded(partial, latest, start, visited);
    }

    /** The part before that time of an episode that goes on, in the form in which it outlasts its readings. */
    byte[] expiredPart(long episodeStart, long time) {
        Encoder out = Encoder.extended(256)
                .bytes(addUpTo(time, Interval.from(episodeStart), true).toSegmentBytes());
        StartState state = Objects.requireNonNull(start);
        state.state.write(out.signed(state.lastTime));
        return out.toBytes();
    }

    private PartialAggregate addUpTo(long end, Interval episode, boolean withEarlier) {
        visited = 0;
        PartialAggregate partial = begin(episode.start(), withEarlier);
        fold.within(episode);
        while (addEntriesBefore(end, partial)) {
            segments.trim();
            Segment segment = segments.after(until);
            if (segment == null || segment.firstTime >= end) {
                break;
            }
            enter(segment);
            PartialAggregate whole = wholeOf(segment, episode.start(), end);
            if (whole == null) {
                entries = segments.entries(segment);
            } else {
                credit(segment.firstTime, partial);
                partial.merge(whole);
                restore(EpisodeCheckpoint.after(segment));
                fold.within(episode);
                reached = segment.lastTime;
            }
        }
        credit(end, partial);
        if (plan.merger() != null) {
            latest.addAll(partial.latest());
        }
        return partial;
    }

    /** Goes to the first reading of the episode that is kept, and returns what it has so far. */
    private PartialAggregate begin(long episodeStart, boolean withEarlier) {
        if (episodeStart < timeline.firstTime()) {
            Decoder in = timeline.openExpiredPart();
            PartialAggregate expired = PartialAggregate.ofSegment(plan, in.bytes());
            long lastTime = in.signed();
            start = new StartState(plan, spec, RestorePoints.State.read(in), lastTime);
            seek(timeline.firstTime());
            return expired;
        }
        seek(episodeStart);
        start = withEarlier ? startState() : null;
        PartialAggregate partial = new PartialAggregate(plan);
        partial.markEstimated(!fold.isSureAt(episodeStart, episodeStart));
        return partial;
    }

    private StartState startState() {
        Segment before = segments.before(from);
        long lastTime =
                next > 0 ? entries.get(next - 1).time() : before == null ? Provenance.NO_READING : before.lastTime;
        byte[] reviewed = before == null ? EpisodeCheckpoint.START : before.reviewed;
        return new StartState(plan, spec, new RestorePoints.State(reviewed, fold.toBytes()), lastTime);
    }

    /** The state after all entries before that time. */
    Fold foldAt(long time) {
        seek(time);
        return fold;
    }

    private void seek(long time) {
        Moment moment = Moment.startOf(time);
        // A step to a span that overhangs one episode must not be carried into the next, or rows would depend on which
        // are asked for.
        if (from.isAfter(moment) || !until.isAfter(moment) || time < reached || (plan.spans() && plan.hasCounters())) {
            segments.trim();
            Segment segment = segments.from(moment);
            if (segment == null) {
                restore(EpisodeCheckpoint.after(segments.before(moment)));
                from = moment;
                until = moment;
                entries = List.of();
                next = 0;
            } else {
                enter(segment);
                restore(EpisodeCheckpoint.before(segment));
                entries = segments.entries(segment);
            }
        }
        List<Entry> skipped = takeBefore(time);
        if (!plan.foldsAlone()) {
            fold.within(Interval.ALL);
            fold.run(skipped, Interval.ALL, time, new PartialAggregate(plan));
        }
        EpisodeTimeline.merge(plan, skipped, latest);
        reached = time;
    }

    private void enter(Segment segment) {
        from = segment.from;
        until = segment.until;
        entries = List.of();
        next = 0;
        visited++;
    }

    private void restore(EpisodeCheckpoint checkpoint) {
        fold = new Fold(plan, spec, checkpoint.fold());
        latest = checkpoint.latest();
    }

    private List<Entry> takeBefore(long time) {
        int first = next;
        while (next < entries.size() && entries.get(next).time() < time) {
            next++;
        }
        return entries.subList(first, next);
    }

    /** Returns whether the segment has none left. */
    private boolean addEntriesBefore(long end, PartialAggregate partial) {
        List<Entry> taken = takeBefore(end);
        if (!taken.isEmpty()) {
            long last = taken.get(taken.size() - 1).time();
            fold.run(taken, Interval.from(reached), last, partial);
            reached = last;
        }
        return next == entries.size();
    }

    private void credit(long time, PartialAggregate partial) {
        if (plan.holdsValues()) {
            fold.run(List.of(), Interval.from(reached), time, partial);
        }
        reached = time;
    }

    /** Its stored partial aggregate. That counts every step and span whole, so it will not do where one crosses the episode's edge. */
    private @Nullable PartialAggregate wholeOf(Segment segment, long episodeStart, long end) {
        byte[] stored = Objects.requireNonNull(segment.folded).partial();
        if (stored.length == 0
                || segment.lastTime >= end
                || (plan.hasCounters() && hasFirstReading(segment, episodeStart))) {
            return null;
        }
        PartialAggregate whole = PartialAggregate.ofSegment(plan, stored);
        return whole.heldUntil() > end ? null : whole;
    }

    /** Whether some counter is first read in that segment since the time. */
    private boolean hasFirstReading(Segment segment, long since) {
        Fold after = new Fold(plan, spec, EpisodeCheckpoint.after(segment).fold());
        return after.counters().entrySet().stream().anyMatch(counter -> {
            CounterFold before = fold.counters().get(counter.getKey());
            return counter.getValue().lastRead() >= since && (before == null || before.lastRead() < since);
        });
    }
}
