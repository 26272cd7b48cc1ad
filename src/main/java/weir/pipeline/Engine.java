package weir.pipeline;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import weir.codec.Budget;
import weir.codec.Decoder;
import weir.codec.Store;
import weir.fold.Timeline;
import weir.message.Reading;
import weir.message.Rejection;
import weir.message.TimeSettings;
import weir.value.Interval;
import weir.value.SeriesKey;
import weir.value.Times;

/**
 * Runs one pipeline for the series of one store: all of a file, or one partition of a topic. It is not thread-safe and
 * reads no clock. Changes reach the store by {@link #flush}, or sooner when they outgrow the heap budget.
 */
public final class Engine {
    /** How long after a start the readings of other partitions may take to show up. */
    private static final long FIRST_ROUTED = 5 * Times.SECOND;

    /** What a tick has left for the next. */
    public enum Left {
        NOTHING,
        /** Only series that have had a turn, and need more. All others are up to date. */
        TURNS,
        TIMERS
    }

    private final Workspace workspace;
    private final Clocks clocks;
    private final SeriesCache cache;
    private final Scatter scatter = new Scatter();
    private final Scheduler scheduler;
    private final Admission admission;
    private final Forgetter forgetter;
    private final Sweeper sweeper;
    private final @Nullable RecordRows recordRows;
    private final Installation installation;
    private final Replay replay;
    private final boolean clocksGoBack;
    private final boolean spansAreRows;
    private boolean severalSources;
    private long firstReadingAt = Times.NEVER;

    /** With a third of the heap to itself. */
    public Engine(Pipeline pipeline, Store store, Sink sink, EmitStrategy pace) {
        this(pipeline, store, sink, pace, () -> Runtime.getRuntime().maxMemory() / 3);
    }

    /** @param heapBytes about how much heap its state may take; asked again from time to time */
    public Engine(Pipeline pipeline, Store store, Sink sink, EmitStrategy pace, LongSupplier heapBytes) {
        clocks = new Clocks(store);
        workspace = new Workspace(pipeline, pace, store, new Budget(heapBytes), clocks, sink);
        cache = new SeriesCache(workspace, scatter);
        scheduler = new Scheduler(workspace);
        admission = new Admission(workspace, scheduler);
        forgetter = new Forgetter(workspace, cache, scheduler);
        sweeper = new Sweeper(workspace, scheduler, forgetter);
        installation =
                new Installation(workspace, cache, new Installer(workspace, scheduler, admission, sweeper), forgetter);
        replay = new Replay(workspace, cache, sweeper);
        PipelineSettings settings = pipeline.settings();
        recordRows = settings.hasWindowedRows() ? null : new RecordRows(workspace);
        TimeSettings time = settings.input().time();
        clocksGoBack = time != null && !time.zone().getRules().isFixedOffset();
        spansAreRows = settings.window() == null;
    }

    /** The input has several partitions, so in a backlog a key's windows wait for the slowest that it uses. */
    public void expectSeveralSources() {
        severalSources = true;
    }

    /** Whether it is behind, and its readings are spread over so many series that each is stored for just a few. */
    public boolean isScattered(long now) {
        return clocks.isBehind(now) && scatter.isHigh();
    }

    /** The series on the heap will not be needed for a while. */
    public void putAway() {
        cache.empty();
        scatter.reset();
    }

    /** Makes {@link #accept} faster for these few hundred readings, and changes nothing. */
    public void prefetch(List<Reading> readings) {
        cache.prefetch(readings);
    }

    /** Returns why the reading does not count, if it does not. */
    public @Nullable Rejection accept(Reading arrived, long now) {
        return accept(arrived, null, now);
    }

