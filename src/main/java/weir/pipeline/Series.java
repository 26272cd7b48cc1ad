package weir.pipeline;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import weir.codec.Budget;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.Shelf;
import weir.fold.Baselines;
import weir.fold.Timeline;
import weir.value.Interval;
import weir.value.SeriesKey;
import weir.value.Times;
import weir.window.Ranges;
import weir.window.Rhythm;

/** The state of one key. Its head, stored as one value, holds all but its settled windows and its timeline's readings. */
final class Series {
    /** The window that readings fill now, and the one that waits for stragglers or that it inherits from. */
    private static final int WINDOWS_ON_HEAP = 2;

    final SeriesKey key;
    final Rhythm rhythm;
    final Shelf<Interval, Window> windows;

    /** Covers every window that is unsent or that the key has not moved past. */
    Ranges pending = new Ranges();

    /** Covers every window that is unsent. */
    Ranges unsent = new Ranges();

    Ranges forgotten = new Ranges();

    /** No record before this time can make a pending window due. */
    long nextDue = Times.NEVER;

    /** The horizon for which a timer is set. */
    long wakeAt = Times.NEVER;

    long newest = -Times.NEVER;
    long records;

    /** The age at its last record. */
    long lastSeen;

    /** Whether a timer will tell when {@code forget} runs out. If not, it is dropped with its last window. */
    boolean watched;

    /** Null until a window is deleted or backfilled. */
    @Nullable
    History history;

    @Nullable
    Timeline timeline;

    @Nullable
    RepeatedHour repeatedHour;

    /** Only in a pipeline that merges without a window. */
    @Nullable
    MergedValues latest;

    /** Only where fields outlast their window; elsewhere, each window has its own. */
    @Nullable
    Footprint footprint;

    /** The window of the last reading, while that is on the heap and marked as changed there. */
    @Nullable
    Window current;

    /** The current one before it. Around a window's edge, readings go back and forth between two. */
    @Nullable
    Window previous;

    /** What a backfill found that windows from each time on inherit, in place of what those before them leave. */
    NavigableMap<Long, Carried> baselines = Collections.emptyNavigableMap();

    /** No revision that was sent is this high. */
    long revisionBound;

    /** Whether a record has moved past windows that were left to wait for the rest of a backlog. */
    boolean withheld;

    /** The input partition of its last reading and, once there have been several, how far each has got. */
    int partition = -1;

    @Nullable
    Sources sources;

    boolean changed;
    boolean recentlyUsed;
    private int headBytes;

    Series(SeriesKey key, Workspace workspace) {
        this.key = key;
        rhythm = workspace.pipeline().rhythmOf(key);
        windows = new Shelf<>(workspace, Keys.windowsOf(key));
    }

    Timeline timeline(Workspace workspace) {
        if (timeline == null) {
            byte[] prefix = Keys.partsOf(key).toBytes();
            timeline = new Timeline(workspace.recipe(), rhythm, workspace.store(), workspace.budget(), prefix);
        }
        return timeline;
    }

    History history(Workspace workspace) {
        if (history == null) {
            history = new History(workspace.store(), key);
        }
        return history;
    }

    /** The revision with which a new window starts. */
    long firstRevision(Interval window) {
        return history != null && history.reopened.holds(window.start()) ? revisionBound : 0;
    }

    @Nullable
    Window before(Window window) {
        return windows.below(window.interval, false);
    }

    @Nullable
    Window after(Window window) {
        return windows.above(window.interval, false);
    }

    /** Null removes it. */
    void setBaseline(long time, @Nullable Carried carried, Baselines.@Nullable State state) {
        baselines = new TreeMap<>(baselines);
        baselines.compute(time, (same, old) -> carried);
        if (timeline != null) {
            timeline.baselines().set(time, carried == null ? null : state);
        }
    }

    /** Windows from that time on start as those of a new key do. */
    void inheritNothingAt(long time, Workspace workspace) {
        if (workspace.recipe().carries() && workspace.pipeline().settings().window() != null) {
            if (workspace.recipe().needsTimeline()) {
                timeline(workspace);
            }
            setBaseline(time, Carried.NOTHING.endingAt(time), Baselines.State.START);
        }
    }

