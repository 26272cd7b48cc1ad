package weir.engine.operators.window;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.engine.OperatorContext;
import weir.engine.state.Footprint;
import weir.engine.state.StateKeys;
import weir.fold.PartialAggregate;
import weir.fold.RestorePoints;
import weir.fold.Timeline;
import weir.store.WriteBackMap;
import weir.time.Interval;
import weir.time.Times;
import weir.value.SeriesKey;
import weir.window.Ranges;
import weir.window.WindowSpec;

/**
 * The state of one key in a pipeline with windows or spans. The windows that are not pending, and the timeline's readings, are
 * stored apart from its head.
 */
public class WindowedSeries extends ExpiringSeries implements WriteBackMap.Format<Interval, Window> {
    /** The window that readings fill now, and the one that waits for stragglers or that it inherits from. */
    private static final int WINDOWS_ON_HEAP = 2;

    private static final int MOST_CAUSES = 64;

    private final WindowSpec spec;
    private final WriteBackMap<Interval, Window> windows;
    private final TriggerState trigger = new TriggerState();

    private final ExpiryQueue expiryQueue = new ExpiryQueue();
    private final Ranges expiredWithReadings = new Ranges();
    private long records;

    private @Nullable Timeline timeline;

    /** What a backfill found that the windows from each time on inherit, in place of what those before them leave. */
    private NavigableMap<Long, CarryOver> restorePoints = Collections.emptyNavigableMap();

    /** The windows of the last readings, while those are on the heap. Around an edge, readings go back and forth. */
    private @Nullable Window current;

    private @Nullable Window previous;

    protected WindowedSeries(SeriesKey key, OperatorContext context) {
        super(key, context);
        spec = context.pipeline().specOf(key);
        windows = new WriteBackMap<>(context.store(), context.budget(), StateKeys.windowsOf(key), this);
    }

    public WindowSpec spec() {
        return spec;
    }

    TriggerState trigger() {
        return trigger;
    }

    ExpiryQueue expiryQueue() {
        return expiryQueue;
    }

    /** When a window is due, by a right clock. A roll-up waits for the rows below it too. */
    long dueTimeOf(Interval window) {
        return window.end() + spec.delay() + context.pipeline().delayBelow();
    }

    public void markPending(Window window) {
        trigger.pending.add(window.key());
        trigger.dirty.add(window.key());
        trigger.nextDue = Math.min(trigger.nextDue, window.end() + spec.delay());
    }

    /** False if no window in the range is dirty. */
    public boolean mayBeDirty(Interval range) {
        return trigger.dirty.overlaps(range);
    }

    /** The earliest {@link Window#staleFrom} of the first dirty windows, up to the one that follows this. */
    public long staleFromUpTo(Window last) {
        Window other =
                trigger.dirty.isEmpty() ? null : firstFrom(trigger.dirty.hull().start());
        long earliest = Times.NEVER;
        for (int left = MOST_CAUSES; other != null && left > 0; left--) {
            earliest = other.isDirty() ? Math.min(earliest, other.staleFrom()) : earliest;
            other = other.start() > last.start() ? null : after(other);
        }
        return earliest;
    }

    long records() {
        return records;
    }

    void countRecord() {
        records++;
    }

    /** The expired times without the windows that had only a share of a step: those of an outage, which a backfill may fill. */
    public Ranges expiredWithReadings() {
        return expiredWithReadings;
    }

    @Override
    protected void onRestored() {
        expired.stretches().forEach(expiredWithReadings::add);
        inheritNothingAt(expired.hull().end());
    }

    /** Null unless it has had readings whose order matters. */
    public @Nullable Timeline timeline() {
        return timeline;
    }

    public Timeline openTimeline() {
        if (timeline == null) {
            byte[] prefix = StateKeys.partsOf(key()).toBytes();
            timeline = new Timeline(context.plan(), spec, context.store(), context.budget(), prefix);
        }
        return timeline;
    }

