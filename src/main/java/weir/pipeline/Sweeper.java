package weir.pipeline;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weir.fold.Recipe;
import weir.value.Interval;
import weir.value.Times;
import weir.window.Ranges;

/**
 * Sends a series' windows when they are due, in order of time. A window that leaves something new behind marks the next
 * as changed, so a late reading travels forward one window at a time and only as far as it makes a difference.
 */
final class Sweeper {
    /** The most windows of one series in one go, so that no transaction times out and other keys go on. */
    private static final int TURN = 1000;

    /** A reading may always send that many. More come out of what all readings between two ticks share. */
    private static final int FOR_EACH_READING = 4;

    private static final int FOR_ALL_READINGS = 10_000;

    /** Past that many windows whose grace has not ended, the later ones are taken to wait too. */
    private static final int MOST_IN_GRACE = 16;

    /** A window of more segments is costly to settle, and rests between revisions. */
    private static final int FEW_SEGMENTS = 64;

    private final Workspace workspace;
    private final Recipe recipe;
    private final Scheduler scheduler;
    private final Settler settler;
    private final Publisher publisher;
    private final Forgetter forgetter;
    private final boolean windowed;
    private final int turn;
    private int spare = FOR_ALL_READINGS;

    /** Counts the windows that it looks at or writes. */
    private long work;

    Sweeper(Workspace workspace, Scheduler scheduler, Forgetter forgetter) {
        this.workspace = workspace;
        this.scheduler = scheduler;
        this.forgetter = forgetter;
        recipe = workspace.recipe();
        settler = new Settler(workspace);
        publisher = new Publisher(workspace);
        windowed = workspace.pipeline().settings().window() != null;
        turn = workspace.isLive() ? TURN : Integer.MAX_VALUE;
    }

    void tick() {
        spare = FOR_ALL_READINGS;
    }

    /** A record of that time has arrived: sends what lies a grace before it. */
    void movePast(Series series, long time, long now) {
        if (!workspace.isLive()) {
            movePast(series, time, now, turn);
        } else if (series.wakeAt == Scheduler.HAS_TURN) {
            series.withheld = true;
        } else {
            int seen = movePast(series, time, now, Math.min(turn, FOR_EACH_READING + spare));
            spare -= Math.max(0, seen - FOR_EACH_READING);
        }
    }

    /** Returns how many windows it looked at. The series gets a turn for any beyond the most. */
    private int movePast(Series series, long time, long now, int most) {
        if (series.timeline != null) {
            long end = time < Times.NEVER
                    ? series.rhythm
                            .grid()
                            .windowOf(time - series.rhythm.delay())
                            .start()
                    : time;
            series.timeline.close(end, time, scheduler.windowsOf(series, now));
        }
        List<Window> resting = new ArrayList<>(0);
        Window window = next(series, series.pending, null);
        long began = work;
        for (; window != null && window.interval.end() + series.rhythm.delay() <= time; work++) {
            if (work - began >= most) {
                series.withheld = true;
                scheduler.giveTurn(series, now);
                break;
            }
            if (window.unsent && series.records < window.restsUntil && time < Times.NEVER) {
                resting.add(window);
            } else if (window.isPending()) {
                window.passed = true;
                send(series, window, now, false);
            }
            window = next(series, series.pending, window);
        }
        series.unsent.cutBefore(window == null ? Times.NEVER : window.interval.start());
        series.pending.cutBefore(window == null ? Times.NEVER : window.interval.start());
        series.nextDue = window == null ? Times.NEVER : window.interval.end() + series.rhythm.delay();
        resting.forEach(large -> Scheduler.markPending(series, large));
        return (int) (work - began);
    }

    /** Goes on where the series' last turn ended, and returns how many windows it looked at. */
    int takeTurn(Series series, long now) {
        if (!series.withheld || series.sources == null || !workspace.clocks().isBehind(now)) {
            return sendQuiet(series, now);
        }
        series.wakeAt = Times.NEVER;
        int seen = movePast(series, Math.min(series.newest, series.sources.slowest()), now, turn);
        scheduler.wake(series, now + Scheduler.QUIET);
        return seen;
    }

    /** Sends what the horizon has made due, and returns how many windows it looked at. */
    int sendQuiet(Series series, long now) {
        series.wakeAt = Times.NEVER;
        int seen = 0;
        if (series.withheld) {
            series.withheld = false;
            seen = movePast(series, series.newest, now, turn);
        }
        if (series.wakeAt == Scheduler.HAS_TURN) {
            return seen;
        }
        settleTimeline(series, Times.NEVER, now);
        // Those changes may have set a timer for a window that is about to be sent.
        series.wakeAt = Times.NEVER;
        return seen + sendDue(series, now);
    }