    /** @param parsedFor the {@link Pipeline#labels} of the config that parsed the reading, if that was another */
    public @Nullable Rejection accept(Reading arrived, byte @Nullable [] parsedFor, long now) {
        if (recordRows != null && !recordRows.needsState() && !clocksGoBack) {
            return recordRows.pass(arrived, parsedFor);
        }
        Series series = cache.find(arrived.key());
        if (series == null) {
            series = cache.create(arrived.key());
        }
        cache.willChange(series);
        forgetter.heard(series, now);
        series.records++;
        scatter.read();
        Reading reading = arrived;
        if (clocksGoBack) {
            series.repeatedHour = series.repeatedHour == null ? new RepeatedHour() : series.repeatedHour;
            reading = series.repeatedHour.resolve(arrived);
        }
        Rejection rejection = recordRows != null
                ? recordRows.accept(series, reading, parsedFor, now)
                : window(series, reading, parsedFor, now);
        series.rest();
        cache.keepToBudget();
        return rejection;
    }

    private @Nullable Rejection window(Series series, Reading reading, byte @Nullable [] parsedFor, long now) {
        Rejection rejection = admission.admit(series, reading, parsedFor, now);
        if (installation.holdsBack(series, reading, parsedFor, rejection)) {
            return null;
        }
        Window window = series.current;

        if (rejection != null || window == null || workspace.pace() == EmitStrategy.AT_END) {
            return rejection;
        }
        if (spansAreRows) {
            sweeper.send(series, window, now, false);
        } else if (series.timeline != null && workspace.recipe().hasCounters()) {
            reconsiderPast(series, series.timeline, window, reading.time(), now);
        }
        if (severalSources) {
            noteSource(series, reading, now);
        }
        series.newest = Math.max(series.newest, reading.time());
        if (reading.time() >= series.nextDue) {
            moveOn(series, reading, now);
        }
        return null;
    }

    private void noteSource(Series series, Reading reading, long now) {
        int partition = reading.moment().partition();
        if (series.sources == null && series.partition != partition && series.partition >= 0 && clocks.isBehind(now)) {
            series.sources = new Sources(series.partition, series.newest);
        }
        if (series.sources != null) {
            series.sources.note(partition, reading.time());
        }
        series.partition = partition;
        firstReadingAt = Math.min(firstReadingAt, now);
    }

    /** In a backlog, a series moves only as far as all of its partitions have. The wall clock sees to the rest. */
    private void moveOn(Series series, Reading reading, long now) {
        long time = reading.time();
        if (!severalSources || !clocks.isBehind(now)) {
            series.sources = null;
        } else if (series.sources != null) {
            time = Math.min(time, series.sources.slowest());
        } else if (reading.origin().key() == null && now - firstReadingAt < FIRST_ROUTED) {
            time = -Times.NEVER;
        }
        if (time < reading.time()) {
            series.withheld = true;
            scheduler.wake(series, now + Scheduler.QUIET);
        }
        if (time >= series.nextDue) {
            sweeper.movePast(series, time, now);
        }
    }

    /**
     * A reading may show that one in an earlier window was false. The first readings of a window are looked at as they
     * come, later ones in ever larger batches, and none waits longer than a quiet key does.
     */
    private void reconsiderPast(Series series, Timeline timeline, Window window, long time, long now) {
        boolean pastIsOpen = timeline.undecidedSince() < window.interval.start();
        if (pastIsOpen && 16L * timeline.unsettled() >= window.readings) {
            sweeper.settleTimeline(series, time, now);
        } else if (pastIsOpen || time < series.newest) {
            scheduler.wake(series, now + Scheduler.QUIET);
        }
    }

    /**
     * Sends quiet keys' windows and forgets old ones, up to about that much work.
     *
     * @param horizon all that reached Kafka before this wall time has been given to {@link #accept}
     */
    public Left tick(long now, long horizon, int work) {
        clocks.advance(now, horizon);
        if (!clocks.isBehind(now)) {
            scatter.reset();
        }
        workspace.budget().askAgain();
        cache.keepToBudget();
        sweeper.tick();
        int left = work - installation.work(now, work / 2);
        while (left > 0) {
            List<Timers.Timer> due = clocks.sends.takeDue(clocks.horizon());
            boolean sending = !due.isEmpty();
            due = sending || installation.isRunning() ? due : clocks.forgets.takeDue(clocks.age());
            if (due.isEmpty()) {
                return takeTurns(now, left) ? Left.TURNS : Left.NOTHING;
            }
            for (Timers.Timer timer : due) {
                left -= 1 + wake(timer, sending, left > 0, now);
                cache.keepToBudget();
            }
        }
        return Left.TIMERS;
    }