    public @Nullable Window get(Interval interval) {
        return windows.get(interval);
    }

    /** As {@link #get}, for each step of a long loop: it keeps the heap bounded, so windows got before must be got again. */
    public @Nullable Window fetch(Interval interval) {
        trim();
        return get(interval);
    }

    void trim() {
        if (windows.trim()) {
            dropCurrent();
        }
    }

    /** The first window that starts at the time or later. */
    public @Nullable Window firstFrom(long time) {
        return windows.above(Interval.at(time), true);
    }

    /** The last window that starts before the time. */
    public @Nullable Window lastBefore(long time) {
        return windows.below(Interval.at(time), false);
    }

    public @Nullable Window before(Window window) {
        return windows.below(window.key(), false);
    }

    public @Nullable Window after(Window window) {
        return after(window.key());
    }

    @Nullable
    Window after(Interval interval) {
        return windows.above(interval, false);
    }

    /** Those that start in the range, in order, each as by {@link #fetch}. The loop may change them. */
    public Iterable<Window> windowsIn(Interval range) {
        return streamIn(range)::iterator;
    }

    public Stream<Window> streamIn(Interval range) {
        return walk(firstFrom(range.start()), this::after).takeWhile(window -> window.start() < range.end());
    }

    /** From the last window backwards, in the same way. */
    public Iterable<Window> windowsNewestFirst() {
        return walk(lastBefore(Times.NEVER), this::before)::iterator;
    }

    private Stream<Window> walk(@Nullable Window first, Function<Window, @Nullable Window> next) {
        return Stream.iterate(first, Objects::nonNull, window -> {
            trim();
            return next.apply(window);
        });
    }

    /** Whether a window that is kept or has expired starts in the range. */
    public boolean hadRows(Interval range) {
        Window window = firstFrom(range.start());
        Interval stretch = expired.atOrAfter(range.start());
        return (window != null && window.start() < range.end()) || (stretch != null && stretch.start() < range.end());
    }

    public Window open(Interval interval) {
        return open(interval, firstRevisionAt(interval.start()));
    }

    public Window open(Interval interval, long firstRevision) {
        Window window = new Window(this, interval, new PartialAggregate(context.plan()), firstRevision);
        save(window);
        return window;
    }

    void save(Window window) {
        windows.put(window);
    }

    /** With its readings. Its row is noted, so that a backfill can still withdraw it. */
    public void delete(Window window) {
        if (window.emission().exists()) {
            history().rows().add(window.key(), window.emission().groups());
        }
        dropCurrent();
        windows.remove(window.key());
        if (timeline != null) {
            timeline.delete(window.key());
        }
    }

    /** The window of the last reading; null if it has left the heap since. */
    public @Nullable Window current() {
        return current;
    }

    /** One of the last two windows with a reading, if it holds the time. This spares most readings a search. */
    public @Nullable Window recentAt(long time) {
        if (current != null && current.key().holds(time)) {
            return current;
        }
        return previous != null && previous.key().holds(time) ? previous : null;
    }

    void makeCurrent(Window window) {
        if (window != current) {
            previous = current;
            current = window;
        }
    }

    void dropCurrent() {
        current = null;
        previous = null;
    }

    public NavigableMap<Long, CarryOver> restorePoints() {
        return restorePoints;
    }

    /** The restore point that stands between a window and the one before it. */
    public Map.@Nullable Entry<Long, CarryOver> restorePointOf(long start, @Nullable Window before) {
        Map.Entry<Long, CarryOver> point = restorePoints.floorEntry(start);
        return point != null && (before == null || point.getKey() > before.start()) ? point : null;
    }

    /** Null removes it. */
    public void setRestorePoint(long time, @Nullable CarryOver carryOver, RestorePoints.@Nullable State state) {
        restorePoints = new TreeMap<>(restorePoints);
        restorePoints.compute(time, (same, old) -> carryOver);
        if (timeline != null) {
            timeline.restorePoints().set(time, carryOver == null ? null : state);
        }
    }

