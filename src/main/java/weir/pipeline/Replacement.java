package weir.pipeline;

import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.fold.Baselines;
import weir.fold.Recipe;
import weir.fold.Tally;
import weir.fold.Timeline;
import weir.message.Reading;
import weir.message.Rejection;
import weir.pipeline.BackfillCommands.Ending;
import weir.value.Interval;
import weir.value.Times;

/** Replaces some consecutive windows of a live series with those of a {@link Slice}. Its methods are called in order. */
final class Replacement {
    private final Workspace workspace;
    private final Recipe recipe;
    private final Scheduler scheduler;
    private final Admission admission;
    private final Series series;
    private final Interval range;

    /** Whether the range starts or ends all that is replaced in the series. */
    private final boolean first;

    private final boolean last;
    private final Slice slice;
    private final long now;
    private int windows;
    private int notes;

    /** @param range all or part of the slice's */
    Replacement(
            Workspace workspace,
            Scheduler scheduler,
            Admission admission,
            Series series,
            Interval range,
            boolean first,
            boolean last,
            Slice slice,
            long now) {
        this.workspace = workspace;
        this.scheduler = scheduler;
        this.admission = admission;
        this.series = series;
        this.range = range;
        this.first = first;
        this.last = last;
        this.slice = slice;
        this.now = now;
        recipe = workspace.recipe();
    }

    /** Empties the windows that there are, so that those which get nothing back are withdrawn. */
    void clear(boolean files) {
        series.dropCurrent();
        shieldWhatFollows();
        series.dropBaselines(range.start(), range.end());
        Window window = series.windows.above(Interval.at(range.start()), true);
        for (; window != null && window.interval.start() < range.end(); window = series.after(window)) {
            replace(new Window(window.interval, new Tally(recipe)), window);
            series.trim();
        }
        if (series.timeline != null) {
            series.timeline.delete(range);
        }
        reopen(range);
        if (files) {
            series.history(workspace).imported.add(range);
        } else if (series.history != null) {
            series.history.imported.remove(range);
        }
    }

    /** Its windows are whole again, and so are those without any reading. */
    private void reopen(Interval whole) {
        series.forgotten
                .remove(whole)
                .forEach(stretch -> series.history(workspace).reopened.add(stretch));
    }

    private boolean decodesCounters() {
        return recipe.hasCounters() && workspace.pipeline().settings().sensors() != null;
    }

    /** A counter that is decoded anew would seem to jump where its old readings take over. */
    private void shieldWhatFollows() {
        Window before = series.windows.below(Interval.at(range.end()), false);
        Window next = series.windows.above(Interval.at(range.end()), true);
        if (!decodesCounters() || series.timeline == null || next == null) {
            return;
        }
        // One that an earlier step has put inside the range moves on to its end.
        Map.Entry<Long, Carried> baseline = series.baselineOf(next.interval.start(), before);
        Carried carried = baseline != null ? baseline.getValue() : before == null ? null : before.carried;
        if (carried != null && (baseline == null || baseline.getKey() < range.end())) {
            boolean adjacent = baseline == null && before != null && before.interval.end() == range.end();
            series.setBaseline(
                    range.end(),
                    adjacent ? carried : carried.endingAt(range.end()),
                    series.timeline.stateAt(range.end()));
        }
    }

    void take(Decoder piece, Supplier<Decoder> more) {
        Timeline timeline =
                recipe.needsTimeline() && workspace.pipeline().settings().window() != null
                        ? series.timeline(workspace)
                        : null;
        boolean takesSegments = false;
        for (Decoder in = piece; ; in = in.hasMore() ? in : more.get()) {
            switch (Slice.Kind.read(in)) {
                case BASELINE -> baseline(in);
                case WINDOW -> takesSegments = window(Window.read(new Interval(in.signed(), in.signed()), recipe, in));
                case SEGMENT -> {
                    byte[] segment = in.bytes();
                    if (takesSegments) {
                        Objects.requireNonNull(timeline).install(segment);
                    }
                }
                case HEADER, END -> {
                    return;
                }
            }
        }
    }

    /** Where the source has nothing earlier, the service's own windows will do, if it still has the one before. */
    private void baseline(Decoder in) {
        long time = in.signed();
        Carried carried = in.flag() ? Carried.read(in) : null;
        Baselines.State state = carried == null ? Baselines.State.START : Baselines.State.read(in);
        if (!first
                || (time < range.start()
                        && series.windows.get(series.rhythm.grid().windowOf(time)) != null)) {
            return;
        }
        Window before = series.windows.below(Interval.at(time), false);
        if (carried == null && series.forgotten.holds(time - 1) && (before == null || before.interval.end() < time)) {
            carried = Carried.NOTHING.endingAt(time);
        }
        series.setBaseline(time, carried, state);
    }

