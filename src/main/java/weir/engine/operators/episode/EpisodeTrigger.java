package weir.engine.operators.episode;

import org.jspecify.annotations.Nullable;
import weir.engine.EmitStrategy;
import weir.engine.OperatorContext;
import weir.engine.operators.window.Emitter;
import weir.engine.state.Timers;
import weir.fold.Episode;
import weir.fold.Timeline;
import weir.message.Reading;
import weir.row.Row;
import weir.time.Interval;
import weir.time.Times;
import weir.window.Ranges;

/**
 * Emits a series' episodes as its horizon passes them: as open once they are confirmed, and again once they have ended. In the
 * service only the watermark fires it, so no row goes out while the topic still has readings that would take it back.
 */
final class EpisodeTrigger {
    /** Scanning a segment is about as much work as emitting so many rows. */
    static final int WORK_OF_SEGMENT = 16;

    /** Which of the rows that are due may go out. */
    private enum Scope {
        ALL,
        /** The newest readings came from a replay, and the key may yet say more about what is open. */
        ENDED,
        /** A backlog is coming in beside readings that are on time. */
        NEWS
    }

    private final OperatorContext context;
    private final Timers timers;
    private final Emitter emitter;
    private final EpisodeExpiry expiry;

    EpisodeTrigger(OperatorContext context, Emitter emitter, EpisodeExpiry expiry) {
        this.context = context;
        this.emitter = emitter;
        this.expiry = expiry;
        timers = context.timers();
    }

    void onReading(EpisodeSeries series, Reading reading, long now) {
        KeyClock clock = series.clock;
        if (!context.isLive()) {
            clock.advanceTo(reading.end(), reading.end() - reading.time());
            series.due = Math.min(series.due, reading.time() + 1);
            boolean isNewest = reading.end() == clock.time();
            if (context.strategy() == EmitStrategy.AS_DUE
                    && --series.throttledFor < 0
                    && isNewest
                    && clock.advanceByRecords() >= series.due) {
                emitAll(series, clock.horizon());
            }
        } else if (clock.onReading(reading, now, context.clocks())) {
            series.due = Math.min(series.due, reading.time() + 1);
            timers.emitAt(series, Math.max(now, clock.watermarkFor(series.due)));
        } else {
            markOverdue(series);
            timers.emitAt(series, clock.isReplayed() && reading.end() == clock.time() ? now : clock.waitsUntil());
        }
    }

    void emitAll(EpisodeSeries series, long horizon) {
        series.timeline.scan(Integer.MAX_VALUE);
        EpisodeEvaluator evaluator = new EpisodeEvaluator(series);
        emit(series, evaluator, horizon, Scope.ALL, -Times.NEVER, Integer.MAX_VALUE);
        series.throttledFor = Timeline.readingsBetweenRevisions(evaluator.segments());
    }

    /** Emits what the watermark has made due, and returns the work done. */
    int onWatermark(EpisodeSeries series, long now) {
        timers.cancelEmit(series);
        if (series.splice != null) {
            return 0;
        }
        KeyClock clock = series.clock;
        long watermark = series.watermark();
        Scope scope = watermark >= clock.waitsUntil()
                ? Scope.ALL
                : clock.followsWallClock(watermark) ? Scope.NEWS : Scope.ENDED;
        if (scope == Scope.ENDED && !clock.isReplayed()) {
            timers.emitAt(series, clock.waitsUntil());
            return 0;
        }
        int work = WORK_OF_SEGMENT * series.timeline.scan(Timers.WORK_OF_TURN / WORK_OF_SEGMENT);
        boolean done = series.timeline.isScanned();
        if (done) {
            long newsAfter = scope == Scope.NEWS ? clock.newsAfter() : -Times.NEVER;
            int emitted = emit(
                    series,
                    new EpisodeEvaluator(series),
                    clock.advanceByWatermark(watermark),
                    scope,
                    newsAfter,
                    Timers.WORK_OF_TURN);
            work += emitted;
            done = emitted < Timers.WORK_OF_TURN;
        }
        if (!done) {
            markOverdue(series);
            timers.queue(series, now);
        } else if (scope == Scope.ALL) {
            clock.stopWaiting();
            setStaleFrom(series, Times.NEVER);
            expiry.onEmitted(series, now);
            timers.emitAt(series, clock.watermarkFor(series.due));
        } else {
            timers.emitAt(
                    series,
                    Math.min(clock.waitsUntil(), scope == Scope.NEWS ? clock.watermarkFor(series.due) : Times.NEVER));
        }
        return work;
    }