    /** Returns whether any may be left. */
    private boolean takeTurns(long now, int work) {
        for (int left = work; left > 0; ) {
            List<Timers.Timer> due = clocks.turns.takeDue(Times.NEVER - 1);
            if (due.isEmpty()) {
                return false;
            }
            for (Timers.Timer timer : due) {
                Series series = left > 0 ? cache.find(timer.series()) : null;
                if (left <= 0) {
                    // Before those that have just had theirs.
                    clocks.turns.add(now - 1, timer.series(), null);
                } else if (series != null && series.wakeAt == Scheduler.HAS_TURN) {
                    cache.willChange(series);
                    left -= 1 + sweeper.takeTurn(series, now);
                    series.rest();
                    cache.keepToBudget();
                }
            }
        }
        return true;
    }

    private int wake(Timers.Timer timer, boolean sending, boolean workLeft, long now) {
        if (!workLeft) {
            (sending ? clocks.sends : clocks.forgets)
                    .add(sending ? clocks.horizon() : clocks.age(), timer.series(), timer.window());
            return 0;
        }
        Series series = cache.find(timer.series());
        if (series == null || (sending && (series.wakeAt > clocks.horizon() || series.wakeAt == Scheduler.HAS_TURN))) {
            return 0;
        }
        cache.willChange(series);
        int seen = sending ? sweeper.sendQuiet(series, now) : forgetter.wake(series, timer.window(), now);
        series.rest();
        return seen;
    }

    /** Every reading that reached the first pipeline's input before this wall time has been given to {@link #accept}. */
    public void inputCompleteBefore(long time) {
        clocks.inputCompleteBefore(time);
    }

    public long inputCompleteBefore() {
        return clocks.inputCompleteBefore();
    }

    /** Every such reading from before this time is in the rows sent, unless its window was not due by then. */
    public long sentBefore() {
        return Math.min(clocks.inputCompleteBefore(), clocks.open.unsentFrom());
    }

    /**
     * The gap guard refuses its times from now on, until a backfill has covered them.
     *
     * @param ofCommands whether it is of the log from which {@link #obey} is fed
     */
    public void lost(Loss loss, boolean ofCommands) {
        installation.lost(loss, ofCommands);
    }

    /** Gives a new roll-up the rows of the windows that are kept, about that many at a time. Returns whether it has all. */
    public boolean replay(long now, int work) {
        return replay.step(now, work);
    }

    /** No roll-up reads this pipeline for now. */
    public void abandonReplay() {
        replay.abandon();
    }

    /** The input has ended: sends all that is unsent, series by series in order of their keys. */
    public void finish() {
        if (recordRows == null) {
            cache.forEach(series -> sweeper.movePast(series, Times.NEVER, 0));
        }
    }

    /** Takes the next step of a backfill: what {@link BackfillCommands} wrote. */
    public void obey(Decoder command, long now) {
        installation.obey(command, now);
    }

    /** What a backfill has to be told since the last call, if anything. */
    public @Nullable BackfillReport takeReport() {
        return installation.takeReport();
    }

    /** What a backfill has to send. The driver empties it after each {@link #obey} and {@link #tick}. */
    public BackfillOutbox backfillOutbox() {
        return installation.outbox();
    }

    /** After {@link #finish}, each series with all that it has. */
    void forEachSeries(Consumer<Series> action) {
        cache.forEach(action);
    }

    boolean isReplacing(Interval range) {
        return installation.isReplacing(range);
    }

    long lastBackfill() {
        return installation.lastAgreed();
    }

    /** After {@link #finish}: that series, to be read. */
    @Nullable
    Series series(SeriesKey key) {
        cache.keepToBudget();
        return cache.find(key);
    }

    public void flush() {
        cache.flush();
        installation.flush();
        clocks.flush();
        workspace.history().flush();
    }

    /** How many windows have changes that are not sent yet. */
    public long openWindows() {
        return clocks.open.count();
    }

    /** How many series are on the heap. */
    public int activeSeries() {
        return cache.size();
    }
}
