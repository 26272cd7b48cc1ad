package weir.pipeline;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.aggregate.Function;
import weir.fold.Recipe;
import weir.fold.Timeline;
import weir.merge.Latest;
import weir.merge.Merger;
import weir.message.InputSettings;
import weir.message.Reading;
import weir.message.Rejection;
import weir.message.Rejection.Reason;
import weir.message.Span;
import weir.row.RowFitter;
import weir.value.Fields;
import weir.value.Interval;
import weir.value.Times;

/** Puts a reading into its window, unless it is too late or too large for that. */
final class Admission {
    private final Workspace workspace;
    private final Recipe recipe;
    private final Scheduler scheduler;
    private final FieldSizer sizer;
    private final boolean windowed;
    private final boolean needsTimeline;
    private final boolean growsWithReadings;
    /** Whether a field takes room beyond its window: as a merged value, or as a counter that a wildcard found. */
    private final boolean fieldsStay;

    Admission(Workspace workspace, Scheduler scheduler) {
        this.workspace = workspace;
        this.scheduler = scheduler;
        recipe = workspace.recipe();
        sizer = new FieldSizer(recipe);
        windowed = workspace.pipeline().settings().window() != null;
        needsTimeline = recipe.needsTimeline();
        fieldsStay = recipe.merger() != null
                || recipe.aggregates().columns().stream()
                        .anyMatch(column -> column.call().wildcard()
                                && column.call().function().feed() == Function.Feed.VERDICTS);
        growsWithReadings = recipe.aggregates().columns().stream()
                .anyMatch(column -> column.call().function() == Function.PERCENTILE);
    }

    /**
     * Leaves the reading's window as the series' current one.
     *
     * @param parsedFor the labels of the config that parsed the reading, if that was another
     */
    @Nullable
    Rejection admit(Series series, Reading reading, byte @Nullable [] parsedFor, long now) {
        if (windowed && series.previous != null && series.previous.interval.holds(reading.time())) {
            series.makeCurrent(series.previous);
        }
        Window window = series.current;
        Interval interval =
                windowed && window != null && window.interval.holds(reading.time()) ? window.interval : null;
        if (window == null || interval == null) {
            series.trim();
            interval = intervalOf(series, reading);
            window = series.windows.get(interval);
            if (window == null ? wouldChangeForgottenRow(series, interval, reading) : window.forgotten) {
                return tooLate(reading);
            }
        }
        Rejection tooLarge = windowed ? null : checkRowOfItsOwn(series, reading);
        Map<Long, Integer> sizes = windowed ? sizer.measure(reading.fields(), series.footprint != null) : Map.of();
        Footprint footprint = fieldsStay ? series.footprint : window == null ? null : window.footprint;
        if (!sizes.isEmpty()) {
            footprint = footprint == null ? new Footprint() : footprint;
            tooLarge = footprint.admit(sizes, workspace.pipeline().roomFor(series.key));
        }
        if (tooLarge != null) {
            return tooLarge;
        }
        window = window == null ? scheduler.open(series, interval) : window;
        if (fieldsStay) {
            series.footprint = footprint;
        } else {
            window.footprint = footprint;
        }
        workspace
                .budget()
                .spend(
                        sizes.isEmpty()
                                ? growsWithReadings ? 64 : 0
                                : 4 * reading.fields().weight());
        add(series, window, reading, now);
        if (parsedFor != null) {
            window.tally.figures().missAllBut(parsedFor);
            window.tally.noteParsedBy(workspace.history().configOf(parsedFor), reading.time());
        }
        return null;
    }

    static Rejection tooLate(Reading reading) {
        return new Rejection(
                Reason.TOO_LATE,
                "the reading of " + Times.iso(reading.time()) + " would change a row that is no longer kept; "
                        + "window.corrections says how long rows are");
    }

    Interval intervalOf(Series series, Reading reading) {
        Span span = reading.span();
        return windowed || span == null
                ? series.rhythm.grid().windowOf(reading.time())
                : new Interval(reading.time(), reading.time() + span.length());
    }

    private void add(Series series, Window window, Reading reading, long now) {
        if (!series.baselines.isEmpty()) {
            rejoin(series, reading.time(), now);
        }
        series.makeCurrent(window);
        window.readings++;
        window.tally.noteReading(reading.time());
        scheduler.changed(series, window, Math.max(0, reading.time() - now), now);
        if (!windowed) {
            replace(window, reading);
        } else if (needsTimeline || series.timeline != null) {
            scheduler.neighboursChanged(series, window.interval, reading.time(), now);
            if (recipe.hasCounters() && window.passed) {
                // It may share its last step with the next window, which must not be forgotten first.
                scheduler.alsoChanged(series, series.after(window), now);
            }
            Timeline timeline = series.timeline(workspace);
            timeline.add(reading);
            if (timeline.isCrowded()) {
                timeline.settle(-Times.NEVER, scheduler.windowsOf(series, now));
            }
        } else {
            window.tally.add(recipe, reading.moment(), reading.unquoted(), reading.fields(), reading.fields());
        }
    }

