package weir.engine.operators.episode;

import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.engine.OperatorContext;
import weir.engine.operators.window.Emission;
import weir.engine.operators.window.ExpiringSeries;
import weir.engine.state.StateKeys;
import weir.fold.Episode;
import weir.store.WriteBackMap;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Fields;
import weir.window.Ranges;

/** The {@link EpisodeWindow}s of one series, by their starts. It keeps them in step with what the timeline finds. */
final class EpisodeWindows implements WriteBackMap.Format<Long, EpisodeWindow> {
    private static final int KEPT_ON_HEAP = 2;

    private final ExpiringSeries series;
    private final WriteBackMap<Long, EpisodeWindow> map;

    /** Covers the start of every dirty one. */
    final Ranges dirty = new Ranges();

    /** Episodes that start earlier are final, and are no longer kept. */
    long keptFrom = -Times.NEVER;

    /** None that starts later has been emitted. */
    long lastEmitted = -Times.NEVER;

    EpisodeWindows(ExpiringSeries series) {
        this.series = series;
        OperatorContext context = series.context();
        map = new WriteBackMap<>(context.store(), context.budget(), StateKeys.episodesOf(series.key()), this);
    }

    /** The first that starts at the time or later. Those got before must be got again. */
    @Nullable
    EpisodeWindow firstFrom(long time) {
        map.trim();
        return map.above(time, true);
    }

    @Nullable
    EpisodeWindow lastBefore(long time) {
        return map.below(time, false);
    }

    /** The first dirty one that starts at the time or later. */
    @Nullable
    EpisodeWindow dirtyFrom(long time) {
        long from = time;
        for (Interval stretch; (stretch = dirty.atOrAfter(from)) != null; ) {
            EpisodeWindow window = firstFrom(Math.max(from, stretch.start()));
            if (window == null || window.dirty) {
                return window;
            }
            from = window.start + 1;
        }
        return null;
    }

    /** The episode that is under way at that time, and began before it. */
    @Nullable
    Episode across(long time) {
        EpisodeWindow window = lastBefore(time);
        Episode episode = window == null ? null : window.episode;
        return episode != null && episode.end() > time ? episode : null;
    }

    /** The one with that start, which is new if there is none. */
    EpisodeWindow open(long start) {
        EpisodeWindow window = map.get(start);
        return window != null ? window : create(start);
    }

    private EpisodeWindow create(long start) {
        long revision = series.firstRevisionAt(start);
        return new EpisodeWindow(
                start, revision == 0 ? Emission.NONE : new Emission(0, Fields.EMPTY, false, revision), start);
    }

    /** See {@link EpisodeTimeline.Owner#onScanned}. */
    long reconcile(Interval starts, List<Episode> found, long readingsUntil, long changedFrom) {
        long changedUntil = -Times.NEVER;
        Iterator<Episode> episodes =
                found.stream().filter(episode -> episode.start() >= keptFrom).iterator();
        Episode next = episodes.hasNext() ? episodes.next() : null;
        long end = Math.max(starts.end(), readingsUntil);
        for (long from = Math.max(starts.start(), keptFrom); ; ) {
            EpisodeWindow window = firstFrom(from);
            if (next != null && (window == null || window.start > next.start())) {
                window = create(next.start());
            } else if (window == null || window.start >= end) {
                return changedUntil;
            }
            Episode before = window.episode;
            Episode now = window.start < starts.end() ? null : before;
            if (next != null && next.start() == window.start) {
                now = next;
                next = episodes.hasNext() ? episodes.next() : null;
            }
            if (!Objects.equals(before, now)) {
                changedUntil = before == null ? changedUntil : Math.max(changedUntil, before.endedAt());
                change(window, now);
            } else if (now != null && now.end() > changedFrom) {
                markDirty(window);
            }
            from = window.start + 1;
        }
    }

    private void change(EpisodeWindow window, @Nullable Episode episode) {
        Episode before = window.episode;
        if (window.isEmittedAsOpen()
                && episode != null
                && (before == null || !before.by().equals(episode.by()))) {
            window.emission = window.emission.invalidated();
        }
        window.episode = episode;
        if (episode == null && !window.emission.exists()) {
            remove(window);
        } else {
            markDirty(window);
        }
    }

    void markDirty(EpisodeWindow window) {
        window.dirty = true;
        map.put(window);
        // Neighbours are mostly dirty together, and one stretch for them spares the search for the narrowest gap.
        EpisodeWindow before = dirty.isEmpty() ? null : lastBefore(window.start);
        dirty.add(new Interval(before != null && before.dirty ? before.start : window.start, window.start + 1));
    }

    void save(EpisodeWindow window) {
        map.put(window);
    }

    /** For one whose row does not stand. Should its episode come back, its revisions go on above all earlier ones. */
    void remove(EpisodeWindow window) {
        if (window.emission.nextRevision() > 0) {
            series.history().reopened().add(new Interval(window.start, window.start + 1));
        }
        map.remove(window.start);
    }

    /** Its row is noted, so that a backfill can still withdraw it. */
    void expire(EpisodeWindow window) {
        if (window.emission.exists()) {
            series.history().rows().add(window.emittedTime(), window.emission.groups());
        }
        map.remove(window.start);
    }

    void expireBefore(long time) {
        for (EpisodeWindow window = firstFrom(keptFrom);
                window != null && window.start < time;
                window = firstFrom(window.start + 1)) {
            expire(window);
        }
        keptFrom = Math.max(keptFrom, time);
    }

    long weight() {
        return 200 + map.weight();
    }

    void write(Encoder out) {
        map.write(out, KEPT_ON_HEAP, window -> window.dirty);
        dirty.write(out.signed(keptFrom).signed(lastEmitted));
    }

    void read(Decoder in) {
        map.read(in);
        keptFrom = in.signed();
        lastEmitted = in.signed();
        dirty.read(in);
    }

    @Override
    public void writeKey(Long start, Encoder out) {
        out.sortable(start);
    }

    @Override
    public Long readKey(Decoder in) {
        return in.sortable();
    }

    @Override
    public Encoder newValue(int room) {
        return Encoder.extended(64);
    }

    @Override
    public EpisodeWindow read(Long start, Decoder in) {
        return EpisodeWindow.read(start, in);
    }
}
