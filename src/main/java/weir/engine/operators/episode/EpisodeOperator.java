package weir.engine.operators.episode;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weir.engine.Operator;
import weir.engine.OperatorContext;
import weir.engine.SeriesView;
import weir.engine.operators.window.DroppedSeries;
import weir.engine.operators.window.Emitter;
import weir.engine.operators.window.Reorderer;
import weir.engine.operators.window.WindowOperator;
import weir.engine.state.Timer;
import weir.message.Reading;
import weir.message.Rejection;
import weir.plan.FieldSizer;
import weir.row.Row;
import weir.time.Interval;
import weir.time.Times;
import weir.value.SeriesKey;

/**
 * Turns readings into episodes. A reading only goes into its series' {@link EpisodeTimeline}. When the {@link EpisodeTrigger} fires,
 * the timeline finds the episodes that have changed, and the {@link Emitter} sends, revises or withdraws their rows.
 */
public final class EpisodeOperator implements Operator<EpisodeSeries> {
    private final OperatorContext context;
    private final FieldSizer sizer;
    private final Emitter emitter;
    private final DroppedSeries dropped;
    private final EpisodeExpiry expiry;
    private final Reorderer<EpisodeSeries> reorderer;
    final EpisodeTrigger trigger;
    private long newestTime = -Times.NEVER;

    public EpisodeOperator(OperatorContext context) {
        this.context = context;
        sizer = new FieldSizer(context.plan());
        emitter = new EpisodeEmitter(context);
        dropped = new DroppedSeries(context);
        expiry = new EpisodeExpiry(context, dropped);
        trigger = new EpisodeTrigger(context, emitter, expiry);
        reorderer = new Reorderer<>(context, (series, reading, parsedWith, now) -> addDeferred(series, reading));
    }

    @Override
    public EpisodeSeries newSeries(SeriesKey key) {
        return new EpisodeSeries(key, context);
    }

    @Override
    public void onCreate(EpisodeSeries series) {
        dropped.restore(series);
    }

    @Override
    public @Nullable Rejection onReading(
            EpisodeSeries series, Reading reading, byte @Nullable [] parsedWith, long now) {
        Rejection rejection = accept(series, reading, parsedWith);
        if (rejection != null) {
            return rejection;
        }
        if (reorderer.shouldDefer(series, reading, parsedWith, now)) {
            reorderer.defer(series, reading, now);
        } else {
            series.timeline.add(reading);
        }
        newestTime = Math.max(newestTime, reading.end());
        trigger.onReading(series, reading, now);
        return null;
    }

    private void addDeferred(EpisodeSeries series, Reading reading) {
        series.timeline.add(reading);
        // Rows that went out while it waited have started corrections for its time.
        series.deadlines.restartFrom(reading.time());
        trigger.markOverdue(series);
    }

    /** Adds the reading, unless it is too late or too large, and emits nothing. */
    @Nullable
    Rejection admit(EpisodeSeries series, Reading reading, byte @Nullable [] parsedWith) {
        Rejection rejection = accept(series, reading, parsedWith);
        if (rejection == null) {
            series.timeline.add(reading);
        }
        return rejection;
    }

    private @Nullable Rejection accept(EpisodeSeries series, Reading reading, byte @Nullable [] parsedWith) {
        if (series.expired().holds(reading.time())) {
            return WindowOperator.tooLate(reading);
        }
        Rejection tooLarge = context.makeRoom(series, sizer, reading);
        if (tooLarge == null) {
            series.note(reading, parsedWith);
        }
        return tooLarge;
    }

    @Override
    public int onTimer(EpisodeSeries series, Timer timer, long now) {
        return series.hasDeferredReadings()
                ? reorderer.onTimer(series, timer, now, () -> fire(series, timer, now))
                : fire(series, timer, now);
    }

    @Override
    public int addDeferredNow(EpisodeSeries series, long now) {
        return reorderer.giveBackSome(series, now);
    }

    private int fire(EpisodeSeries series, Timer timer, long now) {
        return switch (timer.kind()) {
            case EMIT, TURN -> trigger.onWatermark(series, now);
            case EXPIRY -> expiry.onTimer(series);
            case IDLE -> {
                expiry.onIdle(series, now);
                yield 0;
            }
        };
    }

    @Override
    public long newestTime() {
        return newestTime;
    }

    /** Every value runs out. But a key is silent only if the input has gone on for long enough without it. */
    @Override
    public void onEndOfInput(EpisodeSeries series, long newest) {
        reorderer.onEndOfInput(series);
        boolean silences = Objects.requireNonNull(context.plan().episodes()).silent() != null;
        trigger.emitAll(series, silences ? newest : Times.NEVER - 1);
    }

    @Override
    public boolean release(EpisodeSeries series) {
        return expiry.release(series);
    }

    @Override
    public @Nullable Interval replayAfter(EpisodeSeries series, Interval last, long now) {
        series.timeline.scan(Integer.MAX_VALUE);
        EpisodeWindow window = series.windows.firstFrom(last.start() + 1);
        if (window == null) {
            return null;
        }
        if (window.emission.exists() && !window.isEmittedAsOpen()) {
            Row row = window.dirty || window.episode == null
                    ? null
                    : new EpisodeEvaluator(series).rowOf(window.episode, false, 0);
            // A dirty one goes to roll-ups with its next emission, even if that is the same row.
            window.emission = row == null ? window.emission.invalidated() : emitter.replay(window.emission, row);
            series.windows.save(window);
        }
        return Interval.at(window.start);
    }

    @Override
    public SeriesView view(EpisodeSeries copy) {
        return new EpisodeView(copy, emitter);
    }

    public DroppedSeries dropped() {
        return dropped;
    }
}
