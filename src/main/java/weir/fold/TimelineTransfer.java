package weir.fold;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.merge.Latest;
import weir.time.Interval;
import weir.time.Moment;
import weir.time.Times;
import weir.value.Path;

/** Takes readings out of one {@link EpisodeTimeline}, and puts them in place of those of another, for a backfill. */
public final class TimelineTransfer {
    private static final int ENTRIES_IN_CHUNK = 1024;
    private static final long BYTES_IN_CHUNK = 4 << 20;

    private final EpisodeTimeline timeline;
    private final AggregationPlan plan;
    private final Segments segments;

    /** All but {@link #remove} and {@link #add} need it {@linkplain EpisodeTimeline#isScanned scanned}. */
    public TimelineTransfer(EpisodeTimeline timeline) {
        this.timeline = timeline;
        plan = timeline.plan;
        segments = timeline.segments;
    }

    /** The entries from a segment on, which it fetches one segment at a time. */
    private Iterator<Entry> entriesFrom(@Nullable Segment first) {
        return new Iterator<>() {
            private @Nullable Segment next = first;
            private Iterator<Entry> entries = Collections.emptyIterator();

            @Override
            public boolean hasNext() {
                if (!entries.hasNext() && next != null) {
                    entries = segments.entries(next).iterator();
                    Moment until = next.until;
                    segments.trim();
                    next = segments.after(until);
                }
                return entries.hasNext();
            }

            @Override
            public Entry next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                return entries.next();
            }
        };
    }

    public boolean hasReadingsIn(Interval times) {
        Iterator<Entry> entries = entriesFrom(segments.from(Moment.startOf(times.start())));
        while (entries.hasNext()) {
            long time = entries.next().time();
            if (time >= times.start()) {
                return time < times.end();
            }
        }
        return false;
    }

    /** The earliest time from which a counter's step runs across that one; the time itself if none does. */
    public long sharedFrom(long time) {
        return countersAt(time).mapToLong(counter -> counter.sharedFrom(time)).reduce(time, Math::min);
    }

    private Stream<CounterFold> countersAt(long time) {
        return timeline.folder().foldAt(time).counters().values().stream();
    }

    /** The start of what may be an episode at that time, by the readings before it; the time itself if nothing may. */
    public long undecidedAt(long time) {
        Segment segment = segments.before(Moment.startOf(time));
        if (segment == null) {
            return time;
        }
        EpisodeDetector detector =
                EpisodeDetector.of(plan, EpisodeCheckpoint.before(segment).detector());
        segments.entries(segment).stream()
                .filter(entry -> entry.time() < time)
                .forEach(entry -> detector.read(entry, found -> {}));
        detector.advanceTo(time, found -> {});
        long start = detector.undecidedFrom();
        return start == -Times.NEVER ? time : Math.min(start, time);
    }

    /**
     * The longest that an episode could go on which owes anything to the readings before that time, whatever those were. Null if the
     * timeline ends first.
     */
    public @Nullable Episode lastDependingOn(long time) {
        // One hold for a value, and one for what is derived from it.
        long renewed = Math.max(
                time + 2 * plan.holds().longest(),
                countersAt(time).mapToLong(CounterFold::nextRead).max().orElse(time));
        List<Path> awaited = new ArrayList<>(plan.values());
        awaited.removeIf(field -> field.depth() == 0 || plan.holds().reach(field) != Times.NEVER);
        Segment first = segments.from(Moment.startOf(time));
        if (first == null) {
            return null;
        }
        EpisodeDetector detector =
                EpisodeDetector.of(plan, EpisodeCheckpoint.before(first).detector());
        List<Episode> found = new ArrayList<>();
        boolean assumed = false;
        for (Iterator<Entry> entries = entriesFrom(first); entries.hasNext() && found.isEmpty(); ) {
            Entry entry = entries.next();
            if (!assumed && entry.time() >= renewed && awaited.isEmpty()) {
                detector.advanceTo(entry.time(), earlier -> {});
                detector.assumeEpisode();
                assumed = true;
            }
            awaited.removeIf(field -> entry.time() >= time && Latest.bringsValue(field.in(entry.fields)));
            detector.read(entry, assumed ? found::add : earlier -> {});
        }
        return found.isEmpty() ? null : found.get(0);
    }

    /** For {@link #replaceExpired}. Empty if no reading has expired. */
    public byte[] origin() {
        Segment origin =
                timeline.firstTime() == -Times.NEVER ? null : segments.from(Moment.startOf(timeline.firstTime()));
        return origin == null
                ? new byte[0]
                : new Encoder()
                        .bytes(segments.export(origin))
                        .optional(timeline.expiredPart(), (part, out) -> out.bytes(part))
                        .toBytes();
    }

    /** Gives the readings from the origin's end to that time in chunks, each with the time before which it has all that are left. */
    public void export(long until, ObjLongConsumer<byte[]> chunks) {
        Chunk chunk = new Chunk(ENTRIES_IN_CHUNK);
        int size = 0;
        long last = -Times.NEVER;
        for (Iterator<Entry> entries = entriesFrom(
                        segments.map.above(Moment.startOf(timeline.origin().end()), true));
                entries.hasNext(); ) {
            Entry entry = entries.next();
            if (entry.time() >= until) {
                break;
            }
            if (entry.time() > last && (size >= ENTRIES_IN_CHUNK || chunk.bytes() >= BYTES_IN_CHUNK)) {
                chunks.accept(chunk.toBytes(), entry.time());
                chunk.clear();
                size = 0;
            }
            chunk.add(entry.moment, entry.unquoted, entry.span, entry.fields, List.of());
            size++;
            last = entry.time();
        }
        chunks.accept(chunk.toBytes(), until);
    }

    /** Adds those readings of an exported chunk that lie in the range, and tells the listener the span or time of each. */
    public void add(byte[] chunk, Interval range, Consumer<Interval> listener) {
        List<Entry> entries = new ArrayList<>();
        Chunk.read(chunk, entries);
        entries.removeIf(entry -> !range.holds(entry.time()));
        entries.forEach(entry -> listener.accept(new Interval(entry.time(), entry.readAt())));
        addAll(entries);
    }

    private void addAll(List<Entry> entries) {
        entries.forEach(entry -> timeline.add(entry.moment, entry.unquoted, entry.span, entry.fields));
    }

    /** Takes away the readings of the range, as far as about so many segments hold them, and returns up to which time it got. */
    public long remove(Interval range, int most) {
        timeline.sortIn(-Times.NEVER);
        long until = range.end();
        Segment segment = segments.from(Moment.startOf(range.start()));
        for (int left = most; segment != null && segment.firstTime < until; segment = segments.after(segment)) {
            until = --left < 0 && segment.firstTime > range.start() ? segment.firstTime : until;
        }
        addAll(delete(new Interval(range.start(), until)));
        return until;
    }

    /** Deletes the segments that have readings in the range, and returns their other entries. */
    private List<Entry> delete(Interval range) {
        List<Entry> others = new ArrayList<>();
        Segment segment = segments.from(Moment.startOf(range.start()));
        segment = segment != null && segment.lastTime < range.start() ? segments.after(segment) : segment;
        Moment first = segment != null && segment.firstTime < range.end() ? segment.from : null;
        for (; segment != null && segment.firstTime < range.end(); segment = segments.after(segment)) {
            segments.entries(segment).stream()
                    .filter(entry -> !range.holds(entry.time()))
                    .forEach(others::add);
            segments.delete(segment);
        }
        if (first != null) {
            timeline.markRemoved(range.start(), segments.before(first), segment);
        }
        return others;
    }

    /** Takes away all readings before that time. The timeline then goes on from another one's {@link #origin}, whose end it returns. */
    public long replaceExpired(long before, byte[] origin) {
        List<Entry> others = delete(new Interval(-Times.NEVER, before));
        Segment next = segments.map.above(Moment.startOf(-Times.NEVER), true);
        if (next != null && next.from.time() < before) {
            // Its bounds would overlap the new origin's.
            others.addAll(segments.entries(next));
            segments.delete(next);
        }
        Decoder in = origin.length == 0 ? null : new Decoder(origin);
        if (in != null) {
            segments.install(in.bytes());
        }
        Segment installed = in == null ? null : segments.map.above(Moment.startOf(-Times.NEVER), true);
        timeline.setOrigin(installed, in == null ? null : in.optional(Decoder::bytes));
        timeline.markRemoved(-Times.NEVER, installed, segments.map.above(Moment.startOf(before), true));
        addAll(others);
        return timeline.origin().end();
    }
}