    void dropBaselines(long from, long to) {
        List.copyOf(baselines.subMap(from, true, to, false).keySet()).forEach(time -> setBaseline(time, null, null));
    }

    /** The baseline that stands between a window and the one before it. */
    Map.@Nullable Entry<Long, Carried> baselineOf(long start, @Nullable Window before) {
        Map.Entry<Long, Carried> baseline = baselines.floorEntry(start);
        return baseline != null && (before == null || baseline.getKey() > before.interval.start()) ? baseline : null;
    }

    /** Whether a window that is kept or forgotten starts in the range. */
    boolean hadRows(Interval range) {
        Window window = windows.above(Interval.at(range.start()), true);
        Interval stretch = forgotten.atOrAfter(range.start());
        return (window != null && window.interval.start() < range.end())
                || (stretch != null && stretch.start() < range.end());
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

    /** Keeps the heap bounded in a long walk. Windows fetched before must be fetched again. */
    void trim() {
        if (windows.trim()) {
            dropCurrent();
        }
    }

    /** Nothing more is done with it for now. */
    void rest() {
        if (timeline != null) {
            timeline.pack();
        }
    }

    long weight() {
        long own = latest == null && footprint == null ? 0 : (long) headBytes * Budget.HEAP_PER_STORED_BYTE;
        own += history == null ? 0 : 200 + history.rows.weight();
        return 500 + 2L * key.bytes().length + own + windows.weight() + (timeline == null ? 0 : timeline.weight());
    }

    byte[] toBytes() {
        Encoder out = Encoder.extended(Math.max(headBytes, 400) + 64);
        dropCurrent();
        windows.write(out, WINDOWS_ON_HEAP, Window::isPending);
        pending.write(out);
        unsent.write(out);
        forgotten.write(out);
        out.signed(nextDue).signed(wakeAt).signed(newest).count(records).count(lastSeen);
        out.flag(withheld).count(revisionBound).count(baselines.size());
        baselines.forEach((time, carried) -> carried.write(out.signed(time)));
        Footprint.write(footprint, out);
        out.flag(timeline != null).flag(repeatedHour != null).flag(latest != null);
        if (timeline != null) {
            timeline.write(out);
        }
        if (repeatedHour != null) {
            repeatedHour.write(out);
        }
        if (latest != null) {
            latest.write(out);
        }
        out.flag(watched).flag(history != null);
        if (history != null) {
            history.write(out);
        }
        headBytes = out.size();
        return out.toBytes();
    }

    static Series read(SeriesKey key, Workspace workspace, byte[] stored) {
        Decoder in = Decoder.versioned(stored);
        Series series = new Series(key, workspace);
        series.headBytes = stored.length;
        series.windows.read(in);
        series.pending = Ranges.read(in);
        if (in.isExtended()) {
            series.unsent = Ranges.read(in);
        } else {
            series.pending.stretches().forEach(series.unsent::add);
        }
        series.forgotten = Ranges.read(in);
        series.nextDue = in.signed();
        series.wakeAt = in.signed();
        series.newest = in.signed();
        series.records = in.count();
        series.lastSeen = in.count();
        series.withheld = in.flag();
        series.revisionBound = in.count();
        for (int left = in.size(); left > 0; left--) {
            series.setBaseline(in.signed(), Carried.read(in), null);
        }
        series.footprint = Footprint.read(in);
        boolean hasTimeline = in.flag();
        boolean hasRepeatedHour = in.flag();
        boolean hasLatest = in.flag();
        if (hasTimeline) {
            series.timeline(workspace).read(in);
        }
        series.repeatedHour = hasRepeatedHour ? RepeatedHour.read(in) : null;
        series.latest = hasLatest ? MergedValues.read(in) : null;
        series.watched = !in.isExtended() || in.flag();
        if (in.isExtended() && in.flag()) {
            series.history(workspace).read(in);
        } else if (!in.isExtended() && workspace.pipeline().settings().window() != null) {
            series.forgotten
                    .stretches()
                    .forEach(stretch -> series.history(workspace).rows.addEveryWindow(stretch));
        }
        return series;
    }
}
