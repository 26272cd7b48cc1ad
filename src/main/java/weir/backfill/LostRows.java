package weir.backfill;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.engine.OperatorContext;
import weir.engine.operators.Operators;
import weir.engine.operators.window.DroppedSeries;
import weir.engine.operators.window.WindowOperator;
import weir.engine.operators.window.WindowedSeries;
import weir.engine.state.StateKeys;
import weir.fold.AggregationPlan;
import weir.fold.Timeline;
import weir.plan.Pipeline;
import weir.store.OverlayStore;
import weir.store.Store;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Path;
import weir.value.SeriesKey;

/** Tells the gap guard whether lost input bears on one partition's rows in a range. It changes nothing. */
public final class LostRows {
    /** @param times those of the loss that a backfill has yet to cover */
    public record Gap(Loss loss, Interval times) {}

    private final OperatorContext context;
    private final WindowOperator operator;
    private final OverlayStore overlay;
    private final Losses losses;
    private final Interval range;

    /** Those that no backfill of all series has covered. */
    private final List<Gap> gaps = new ArrayList<>();

    private @Nullable Gap ofAllSeries;

    public LostRows(Pipeline pipeline, Store store, Interval range) {
        overlay = new OverlayStore(store);
        context = OperatorContext.readOnly(pipeline, overlay);
        operator = Operators.windowed(context);
        this.range = range;
        losses = new Losses(context);
        Interval evicted = operator.dropped().evicted();
        for (Losses.Known known : losses.all()) {
            for (Interval times : Losses.outside(losses.reachOf(known.loss()), known.whole())) {
                Interval inRange = times.intersection(range);
                if (inRange.length() > 0
                        && (!Losses.outside(inRange, known.backfilled()).isEmpty()
                                || (evicted != null && evicted.overlaps(inRange)))) {
                    ofAllSeries = new Gap(known.loss(), times);
                }
                if (pipeline.settings().hasEpisodes()) {
                    // An episode of any series may have begun or ended in what is lost.
                    ofAllSeries = inRange.length() > 0 ? new Gap(known.loss(), times) : ofAllSeries;
                } else if (inRange.length() > 0 || (times.start() < range.end() && carriesWithoutLimit())) {
                    gaps.add(new Gap(known.loss(), times));
                }
            }
        }
    }

    /** A counter's level, and a value that no {@code hold} ends, last until the next reading. */
    private boolean carriesWithoutLimit() {
        AggregationPlan plan = context.plan();
        return plan.hasCounters() || (plan.carriesValues() && plan.holds().reach(Path.ROOT) == Times.NEVER);
    }

    /** If so, no series need be asked about. */
    public boolean isEmpty() {
        return gaps.isEmpty() && ofAllSeries == null;
    }

    /** A gap in the range for which no series is known to be whole. */
    public @Nullable Gap ofAllSeries() {
        return ofAllSeries;
    }

    public @Nullable Gap of(SeriesKey key, byte[] head) {
        WindowedSeries series = operator.newSeries(key);
        series.read(head);
        return of(series);
    }

    /** The first series between those bytes that {@code forget} has dropped, whose rows the archive still has. */
    public List<Store.KeyValue> dropped(byte[] from, byte[] to, int limit) {
        return overlay
                .first(StateKeys.dropped(new SeriesKey(from)), StateKeys.dropped(new SeriesKey(to)), limit)
                .stream()
                .map(trace -> new Store.KeyValue(
                        StateKeys.seriesOfDropped(trace.key()).bytes(), trace.value()))
                .toList();
    }

    public @Nullable Gap ofDropped(SeriesKey key) {
        WindowedSeries series = operator.newSeries(key);
        new DroppedSeries(context).restore(series);
        overlay.discard();
        return of(series);
    }

    private @Nullable Gap of(WindowedSeries series) {
        for (Gap gap : gaps) {
            for (Interval times : Losses.outside(gap.times, losses.backfilledOf(gap.loss, series.key()))) {
                if (times.overlaps(range)
                        ? series.hadRows(context.pipeline().widenForAll(times.intersection(range), 1))
                        : carriesInto(series, times)) {
                    return new Gap(gap.loss, times);
                }
            }
        }
        return null;
    }

    /** Whether the range would have gone on from a reading that was lost before it. */
    private boolean carriesInto(WindowedSeries series, Interval times) {
        if (times.start() >= range.end() || !carriesWithoutLimit()) {
            return false;
        }
        Timeline timeline = series.timeline();
        boolean readSince = hasReadings(series, new Interval(times.end(), range.start()))
                || (timeline != null && timeline.lastTimeBefore(range.start()) >= times.end() - 1);
        return (!readSince || lacksChangeSince(series, times.end()))
                && series.hadRows(range)
                && series.hadRows(new Interval(-Times.NEVER, range.start()));
    }

    /** Whether a field that is sent on change is not known to have been sent between that time and the range. */
    private boolean lacksChangeSince(WindowedSeries series, long time) {
        if (!context.plan().holds().anyOnChange()) {
            return false;
        }
        long oldest = OnChangeValues.oldestAt(series, range.start());
        return oldest == Times.NEVER ? series.expired().holds(range.start() - 1) : oldest < time - 1;
    }

    /** Whether a window that starts in that time is known to have had one. */
    private boolean hasReadings(WindowedSeries series, Interval starts) {
        if (series.streamIn(starts).anyMatch(window -> window.readings() > 0)) {
            return true;
        }
        // A filled window is at most a hold after its reading.
        long from = starts.start()
                + (context.plan().fills() ? context.plan().holds().longest() : 0);
        Interval firstWindow = series.spec().windowOf(Math.min(from, starts.end()) - 1);
        return series.expiredWithReadings().overlaps(new Interval(firstWindow.end(), starts.end()));
    }
}