    private int sendDue(Series series, long now) {
        long horizon = workspace.clocks().horizon();
        long wakeAt = Times.NEVER;
        List<Interval> waiting = new ArrayList<>(0);
        Window window = next(series, series.unsent, null);
        long began = work;
        int inGrace = 0;
        for (; window != null && work - began < turn && inGrace < MOST_IN_GRACE; work++) {
            if (window.unsent && window.dueAt > horizon) {
                inGrace += scheduler.naturalDue(series, window) > horizon ? 1 : 0;
                wakeAt = Math.min(wakeAt, window.dueAt);
                waiting.add(window.interval);
            } else if (window.unsent && recipe.carries() && !waiting.isEmpty()) {
                // It inherits from those that wait, so they go first.
                makeDue(series, waiting, horizon);
                waiting.clear();
                window = null;
            } else if (window.unsent) {
                window.quietSends += send(series, window, now, true) ? 1 : 0;
            }
            window = next(series, series.unsent, window);
        }
        series.unsent.cutBefore(window == null ? Times.NEVER : window.interval.start());
        waiting.forEach(series.unsent::add);
        if (window != null && inGrace < MOST_IN_GRACE) {
            // Or each turn would end among the same windows, which wait only for their key to fall quiet.
            waiting.removeIf(interval -> scheduler.naturalDue(series, fetch(series, interval)) > horizon);
            makeDue(series, waiting, horizon);
            scheduler.giveTurn(series, now);
        }
        scheduler.wake(series, wakeAt);
        return (int) (work - began);
    }

    private static void makeDue(Series series, List<Interval> windows, long horizon) {
        for (Interval interval : windows) {
            Window window = fetch(series, interval);
            window.dueAt = horizon;
            series.windows.put(window);
        }
    }

    private static Window fetch(Series series, Interval interval) {
        series.trim();
        return Objects.requireNonNull(series.windows.get(interval));
    }

    void settleTimeline(Series series, long until, long now) {
        if (series.timeline != null) {
            series.timeline.settle(until, scheduler.windowsOf(series, now));
        }
    }

    /** Returns whether there was a new row. */
    boolean send(Series series, Window window, long now, boolean quiet) {
        series.windows.put(window);
        boolean news = false;
        if (window.unsent) {
            window.unsent = false;
            workspace.clocks().open.closed(window);
            Settler.Settled settled = settler.settle(series, window);
            work += settled.others();
            news = publisher.publish(series, window, settled.row());
            window.restsUntil = settled.segments() > FEW_SEGMENTS ? series.records + 8L * settled.segments() : 0;
            Window next = heir(series, window);
            if (next != null && quiet) {
                scheduler.changedWhileQuiet(series, next, window.lead);
            } else if (next != null && !next.unsent) {
                scheduler.changed(series, next, window.lead, now);
            }
            if (next != null) {
                scheduler.causedBy(series, next, window.unsentFrom);
            }
        }
        if (window.passed) {
            forgetter.startCorrections(series, window, now);
        }
        return news;
    }

    /** The later window whose row may have changed with this one. It is opened if a value or a cycle reaches into it. */
    private @Nullable Window heir(Series series, Window window) {
        Carried carried = window.carried;
        if (carried == null) {
            return null;
        }
        long end = window.interval.end();
        Window next = series.after(window);
        boolean reachesOn = (recipe.fills() && carried.heldUntil() > end) || carried.cycleEnd() < end;
        if (reachesOn && (next == null || next.interval.start() > end) && !series.forgotten.holds(end)) {
            return scheduler.open(series, series.rhythm.grid().windowOf(end));
        }
        // Forgotten rows are final, but a merged value still reaches the kept ones behind them.
        while (next != null && next.forgotten) {
            Carried before = next.carried;
            next.carried = before == null ? null : before.with(carried.latest());
            if (Objects.equals(before, next.carried)) {
                return null;
            }
            series.windows.put(next);
            next = series.after(next);
        }
        // One that is unsent anyway matters only if it has a row out there.
        return next != null && (!next.unsent || next.sent != 0) && settler.inheritsAnew(series, next) ? next : null;
    }

    /** The next window in those stretches. Windows fetched before must be fetched again. */
    private @Nullable Window next(Series series, Ranges stretches, @Nullable Window after) {
        series.trim();
        Interval from = after == null ? Interval.at(-Times.NEVER) : after.interval;
        for (Interval stretch = stretches.atOrAfter(from.start());
                stretch != null;
                stretch = stretches.atOrAfter(from.start())) {
            if (stretch.start() > from.start()) {
                from = Interval.at(stretch.start());
            } else if (after != null && from == after.interval && stretch.end() == from.end() && windowed) {
                // The stretch ends with this window, so the store need not be asked for more of it.
                from = Interval.at(stretch.end());
                continue;
            }
            Window window = series.windows.above(from, false);
            if (window == null || window.interval.start() < stretch.end()) {
                return window;
            }
            from = Interval.at(window.interval.start());
        }
        return null;
    }
}