    /** Goes through the dirty episodes in order, and notes when the next is due. Returns the work done. */
    private int emit(
            EpisodeSeries series, EpisodeEvaluator evaluator, long horizon, Scope scope, long newsAfter, int most) {
        EpisodeWindows windows = series.windows;
        EpisodeWindow underWay = scope == Scope.NEWS ? windows.lastBefore(newsAfter) : null;
        long from = underWay == null ? newsAfter : underWay.start;
        Ranges stillDirty = new Ranges();
        series.due = Times.NEVER;
        long watermark = context.clocks().watermark();
        int work = 0;
        EpisodeWindow window = windows.dirtyFrom(from);
        for (; window != null && work < most; window = windows.dirtyFrom(window.start + 1)) {
            Episode episode = window.episode;
            boolean shown = window.isConfirmed(horizon, watermark);
            boolean ended = window.hasEnded(horizon, watermark);
            if (episode != null && !ended) {
                series.due = Math.min(series.due, shown ? episode.endedAt() : episode.confirmedAt());
                if (!shown && window.start > windows.lastEmitted) {
                    break;
                }
            }
            boolean inScope = switch (scope) {
                case ALL -> true;
                case ENDED -> ended;
                case NEWS ->
                    episode != null && shown && (ended ? episode.endedAt() : episode.confirmedAt()) > newsAfter;
            };
            if (inScope && (ended || (shown ? needsOpenRow(window, evaluator) : window.emission.exists()))) {
                long revision = window.emission.nextRevision();
                int segments = evaluator.segments();
                emit(
                        series,
                        window,
                        episode != null && shown ? evaluator.rowOf(episode, !ended, revision) : null,
                        ended);
                // One that stays dirty does not count, or a turn might never get past it.
                work += ended ? 1 + evaluator.segments() - segments : 0;
            }
            if (window.dirty) {
                stillDirty.add(new Interval(window.start, window.start + 1));
            }
        }
        windows.dirty.remove(new Interval(from, window == null ? Times.NEVER : window.start));
        stillDirty.stretches().forEach(windows.dirty::add);
        return work;
    }

    /** The figures of an open episode change with every reading, and are sent again only when it ends. A silence has none such. */
    private static boolean needsOpenRow(EpisodeWindow window, EpisodeEvaluator evaluator) {
        return !window.isEmittedAsOpen() || window.emission.isInvalidated() || evaluator.evaluatesSilences();
    }

    /** @param row null withdraws the last */
    void emit(EpisodeSeries series, EpisodeWindow window, @Nullable Row row, boolean isLast) {
        boolean wasOpen = window.isEmittedAsOpen();
        window.emission = emitter.emit(series.key(), window.emittedTime(), window.emission, row);
        window.emittedEnd = row == null ? window.start : row.time().end();
        window.dirty = !isLast;
        if (wasOpen != window.isEmittedAsOpen()) {
            context.openEpisodes().add(series.key(), wasOpen ? -1 : 1);
        }
        series.raiseRevisionBound(window.emission.nextRevision());
        series.windows.lastEmitted = Math.max(series.windows.lastEmitted, window.start);
        if (window.episode == null && row == null) {
            series.windows.remove(window);
        } else {
            series.windows.save(window);
        }
    }

    void markOverdue(EpisodeSeries series) {
        if (context.isLive() && (series.staleFrom == Times.NEVER || series.staleFrom > series.deferredStaleFrom())) {
            setStaleFrom(series, series.inputCompleteBefore());
        }
    }

    private void setStaleFrom(EpisodeSeries series, long time) {
        if (series.staleFrom != Times.NEVER) {
            context.dirtyWindows().add(series.staleFrom, -1);
        }
        if (time != Times.NEVER) {
            context.dirtyWindows().add(time, 1);
        }
        series.staleFrom = time;
    }
}
