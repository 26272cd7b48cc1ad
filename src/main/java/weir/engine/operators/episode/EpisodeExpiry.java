package weir.engine.operators.episode;

import weir.engine.OperatorContext;
import weir.engine.operators.window.DroppedSeries;
import weir.fold.Episode;
import weir.time.Interval;
import weir.time.Times;

/**
 * Makes a series' past final once {@code corrections} has run out, and then deletes its readings and its episodes. Corrections start
 * when the key has moved past a time, and past the episode that holds it.
 */
record EpisodeExpiry(OperatorContext context, DroppedSeries dropped) {
    /** Of a longer episode the earlier part expires while it goes on, so that its state stays bounded. */
    private static final long LONGEST_KEPT_WHOLE = 7 * Times.DAY;

    /** Bounds the work for one timer. */
    private static final int MOST_SEGMENTS = 32;

    private static final Interval ANY = Interval.at(0);

    /** All that is due has been emitted. A time in the future waits, or one wrong timestamp would make good readings late. */
    void onEmitted(EpisodeSeries series, long now) {
        long passed = Math.min(Math.min(series.clock.horizon(), series.clock.time()), now);
        EpisodeWindow last = series.windows.lastBefore(passed);
        boolean goesOn = last != null && last.episode != null && last.episode.endedAt() > passed;
        startCorrections(
                series, last != null && goesOn ? Math.max(last.start, passed - LONGEST_KEPT_WHOLE) : passed, now);
    }

    /** It has moved past all of its episodes, but for a silence: only the key's next record can end that. */
    void onIdle(EpisodeSeries series, long now) {
        EpisodeWindow last = series.windows.lastBefore(Times.NEVER);
        long end = last == null || last.episode == null ? -Times.NEVER : last.episode.end();
        if (end != Times.NEVER) {
            startCorrections(series, Math.max(series.newest() + 1, end), now);
        }
    }

    private void startCorrections(EpisodeSeries series, long before, long now) {
        long step = Math.max(series.spec.corrections() / 4, Times.SECOND);
        long earliest = context.clocks().retentionTimeAt(now) + series.spec.corrections();
        long at = earliest + Math.floorMod(-earliest, step);
        if (series.deadlines.add(before, at)) {
            context.timers().expireAt(series, ANY, at);
        }
    }

    /** Returns the work done. */
    int onTimer(EpisodeSeries series) {
        long retentionTime = context.clocks().retentionTime();
        series.setFinalBefore(Math.max(series.finalBefore(), series.deadlines.takeDue(retentionTime)));
        // No row may expire before it is emitted. Only the first dirty one can be an open episode that goes on.
        EpisodeWindow dirty = series.windows.dirtyFrom(-Times.NEVER);
        long latest = dirty == null ? Times.NEVER : dirty.episode == null ? dirty.start : dirty.episode.end() - 1;
        EpisodeWindow next = dirty == null ? null : series.windows.dirtyFrom(dirty.start + 1);
        latest = next == null ? latest : Math.min(latest, next.start);
        if (!deleteBefore(series, series.finalBefore(), latest, MOST_SEGMENTS)) {
            return 0;
        }
        context.timers().expireAt(series, ANY, retentionTime + 1);
        return MOST_SEGMENTS * EpisodeTrigger.WORK_OF_SEGMENT;
    }

    /** Deletes the oldest segments, with the episodes that end in them, and returns whether there were any. */
    static boolean deleteBefore(EpisodeSeries series, long finalBefore, long latest, int most) {
        long time = series.timeline.expirableBefore(finalBefore, latest, series.newest(), most);
        if (time == series.timeline.firstTime()) {
            return false;
        }
        Episode across = series.windows.across(time);
        long keptFrom = across == null ? time : across.start();
        series.timeline.expireBefore(time, keptFrom);
        series.windows.expireBefore(keptFrom);
        series.frozenBefore = Math.max(series.frozenBefore, finalBefore);
        return true;
    }

    /** Returns whether nothing is left that can be corrected, and then saves what must outlast the series. */
    boolean release(EpisodeSeries series) {
        boolean isFinal = series.newest() == -Times.NEVER || series.newest() < series.finalBefore();
        if (!isFinal || series.staleFrom != Times.NEVER || series.windows.dirtyFrom(-Times.NEVER) != null) {
            return false;
        }
        series.windows.expireBefore(Times.NEVER);
        context.clocks().raiseRevisionBound(series.revisionBound());
        dropped.add(series);
        return true;
    }
}
