package weir.pipeline;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.fold.Baselines;
import weir.fold.Recipe;
import weir.fold.Tally;
import weir.fold.Timeline;
import weir.message.Reading;
import weir.value.Interval;
import weir.value.Times;

/** Replaces one {@link Slice} of a live series with what a backfill computed, and sends its rows. */
final class Installer {
    /**
     * Which forgotten windows had a row is no longer known, so those without a new one are all withdrawn, unless they
     * are more than this beyond the new ones: then the key is sparse, and nearly all never had a row.
     */
    private static final int BLIND_WITHDRAWALS = 1000;

    private static final int BLIND_WITHDRAWALS_FOR_FILES = 50_000;

    /** @param last whether the series is done */
    record Done(boolean last, int windows) {}

    /** The readings of a range that came while the backfill ran, and that it did not read. */
    interface Notes {
        void forEach(Interval range, Consumer<Reading> action);
    }

    private final Workspace workspace;
    private final Recipe recipe;
    private final Scheduler scheduler;
    private final Admission admission;
    private final Sweeper sweeper;
    private final Publisher publisher;

    Installer(Workspace workspace, Scheduler scheduler, Admission admission, Sweeper sweeper) {
        this.workspace = workspace;
        this.scheduler = scheduler;
        this.admission = admission;
        this.sweeper = sweeper;
        recipe = workspace.recipe();
        publisher = new Publisher(workspace);
    }

    /** @param piece the slice's first; null if the source has nothing for the series, which then has no rows */
    Done install(
            Series series,
            @Nullable Decoder piece,
            Supplier<Decoder> more,
            BackfillCommands.Ending ending,
            Notes notes,
            long now) {
        Slice slice = piece != null && Slice.Kind.read(piece) == Slice.Kind.HEADER
                ? Slice.read(piece)
                : new Slice(workspace.pipeline().widen(series.key, ending.range()), true, true, -Times.NEVER);
        Step step = new Step(series, slice, now);
        step.clear();
        if (piece != null) {
            step.take(piece, more);
        }
        notes.forEach(slice.range(), step::addAgain);
        if (slice.first() && recipe.carries()) {
            notes.forEach(
                    new Interval(-Times.NEVER, slice.range().start()),
                    reading -> admission.rejoin(series, reading.time(), now));
        }
        step.withdrawForgotten(ending.files() ? BLIND_WITHDRAWALS_FOR_FILES : step.windows + BLIND_WITHDRAWALS);
        step.join();
        return new Done(slice.last(), step.windows + sweeper.sendQuiet(series, now));
    }

    private final class Step {
        private final Series series;
        private final Slice slice;
        private final Interval range;
        private final long now;
        private final long revision;
        private int windows;

        Step(Series series, Slice slice, long now) {
            this.series = series;
            this.slice = slice;
            this.now = now;
            range = slice.range();
            revision = Math.max(series.revisionBound, workspace.clocks().revisionBound());
        }

        /** Empties the windows that there are, so that those which get nothing back are withdrawn. */
        void clear() {
            series.dropCurrent();
            sweeper.settleTimeline(series, Times.NEVER, now);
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
        }

        /** A counter that is decoded anew would seem to jump where its old readings take over. */
        private void shieldWhatFollows() {
            boolean decodesCounters =
                    recipe.hasCounters() && workspace.pipeline().settings().sensors() != null;
            Window last = series.windows.below(Interval.at(range.end()), false);
            Window next = series.windows.above(Interval.at(range.end()), true);
            if (decodesCounters
                    && slice.last()
                    && series.timeline != null
                    && next != null
                    && last != null
                    && last.carried != null
                    && series.baselineOf(next.interval.start(), last) == null) {
                Carried carried = last.carried.endingAt(
                        last.interval.end() == range.end() ? last.carried.cycleEnd() : range.end());
                series.setBaseline(range.end(), carried, series.timeline.stateAt(range.end()));
            }
        }

