package weir.backfill;

import static weir.engine.operators.timewindow.SlidingSeries.panesOf;

import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weir.backfill.BackfillCommands.Proposal;
import weir.backfill.Slice.PieceKind;
import weir.codec.Decoder;
import weir.engine.operators.window.CarryOver;
import weir.engine.operators.window.Window;
import weir.engine.operators.window.WindowOperator;
import weir.engine.operators.window.WindowedSeries;
import weir.fold.RestorePoints;
import weir.fold.Timeline;
import weir.message.Reading;
import weir.message.Rejection;
import weir.plan.Pipeline;
import weir.time.Interval;
import weir.time.Times;

/** Replaces some consecutive windows of a live series with those of a {@link Slice}. Its methods are called in order. */
final class Replacement {
    private final WindowOperator operator;
    private final WindowedSeries series;
    private final Pipeline pipeline;
    private final Interval range;

    /** Whether the range starts or ends all that is replaced in the series. */
    private final boolean first;

    private final boolean last;

    /** The time of the series' newest window in the backfill's source. */
    private final long newest;

    private final long now;
    private final @Nullable OverlappingRows overlapping;

    private int windows;
    private int stagedReadings;

    Replacement(
            WindowOperator operator,
            WindowedSeries series,
            Interval range,
            boolean first,
            boolean last,
            long newest,
            long now) {
        this.operator = operator;
        this.series = series;
        this.range = range;
        this.first = first;
        this.last = last;
        this.newest = newest;
        this.now = now;
        pipeline = series.context().pipeline();
        overlapping = series.spec().slides() ? new OverlappingRows(series, range) : null;
    }

    /** Empties the windows that there are, so that those which get nothing back are withdrawn. */
    void clear(boolean files) {
        Timeline timeline = series.timeline();
        if (timeline != null && decodesCounters()) {
            setRestorePointAtEnd(timeline);
        }
        series.dropRestorePoints(range.start(), range.end());
        series.windowsIn(range).forEach(window -> replace(window, null));
        if (timeline != null) {
            timeline.delete(range);
        }
        if (overlapping != null) {
            windows += panesOf(series).clear(range);
        }
        reopen(range);
        if (files) {
            series.history().imported().add(range);
        } else if (series.hasHistory()) {
            series.history().imported().remove(range);
        }
    }

    /** Its windows are whole again, and so are those without any reading. */
    private void reopen(Interval whole) {
        series.expiredWithReadings().remove(whole);
        series.expired()
                .remove(whole)
                .forEach(stretch -> series.history().reopened().add(stretch));
    }

    private boolean decodesCounters() {
        return pipeline.plan().hasCounters() && pipeline.settings().sensors() != null;
    }

    /** A counter that is decoded anew would seem to jump where its old readings take over. */
    private void setRestorePointAtEnd(Timeline timeline) {
        Window before = series.lastBefore(range.end());
        Window next = series.firstFrom(range.end());
        if (next == null) {
            return;
        }
        // One that an earlier step has put inside the range moves on to its end.
        Map.Entry<Long, CarryOver> point = series.restorePointOf(next.start(), before);
        CarryOver carryOver = point != null ? point.getValue() : before == null ? null : before.carryOver();
        if (carryOver != null && (point == null || point.getKey() < range.end())) {
            boolean adjacent = point == null && before != null && before.end() == range.end();
            series.setRestorePoint(
                    range.end(), adjacent ? carryOver : carryOver.endingAt(range.end()), timeline.stateAt(range.end()));
        }
    }

    void take(Decoder piece, Supplier<Decoder> more) {
        if (pipeline.plan().needsTimeline() && pipeline.settings().window() != null) {
            series.openTimeline();
        }
        boolean takesSegments = false;
        for (Decoder in = piece; ; in = in.hasMore() ? in : more.get()) {
            switch (in.oneOf(PieceKind.values())) {
                case RESTORE_POINT -> takeRestorePoint(in);
                case WINDOW -> takesSegments = takeWindow(Window.read(series, in.interval(), in));
                case SEGMENT -> {
                    byte[] segment = in.bytes();
                    if (takesSegments) {
                        series.openTimeline().install(segment);
                    }
                }
                case PANES -> Objects.requireNonNull(overlapping).takePanes(in);
                case HEADER, END -> {
                    return;
                }
            }
        }
    }

    /** Where the source has nothing earlier, the service's own windows will do, if it still has the one before. */
    private void takeRestorePoint(Decoder in) {
        long time = in.signed();
        CarryOver carryOver = in.optional(CarryOver::read);
        RestorePoints.State state = carryOver == null ? RestorePoints.State.START : RestorePoints.State.read(in);
        if (!first || (time < range.start() && series.get(series.spec().windowOf(time)) != null)) {
            return;
        }
        Window before = series.lastBefore(time);
        boolean readingsAreGone =
                before == null || series.expiredWithReadings().overlaps(new Interval(before.end(), time));
        if (carryOver == null && series.expired().holds(time - 1) && readingsAreGone) {
            carryOver = CarryOver.NOTHING.endingAt(time);
        }
        series.setRestorePoint(time, carryOver, state);
    }