    /** Returns whether it was taken. One beside the range only stands in for a window that the service lacks. */
    private boolean window(Window computed) {
        series.trim();
        Interval interval = computed.interval;
        if (range.holds(interval.start())) {
            replace(computed, series.windows.get(interval));
            return true;
        }
        boolean beside = (first && interval.end() == range.start()) || (last && interval.start() == range.end());
        if (!beside || recipe.cycles() == null || series.windows.get(interval) != null) {
            return false;
        }
        computed.takeSendingFrom(unknown(interval));
        computed.forgotten = series.forgotten.holds(interval.start());
        series.windows.put(computed);
        Scheduler.markPending(series, computed);
        return true;
    }

    private void replace(Window window, @Nullable Window live) {
        if (live != null && live.unsent) {
            workspace.clocks().open.closed(live);
        }
        window.takeSendingFrom(live != null ? live : unknown(window.interval));
        window.sent = window.sent == 0 ? 0 : Publisher.ANOTHER_ROW;
        window.passed |= window.interval.end() + series.rhythm.delay() <= Math.max(series.newest, slice.newest());
        scheduler.changedWhileQuiet(series, window, 0);
        windows++;
    }

    /** Stands for a window that the service does not have. If that had a row, {@link ForgottenRows} knows. */
    private Window unknown(Interval interval) {
        Window window = new Window(interval, new Tally(recipe));
        window.nextRevision = series.revisionBound;
        return window;
    }

    /** Adds the readings that came while the backfill ran, and that it did not read. */
    void addNotes(Staging staging, Ending ending, BackfillOutbox outbox) {
        staging.forEachNote(series.key, range, note -> {
            Reading reading = note.reading();
            Rejection rejection = null;
            if (note.isLeftToService(ending)) {
                rejection = addAgain(reading, note.parsedFor());
            } else if (note.late() && ending.files()) {
                rejection = Admission.tooLate(reading);
            }
            if (rejection != null) {
                outbox.refuse(reading, rejection);
            }
            staging.delete(note);
            notes++;
        });
        if (first && recipe.carries()) {
            staging.forEachNote(series.key, new Interval(-Times.NEVER, range.start()), note -> {
                if (!note.late() && note.isLeftToService(ending)) {
                    admission.rejoin(series, note.reading().time(), now);
                }
                notes++;
            });
        }
    }

    /** Every window of the range is whole now, so even one that is empty takes it. */
    private @Nullable Rejection addAgain(Reading reading, byte @Nullable [] parsedFor) {
        Interval interval = admission.intervalOf(series, reading);
        Window window = series.windows.get(interval);
        if (window == null) {
            window = new Window(interval, new Tally(recipe));
            replace(window, null);
        }
        long dueAt = window.dueAt;
        boolean own = Arrays.equals(parsedFor, workspace.pipeline().labels());
        Rejection rejection = admission.admit(series, reading, own ? null : parsedFor, now);
        if (rejection == null) {
            // Its row goes out with the others, and does not wait for the key to fall quiet.
            Objects.requireNonNull(series.current).dueAt = dueAt;
        }
        return rejection;
    }

    /** Lets the change run on across the range's edges, as far as no baseline stops it. */
    void join(boolean files) {
        if (last && files && recipe.carries() && recipe.cycles() == null) {
            reviveNext();
        }
        boolean goesOnFromService = !series.baselines.containsKey(range.start()) && !decodesCounters();
        if (series.timeline != null && (!first || goesOnFromService)) {
            series.timeline.reviewFrom(range.start());
        }
        if (series.timeline != null && last) {
            series.timeline.reviewFrom(range.end());
        }
        Window before = series.windows.below(Interval.at(range.start()), false);
        if (!first && before != null && recipe.cycles() != null) {
            scheduler.changedWhileQuiet(series, before, 0);
        }
        Window next = series.windows.above(Interval.at(range.end()), true);
        if (last && next != null && !next.forgotten && next.sent != 0 && recipe.carries()) {
            scheduler.changedWhileQuiet(series, next, 0);
        }
    }

    /**
     * Files say nothing about the windows after the range. But a forgotten stretch keeps its first window whole, which
     * after a hole is the one that has counted the whole step.
     */
    private void reviveNext() {
        Window next = series.windows.above(Interval.at(range.end()), true);
        Interval stretch = series.forgotten.atOrAfter(range.end());
        if (next != null && next.forgotten && stretch != null && stretch.start() == next.interval.start()) {
            next.forgotten = false;
            next.timed = false;
            scheduler.changedWhileQuiet(series, next, 0);
            reopen(next.interval);
        }
    }

    int work() {
        return windows + notes / 10;
    }
}
