package weir.engine.operators.episode;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weir.engine.operators.window.Emission;
import weir.fold.Episode;
import weir.fold.TimelineTransfer;
import weir.message.Reading;
import weir.message.Rejection;
import weir.row.Row;
import weir.time.Interval;
import weir.time.Times;

/**
 * Puts what a backfill has worked out into a live series. Where the series still has the range's readings, or those that follow on
 * from the source's, the readings are replaced, and the timeline finds the episodes as after any late reading. Further back only
 * rows are left, and they are replaced as rows. Each method does a bounded piece of work, and the series notes the plan.
 */
public final class EpisodeReplacement {
    private static final int MOST_SEGMENTS = 32;
    private static final int MOST_ROWS = 1000;

    private final EpisodeOperator operator;
    private final EpisodeSeries series;
    private final EpisodeWindows windows;
    private final TimelineTransfer transfer;

    public EpisodeReplacement(EpisodeOperator operator, EpisodeSeries series) {
        this.operator = operator;
        this.series = series;
        windows = series.windows;
        transfer = new TimelineTransfer(series.timeline);
    }

    /** Null before {@link #begin} and after {@link #end}. */
    public @Nullable EpisodeSplice splice() {
        return series.splice;
    }

    /** Returns false, having only caught up with some readings, if it must be called again. */
    public boolean begin(Interval range, EpisodeSource.Outline source, boolean files) {
        series.timeline.scan(MOST_SEGMENTS);
        if (!series.timeline.isScanned()) {
            return false;
        }
        series.raiseRevisionBound(series.context().clocks().revisionBound());
        boolean lacksEarlier = series.frozenBefore == -Times.NEVER
                && source.hasEarlier()
                && !transfer.hasReadingsIn(new Interval(-Times.NEVER, range.start()));
        long frozen = lacksEarlier ? range.start() : series.frozenBefore;
        EpisodeSplice splice = range.start() >= frozen && !lacksEarlier
                ? new EpisodeSplice(
                        new Interval(Math.max(source.starts().start(), windows.keptFrom), range.end()), range)
                : reachBack(range, source, frozen);
        series.splice = splice;
        if (splice.readings().length() > 0) {
            long open = Math.max(series.frozenBefore, splice.readings().start());
            series.setFinalBefore(Math.min(series.finalBefore(), open));
            series.deadlines.restartFrom(open);
        }
        if (files) {
            series.history().imported().add(range);
        } else if (series.hasHistory()) {
            series.history().imported().remove(range);
        }
        return true;
    }

    /** An episode that began before the source's first one rests on readings that the source lacks, or has otherwise, and stays. */
    private EpisodeSplice reachBack(Interval range, EpisodeSource.Outline source, long frozen) {
        long wanted = source.starts().start();
        Episode across = windows.across(wanted);
        if (across != null && across.end() >= frozen) {
            return new EpisodeSplice(Interval.at(frozen), new Interval(frozen, Math.max(frozen, range.end())));
        }
        long start = across != null ? across.end() : series.history().rows().endOfRowAcross(wanted);
        // The topic may lack the readings of rows that came from files.
        Interval imported = series.history().imported().atOrAfter(range.end());
        long usableUntil = imported == null ? Times.NEVER : Math.max(range.end(), imported.start());
        if (Math.min(source.readingsUntil(), usableUntil) < frozen) {
            return replaceRows(start, Math.min(source.starts().end(), usableUntil), frozen);
        }
        series.history().reopened().add(new Interval(Math.min(start, frozen), frozen));
        windows.expireBefore(start);
        windows.keptFrom = start;
        long from = transfer.replaceExpired(frozen, source.origin());
        series.configs.forget(new Interval(-Times.NEVER, frozen));
        series.frozenBefore = Math.max(range.start(), start);
        series.setFinalBefore(series.frozenBefore);
        long end = Math.max(range.end(), frozen);
        return new EpisodeSplice(new Interval(start, Math.max(start, end)), new Interval(from, end));
    }

    /** The episodes that are still kept there are final too, up to one that goes on into the time that is not. */
    private EpisodeSplice replaceRows(long start, long wantedEnd, long frozen) {
        long end = wantedEnd;
        for (EpisodeWindow kept = windows.firstFrom(windows.keptFrom);
                kept != null && kept.start < end;
                kept = windows.firstFrom(kept.start + 1)) {
            end = kept.dirty || kept.episode == null || kept.episode.end() >= frozen ? kept.start : end;
        }
        windows.expireBefore(end);
        Interval starts = new Interval(Math.min(start, end), end);
        series.history().reopened().add(starts);
        return new EpisodeSplice(starts, Interval.at(-Times.NEVER));
    }

    /** Makes windows again of the expired rows in one page, so that each is replaced or withdrawn. Returns whether it has no more. */
    public boolean revive(long page) {
        int taken = series.history()
                .rows()
                .take(
                        page,
                        starts(),
                        series.spec.grid(),
                        MOST_ROWS,
                        (row, groups) -> windows.markDirty(new EpisodeWindow(
                                row.start(), Emission.ofExpired(groups, series.revisionBound()), row.end())));
        return taken < MOST_ROWS;
    }

    private Interval starts() {
        return Objects.requireNonNull(series.splice).starts();
    }

    /** Emits a row of a time that stays expired. */
    public void replace(Row row) {
        if (starts().holds(row.time().start()) && windows.across(row.time().end() - 1) == null) {
            EpisodeWindow window = windows.open(row.time().start());
            operator.trigger.emit(series, window, row.withRevision(window.emission.nextRevision()), true);
            windows.expire(window);
        }
    }

    /** Replaces the readings from the range's start on with those of the chunk, and returns up to which time it got. */
    public long replace(Interval range, byte @Nullable [] chunk) {
        Interval done = new Interval(range.start(), transfer.remove(range, MOST_SEGMENTS));
        series.configs.forget(done);
        if (chunk != null) {
            transfer.add(chunk, done, times -> {
                series.advanceTo(times.start());
                series.clock.advanceTo(times.end(), times.length());
            });
        }
        boolean first = range.start()
                == Objects.requireNonNull(series.splice).readings().start();
        long from = first ? starts().start() : done.start();
        for (EpisodeWindow window = windows.firstFrom(from);
                window != null && window.start < done.end();
                window = windows.firstFrom(window.start + 1)) {
            window.emission = window.emission.invalidated();
            windows.markDirty(window);
        }
        return done.end();
    }

    /** For a reading that came while the backfill ran. */
    public @Nullable Rejection addAgain(Reading reading, byte @Nullable [] parsedWith) {
        Rejection rejection = operator.admit(series, reading, parsedWith);
        if (rejection == null) {
            series.clock.advanceTo(reading.end(), reading.end() - reading.time());
        }
        return rejection;
    }

    public void end() {
        series.splice = null;
    }

    /** Emits the rows without waiting for the key to fall quiet, and returns the work done. The series is queued if there are more. */
    public int emit(long now) {
        series.clock.stopWaiting();
        return operator.trigger.onWatermark(series, now);
    }
}