    /** Returns whether it was taken. One beside the range only stands in for a window that the service lacks. */
    private boolean takeWindow(Window computed) {
        Window live = series.fetch(computed.key());
        if (range.holds(computed.start())) {
            replace(live != null ? live : open(computed.key()), computed);
            return true;
        }
        boolean beside = (first && computed.end() == range.start()) || (last && computed.start() == range.end());
        if (!beside || !operator.reachesIntoNeighbours() || live != null) {
            return false;
        }
        Window window = open(computed.key());
        window.replaceContents(computed);
        if (series.expired().holds(window.start())) {
            window.expire();
        }
        series.markPending(window);
        return true;
    }

    /** It may have had a row that has expired, so its revisions go on above all earlier ones. */
    private Window open(Interval interval) {
        return series.open(interval, series.revisionBound());
    }

    /** @param computed null empties it */
    private void replace(Window window, @Nullable Window computed) {
        window.replaceContents(computed);
        if (window.end() + series.spec().delay() <= Math.max(series.newest(), newest)) {
            window.close();
        }
        window.markDirtyAndDue(null);
        windows++;
    }

    /**
     * Adds the readings that came while the backfill ran, and that it did not read.
     *
     * @param end of all that is replaced in the series
     */
    void addStagedReadings(Staging staging, Proposal proposal, long end, BackfillOutbox outbox) {
        stagedReadings += staging.takeReadings(
                series.key(),
                range,
                proposal,
                outbox,
                staged -> staged.late() && hasExpiredRowAfter(end, staged.reading())
                        ? WindowOperator.tooLate(staged.reading())
                        : addAgain(staged.reading(), staged.parsedWithOther(pipeline)));
        if (first && pipeline.carries()) {
            staging.forEachReading(series.key(), new Interval(-Times.NEVER, range.start()), staged -> {
                if (!staged.late() && staged.isLeftToService(proposal)) {
                    series.dropRestorePointAfter(staged.reading().time(), now);
                }
                stagedReadings++;
            });
        }
    }

    private boolean hasExpiredRowAfter(long end, Reading reading) {
        return series.expired().overlaps(new Interval(end, OverlappingRows.endOfRows(series, reading.time() + 1)));
    }

    /** Every window of the range is whole now, so even one that is empty takes it. */
    private @Nullable Rejection addAgain(Reading reading, byte @Nullable [] parsedWith) {
        Interval interval = operator.windowOf(series, reading);
        Window window = series.fetch(interval);
        if (window == null) {
            window = open(interval);
            replace(window, null);
        }
        long dueAt = window.dueAt();

        Rejection rejection = operator.admit(series, reading, parsedWith, now);
        if (rejection == null) {
            // Its row goes out with the others, and does not wait for the key to fall quiet.
            Objects.requireNonNull(series.current()).makeDueAt(dueAt);
        }
        return rejection;
    }

    /** Lets the change run on across the range's edges, as far as no restore point stops it. */
    void join(boolean files) {
        if (last && files && pipeline.carries() && !operator.reachesIntoNeighbours()) {
            reviveNext();
        }
        Timeline timeline = series.timeline();
        // After a restore point, this tells the window before it which step it now shares.
        boolean startsWithService = series.restorePoints().containsKey(range.start()) || !decodesCounters();
        if (timeline != null && (!first || startsWithService)) {
            timeline.reviewFrom(range.start());
        }
        if (timeline != null && last) {
            timeline.reviewFrom(range.end());
        }
        if (overlapping != null) {
            windows += (first ? overlapping.restoreForgotten(files) : 0) + (last ? overlapping.emitLaterAgain() : 0);
        }
        boolean reachedInto = (timeline != null && first && timeline.sharesBeyond(range.start()))
                || (overlapping != null && panesOf(series).reachesInto(range.start()));
        if (reachedInto && series.get(series.spec().windowOf(range.start())) == null) {
            // The window that would have opened it may have expired.
            replace(open(series.spec().windowOf(range.start())), null);
        }
        Window before = series.lastBefore(range.start());
        if (!first && before != null && operator.reachesIntoNeighbours()) {
            before.markDirtyAndDue(null);
        }
        Window next = series.firstFrom(range.end());
        if (last && next != null && !next.isExpired() && next.emission().exists() && pipeline.carries()) {
            next.markDirtyAndDue(null);
        }
    }

    /**
     * Files say nothing about the windows after the range. But the first expired one after an outage is kept whole, and it shares
     * a step with them.
     */
    private void reviveNext() {
        Interval read = series.expiredWithReadings().atOrAfter(range.end());
        Window next = read == null ? null : series.get(series.spec().windowOf(read.start()));
        if (next == null || !next.isExpired() || next.start() < range.end()) {
            return;
        }
        Interval upToNext = new Interval(range.end(), next.end());
        if (series.streamIn(upToNext).allMatch(Window::isExpired)) {
            for (Window window : series.windowsIn(upToNext)) {
                window.revive();
                window.markDirtyAndDue(null);
            }
            reopen(upToNext);
        }
    }

    int work() {
        return windows + stagedReadings / 10;
    }
}