        void take(Decoder first, Supplier<Decoder> more) {
            Timeline timeline =
                    recipe.needsTimeline() && workspace.pipeline().settings().window() != null
                            ? series.timeline(workspace)
                            : null;
            boolean takesSegments = false;
            for (Decoder in = first; ; in = in.hasMore() ? in : more.get()) {
                switch (Slice.Kind.read(in)) {
                    case BASELINE -> baseline(in);
                    case WINDOW ->
                        takesSegments = window(Window.read(new Interval(in.signed(), in.signed()), recipe, in));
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
            if (time < range.start() && series.windows.get(series.rhythm.grid().windowOf(time)) != null) {
                return;
            }
            Window before = series.windows.below(Interval.at(time), false);
            if (carried == null
                    && series.forgotten.holds(time - 1)
                    && (before == null || before.interval.end() < time)) {
                carried = Carried.NOTHING.endingAt(time);
            }
            series.setBaseline(time, carried, state);
        }

        /** Returns whether it was taken. One beside the range only stands in for a window that the service lacks. */
        private boolean window(Window computed) {
            series.trim();
            Window live = series.windows.get(computed.interval);
            if (range.holds(computed.interval.start())) {
                replace(computed, live);
                windows++;
                return true;
            }
            if (live == null) {
                computed.takeSendingFrom(unknown(computed.interval));
                computed.forgotten = series.forgotten.holds(computed.interval.start());
                series.windows.put(computed);
                Scheduler.markPending(series, computed);
            }
            return live == null;
        }

        private void replace(Window window, @Nullable Window live) {

            if (live != null && live.unsent) {
                workspace.clocks().open.closed(live);
            }
            window.takeSendingFrom(live != null ? live : unknown(window.interval));
            window.sent = window.sent == 0 ? 0 : Publisher.ANOTHER_ROW;
            window.passed |= window.interval.end() + series.rhythm.delay() <= Math.max(series.newest, slice.newest());
            scheduler.changedWhileQuiet(series, window, 0);
        }

        /** Every window of the range is whole now, so even one that was forgotten and is empty takes it. */
        void addAgain(Reading reading) {
            Interval interval = admission.intervalOf(series, reading);
            if (series.windows.get(interval) == null) {
                replace(new Window(interval, new Tally(recipe)), null);
            }
            admission.admit(series, reading, now);
        }

        /** How far the sending of a window may have got that the service does not have. */
        private Window unknown(Interval interval) {
            Window window = new Window(interval, new Tally(recipe));
            window.nextRevision = revision;
            window.published = series.forgotten.holds(interval.start());
            window.sent = window.published ? Publisher.ANOTHER_ROW : 0;
            return window;
        }

        void withdrawForgotten(int most) {
            if (workspace.pipeline().settings().window() == null) {
                return;
            }
            List<Interval> gone = new ArrayList<>();
            for (Interval stretch : series.forgotten.stretches()) {
                long time = Math.max(stretch.start(), range.start());
                while (time < Math.min(stretch.end(), range.end()) && gone.size() <= most) {
                    Interval interval = series.rhythm.grid().windowOf(time);
                    if (series.windows.get(interval) == null) {
                        gone.add(interval);
                    }
                    series.trim();
                    time = interval.end();
                }
            }
            if (gone.size() <= most) {
                gone.forEach(interval -> publisher.publish(series, unknown(interval), null));
                windows += gone.size();
            }
        }

        /** Lets the change run on across the slice's edges, as far as no baseline stops it. */
        void join() {
            if (series.timeline != null && !slice.first()) {
                series.timeline.reviewFrom(range.start());
            }
            if (series.timeline != null && slice.last()) {
                series.timeline.reviewFrom(range.end());
            }
            Window before = series.windows.below(Interval.at(range.start()), false);
            if (!slice.first() && before != null && recipe.cycles() != null) {
                scheduler.changedWhileQuiet(series, before, 0);
            }
        }
    }
}