    public void dropRestorePoints(long from, long to) {
        List.copyOf(restorePoints.subMap(from, to).keySet()).forEach(time -> setRestorePoint(time, null, null));
    }

    /** The next restore point knows nothing of a new reading at that time. If the windows up to it are kept, it goes. */
    public void dropRestorePointAfter(long time, long now) {
        Long next = restorePoints.higherKey(time);
        Interval gone = next == null ? null : expired.atOrAfter(time);
        if (next != null && (gone == null || gone.start() >= next)) {
            setRestorePoint(next, null, null);
            Optional.ofNullable(firstFrom(next)).ifPresent(window -> window.markDirty(now));
            if (timeline != null) {
                timeline.reviewFrom(next);
            }
        }
    }

    /** Windows from that time on start as those of a new key do. */
    void inheritNothingAt(long time) {
        if (context.plan().carries()) {
            if (context.plan().needsTimeline()) {
                openTimeline();
            }
            setRestorePoint(time, CarryOver.NOTHING.endingAt(time), RestorePoints.State.START);
        }
    }

    @Override
    protected void compact() {
        if (timeline != null) {
            timeline.pack();
        }
    }

    @Override
    protected long weight() {
        return super.weight() + windows.weight() + (timeline == null ? 0 : timeline.weight());
    }

    @Override
    protected void writeState(Encoder out) {
        dropCurrent();
        windows.write(out, WINDOWS_ON_HEAP, Window::isPending);
        trigger.write(out);
        expiryQueue.write(out);
        expired.write(out);
        expiredWithReadings.write(out);
        out.count(records).count(revisionBound).count(restorePoints.size());
        restorePoints.forEach((time, carryOver) -> carryOver.write(out.signed(time)));
        writeRareParts(out.optional(timeline, Timeline::write));
    }

    @Override
    protected void readState(Decoder in) {
        windows.read(in);
        trigger.read(in);
        expiryQueue.read(in);
        expired.read(in);
        expiredWithReadings.read(in);
        records = in.count();
        readRevisionBoundAndRestorePoints(in);
        if (in.flag()) {
            openTimeline().read(in);
        }
        readRareParts(in);
    }

    private void readRevisionBoundAndRestorePoints(Decoder in) {
        revisionBound = in.count();
        in.repeat(() -> setRestorePoint(in.signed(), CarryOver.read(in), null));
    }

    @Override
    protected void readReleased(Decoder in) {
        windows.read(in);
        trigger.pending.read(in);
        trigger.pending.stretches().forEach(trigger.dirty::add);
        expired.read(in).stretches().forEach(expiredWithReadings::add);
        trigger.nextDue = in.signed();
        records = readReleasedTimes(in);
        trigger.closingDeferred = in.flag();
        readRevisionBoundAndRestorePoints(in);
        setFootprint(Footprint.read(in));
        boolean hasTimeline = in.flag();
        boolean hasRepeatedHour = in.flag();
        in.flag();
        if (hasTimeline) {
            openTimeline().read(in);
            if (context.pipeline().settings().hasEstimates()) {
                // Those formats counted each step whole. The windows that are kept share theirs from now on.
                long firstKept =
                        expired.isEmpty() ? -Times.NEVER : expired.hull().end();
                openTimeline().reviewFrom(firstKept);
            }
        }
        readReleasedRepeatedHour(in, hasRepeatedHour);
        if (context.pipeline().settings().window() != null) {
            expired.stretches().forEach(stretch -> history().rows().addEveryWindow(stretch));
        }
    }

    @Override
    public void writeKey(Interval key, Encoder out) {
        out.sortable(key.start()).sortable(key.end());
    }

    @Override
    public Interval readKey(Decoder in) {
        return new Interval(in.sortable(), in.sortable());
    }

    @Override
    public Encoder newValue(int room) {
        return Encoder.extended(room);
    }

    @Override
    public Window read(Interval key, Decoder in) {
        return Window.read(this, key, in);
    }
}
