package weir.pipeline;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.codec.Store;
import weir.fold.Recipe;
import weir.value.Interval;
import weir.value.SeriesKey;
import weir.value.Times;

/** Tells the gap guard whether lost input bears on one partition's rows in a range. It changes nothing. */
public final class LostRows {
    /** @param times those of the loss that a backfill has yet to cover */
    public record Gap(Loss loss, Interval times) {}

    private final Workspace workspace;
    private final Scratch scratch;
    private final Losses losses;
    private final Interval range;

    /** Those that no backfill of all series has covered. */
    private final List<Gap> gaps = new ArrayList<>();

    private @Nullable Gap ofAllSeries;

    LostRows(Workspace workspace, Scratch scratch, Interval range) {
        this.workspace = workspace;
        this.scratch = scratch;
        this.range = range;
        losses = new Losses(workspace);
        Interval evicted = new DroppedSeries(workspace).evicted();
        for (Losses.Known known : losses.all()) {
            for (Interval times : Losses.outside(losses.reachOf(known.loss()), known.whole())) {
                Interval inRange = times.intersection(range);
                if (inRange.length() > 0
                        && (!Losses.outside(inRange, known.backfilled()).isEmpty()
                                || (evicted != null && evicted.overlaps(inRange)))) {
                    ofAllSeries = new Gap(known.loss(), times);
                }
                if (inRange.length() > 0 || (times.start() < range.end() && carriesWithoutLimit())) {
                    gaps.add(new Gap(known.loss(), times));
                }
            }
        }
    }

    /** A counter's level, and a merged value that no {@code hold} ends, last until the next reading. */
    private boolean carriesWithoutLimit() {
        Recipe recipe = workspace.recipe();
        return recipe.hasCounters() || (recipe.carries() && recipe.hold() == Times.NEVER);
    }

    /** If so, no series need be asked about. */
    public boolean isEmpty() {
        return gaps.isEmpty();
    }

    /** A gap in the range for which no series is known to be whole. */
    public @Nullable Gap ofAllSeries() {
        return ofAllSeries;
    }

    public @Nullable Gap of(SeriesKey key, byte[] head) {
        return of(Series.read(key, workspace, head));
    }

    /** The first series between those bytes that {@code forget} has dropped, whose rows the archive still has. */
    public List<Store.Entry> dropped(byte[] from, byte[] to, int limit) {
        return scratch.first(Keys.dropped(new SeriesKey(from)), Keys.dropped(new SeriesKey(to)), limit).stream()
                .map(trace -> new Store.Entry(Keys.seriesOfDropped(trace.key()).bytes(), trace.value()))
                .toList();
    }

    public @Nullable Gap ofDropped(SeriesKey key) {
        Series series = new Series(key, workspace);
        new DroppedSeries(workspace).restore(series);
        scratch.discard();
        return of(series);
    }

    private @Nullable Gap of(Series series) {
        for (Gap gap : gaps) {
            for (Interval times : Losses.outside(gap.times, losses.backfilledOf(gap.loss, series.key))) {
                if (times.overlaps(range)
                        ? hasRowsNear(series, times.intersection(range))
                        : carriesInto(series, times)) {
                    return new Gap(gap.loss, times);
                }
            }
        }
        return null;
    }

    private boolean hasRowsNear(Series series, Interval times) {
        return series.hadRows(workspace.pipeline().widenForAll(times, 1));
    }

    /** Whether the range would have gone on from a reading that was lost before it. */
    private boolean carriesInto(Series series, Interval times) {
        if (times.start() >= range.end() || !carriesWithoutLimit()) {
            return false;
        }
        boolean readSince = hasReadings(series, new Interval(times.end(), range.start()))
                || (series.timeline != null && series.timeline.lastTimeBefore(range.start()) >= times.end() - 1);
        return !readSince && series.hadRows(range) && series.hadRows(new Interval(-Times.NEVER, range.start()));
    }

    /** Whether a window that starts in that time is known to have had one. */
    private boolean hasReadings(Series series, Interval starts) {
        Window last = series.windows.below(Interval.at(starts.end()), false);
        if (last != null && starts.holds(last.interval.start()) && last.readings > 0) {
            return true;
        }
        // A filled window is at most a hold after its reading.
        long from = starts.start()
                + (workspace.recipe().fills() ? workspace.recipe().hold() : 0);
        Interval firstWindow = series.rhythm.grid().windowOf(Math.min(from, starts.end()) - 1);
        return firstWindow.end() < starts.end() && series.hadRows(new Interval(firstWindow.end(), starts.end()));
    }
}