    /** A baseline does not know of a later reading before it. Where the windows there are kept, they take over again. */
    void rejoin(Series series, long time, long now) {
        Long next = series.baselines.higherKey(time);
        Interval forgotten = series.forgotten.atOrAfter(time);
        if (next != null && (forgotten == null || forgotten.start() >= next)) {
            series.setBaseline(next, null, null);
            scheduler.alsoChanged(series, series.windows.above(Interval.at(next), true), now);
            if (series.timeline != null) {
                series.timeline.reviewFrom(next);
            }
        }
    }

    private void replace(Window window, Reading reading) {
        Reading earlier = window.record;
        if (earlier != null && recipe.duplicates() == InputSettings.Duplicates.DROP) {
            keepFirst(window, earlier, reading.withoutMessage());
        } else if (earlier == null || reading.moment().isAfter(earlier.moment())) {
            window.record = reading.withoutMessage();
        }
        workspace.budget().spend(reading.fields().weight());
    }

    /** The first record after the last tombstone counts. Its repeats are kept, since a tombstone may yet come between. */
    private static void keepFirst(Window window, Reading earlier, Reading reading) {
        List<Reading> all = new ArrayList<>(window.rivals);
        all.addAll(List.of(earlier, reading));
        all.sort(Comparator.comparing(Reading::moment));
        for (int at = all.size() - 1; at > 0; at--) {
            if (all.get(at).isWithdrawal()) {
                all.subList(0, at).clear();
                break;
            }
        }
        window.record = all.remove(all.size() > 1 && all.get(0).isWithdrawal() ? 1 : 0);
        window.rivals = all;
    }

    private @Nullable Rejection checkRowOfItsOwn(Series series, Reading reading) {
        int room = workspace.pipeline().roomFor(series.key);
        return RowFitter.fits(reading.fields(), room) ? null : Footprint.tooLarge(room);
    }

    /** For a reading whose window is not there: it was forgotten, or a forgotten one would have inherited from it. */
    private boolean wouldChangeForgottenRow(Series series, Interval interval, Reading reading) {
        if (series.forgotten.isEmpty()) {
            return false;
        }
        if (series.forgotten.holds(reading.time())) {
            return true;
        }
        if (recipe.cycles() != null
                && reading.time() <= interval.start() + series.rhythm.drift()
                && series.forgotten.holds(interval.start() - 1)) {
            Window before = series.windows.below(interval, false);
            if (before != null && before.forgotten) {
                return true;
            }
        }
        Interval stretch = recipe.carries() ? series.forgotten.atOrAfter(interval.end()) : null;
        if (stretch == null) {
            return false;
        }
        // Kept windows in between take up a counter's step, but hand on the merged fields that they lack.
        Window next = series.windows.above(interval, false);
        boolean keptBetween = next != null && !next.forgotten && next.interval.start() <= stretch.start();
        if (!keptBetween && reaches(reading, stretch.start())) {
            return true;
        }
        Window edge = series.windows.above(Interval.at(stretch.start()), true);
        if (edge == null || edge.interval.start() > stretch.start()) {
            // A backfill has split the stretch, and what its first row showed is not known.
            return recipe.merger() != null && reading.time() + recipe.hold() > stretch.start();
        }
        return edge.forgotten && changesMerged(reading, edge);
    }

    /** Whether a counter's step or a held value goes on from the reading to that time. */
    private boolean reaches(Reading reading, long time) {
        Fields fields = reading.fields();
        boolean stillHeld = !recipe.spans() && reading.time() + recipe.hold() > time;
        if (recipe.readsCounter(fields)
                || (stillHeld && !recipe.aggregates().heldValues(fields).isEmpty())) {
            return true;
        }
        return stillHeld
                && recipe.afterMerge().inputs().stream()
                        .anyMatch(input -> !input.in(fields).isNull());
    }

    private boolean changesMerged(Reading reading, Window later) {
        Merger merger = recipe.merger();
        Carried carried = later.carried;
        if (merger == null || carried == null) {
            return false;
        }
        Latest changed = carried.latest().copy();
        merger.add(reading.fields(), reading.moment(), changed);
        long end = carried.cycleEnd() - 1;
        return !merger.shown(changed, end).equals(merger.shown(carried.latest(), end));
    }
}
