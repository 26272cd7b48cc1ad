package weir.engine.operators.timewindow;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weir.aggregate.Call;
import weir.aggregate.Column;
import weir.aggregate.Counter;
import weir.aggregate.Function;
import weir.engine.OperatorContext;
import weir.engine.Sink;
import weir.engine.operators.window.Evaluation;
import weir.engine.operators.window.Evaluator;
import weir.engine.operators.window.Reorderer;
import weir.engine.operators.window.Window;
import weir.engine.operators.window.WindowOperator;
import weir.engine.operators.window.WindowedSeries;
import weir.engine.state.Clocks;
import weir.engine.state.Footprint;
import weir.engine.state.Timer;
import weir.fold.AggregationPlan;
import weir.fold.Timeline;
import weir.lineage.Mismatches;
import weir.lineage.Provenance;
import weir.message.Reading;
import weir.message.Rejection;
import weir.plan.FieldSizer;
import weir.plan.PipelineSettings;
import weir.time.Interval;
import weir.time.Times;

/**
 * Aggregates readings by time. Where their order does not matter they go straight into their window's partial aggregate. Where
 * it does they go into the series' {@link Timeline}, which buffers them, and later says which windows they have changed.
 */
public sealed class TimeWindowOperator extends WindowOperator permits SlidingWindowOperator {
    private final AggregationPlan plan;
    private final WindowAssigner assigner;
    private final Inheritance inheritance;
    private final FieldSizer sizer;
    private final Reorderer<WindowedSeries> reorderer;
    private final boolean needsTimeline;
    private final boolean growsWithReadings;

    /** Whether a reading bears on the key's next one, by a counter's step or as its previous value. */
    private final boolean readingsReachOn;

    /** Whether a field takes room beyond its window: as a merged value, in the rows of later windows, or as a counter that a wildcard found. */
    private final boolean fieldsStay;

    public TimeWindowOperator(OperatorContext context) {
        this(context, assignerOf(context.plan().cycleCounter()));
    }

    private TimeWindowOperator(OperatorContext context, WindowAssigner assigner) {
        this(context, assigner, new TimeWindowEvaluator(context, assigner));
    }

    TimeWindowOperator(OperatorContext context, WindowAssigner assigner, Evaluator evaluator) {
        super(context, evaluator);
        this.assigner = assigner;
        plan = context.plan();
        inheritance = new Inheritance(plan, context.history());
        sizer = new FieldSizer(plan);
        reorderer = new Reorderer<>(context, this::addDeferred);
        needsTimeline = plan.needsTimeline();
        readingsReachOn = plan.hasCounters() || plan.looksBack();
        List<Call> calls =
                plan.aggregates().columns().stream().map(Column::call).toList();
        fieldsStay = plan.merger() != null
                || assigner.sharesFields()
                || calls.stream()
                        .anyMatch(call -> call.wildcard() && call.function().feed() == Function.Feed.VERDICTS);
        growsWithReadings = calls.stream().anyMatch(call -> call.function() == Function.PERCENTILE);
    }

    private static WindowAssigner assignerOf(@Nullable Counter cycleCounter) {
        return cycleCounter == null ? WindowAssigner.TUMBLING : new CycleAssigner(cycleCounter);
    }

    @Override
    public Interval windowOf(WindowedSeries series, Reading reading) {
        return series.spec().windowOf(reading.time());
    }

    @Override
    public final @Nullable Rejection onReading(
            WindowedSeries series, Reading reading, byte @Nullable [] parsedWith, long now) {
        return needsTimeline && reorderer.shouldDefer(series, reading, parsedWith, now)
                ? defer(series, reading, now)
                : super.onReading(series, reading, parsedWith, now);
    }

    private @Nullable Rejection defer(WindowedSeries series, Reading reading, long now) {
        Rejection rejection = isTooLate(series, reading.time()) ? tooLate(reading) : null;
        // What may open a new window may also join a kept one, so the window is seldom read.
        if (rejection == null && checkTime(series, null, reading) != null) {
            rejection = checkTime(series, series.fetch(windowOf(series, reading)), reading);
        }
        rejection = rejection == null ? makeRoom(series, reading) : rejection;
        if (rejection == null) {
            reorderer.defer(series, reading, now);
        }
        return rejection;
    }

    private void addDeferred(WindowedSeries series, Reading reading, byte @Nullable [] parsedWith, long now) {
        addTo(series, findOrOpen(series, reading), reading, now);
        onDeferredAdded(series, reading, parsedWith, now);
    }

    @Override
    public final int onTimer(WindowedSeries series, Timer timer, long now) {
        return series.hasDeferredReadings()
                ? reorderer.onTimer(series, timer, now, () -> super.onTimer(series, timer, now))
                : super.onTimer(series, timer, now);
    }

    @Override
    public final int addDeferredNow(WindowedSeries series, long now) {
        return reorderer.giveBackSome(series, now);
    }

    @Override
    public final void onEndOfInput(WindowedSeries series, long newestTime) {
        reorderer.onEndOfInput(series);
        super.onEndOfInput(series, newestTime);
    }

    @Override
    protected @Nullable Rejection add(WindowedSeries series, Reading reading, long now) {
        Window window = series.recentAt(reading.time());
        // Most readings are for the open window that the last one was for, and bear on no other.
        boolean precedesOthers = readingsReachOn && reading.time() < series.newest();
        if (window == null || window.isClosed() || reading.span() != null || precedesOthers) {
            window = window == null ? series.fetch(windowOf(series, reading)) : window;
            Rejection rejection = checkTime(series, window, reading);
            if (rejection != null) {
                return rejection;
            }
        }
        Rejection tooLarge = makeRoom(series, reading);
        if (tooLarge == null) {
            addTo(series, window == null ? findOrOpen(series, reading) : window, reading, now);
        }
        return tooLarge;
    }

    private @Nullable Window find(WindowedSeries series, Reading reading) {
        Window recent = series.recentAt(reading.time());
        return recent != null ? recent : series.fetch(windowOf(series, reading));
    }

    private Window findOrOpen(WindowedSeries series, Reading reading) {
        Window window = find(series, reading);
        return window != null ? window : series.open(windowOf(series, reading));
    }

    private @Nullable Rejection checkTime(WindowedSeries series, @Nullable Window window, Reading reading) {
        if (reading.span() != null
                && plan.holdsValues()
                && series.spec().grid().edgesBetween(reading.time(), reading.end())
                        > PipelineSettings.MAX_FILLED_WINDOWS) {
            return new Rejection(
                    Rejection.Reason.TOO_LARGE,
                    "its span would give rows in more than " + PipelineSettings.MAX_FILLED_WINDOWS + " windows");
        }
        return new LatenessCheck(plan, assigner).isTooLate(series, window, reading) ? tooLate(reading) : null;
    }

    /** Takes on the reading's fields, or says why not. */
    private @Nullable Rejection makeRoom(WindowedSeries series, Reading reading) {
        Map<Long, Integer> sizes = sizer.measure(reading.fields(), series.footprint() != null);
        if (sizes.isEmpty()) {
            return null;
        }
        Window window = fieldsStay ? null : find(series, reading);
        Footprint footprint = Objects.requireNonNullElseGet(
                fieldsStay ? series.footprint() : window == null ? null : window.footprint(), Footprint::new);
        Rejection tooLarge = footprint.admit(sizes, context.pipeline().roomFor(series.key()));
        if (tooLarge != null) {
            return tooLarge;
        }
        if (fieldsStay) {
            series.setFootprint(footprint);
        } else {
            (window == null ? series.open(windowOf(series, reading)) : window).setFootprint(footprint);
        }
        context.budget().spend(4 * reading.fields().weight());
        return null;
    }

    private void addTo(WindowedSeries series, Window window, Reading reading, long now) {
        if (!series.restorePoints().isEmpty()) {
            series.dropRestorePointAfter(reading.time(), now);
        }
        window.addReading(reading.time(), now);
        context.budget().spend(growsWithReadings ? 64 : 0);
        if (!needsTimeline && series.timeline() == null) {
            window.addToAggregate(plan, reading);
            return;
        }
        markNeighbours(series, window.key(), reading.time(), now);
        // Later windows that take a part of its step or span must not expire before it reaches them.
        if (plan.hasCounters() && window.isClosed()) {
            markDirty(series.after(window), now);
        }
        if (reading.span() != null && plan.splitsSpans() && reading.end() > window.end()) {
            // Not by windowsIn, which could evict the reading's own window.
            for (Window later = series.after(window);
                    later != null && later.start() < reading.end();
                    later = series.after(later)) {
                later.markDirty(now);
            }
        }
        Timeline timeline = series.openTimeline();
        timeline.add(reading);
        if (timeline.isFull()) {
            process(series, -Times.NEVER, now);
        }
    }

    /**
     * A counter's reading may show that one in an earlier window was false. The first readings of a window are processed as they
     * come, later ones in ever larger batches, and none waits longer than a quiet key does.
     */
    @Override
    protected void afterAdding(WindowedSeries series, Window window, Reading reading, long now) {
        Timeline timeline = series.timeline();
        if (timeline != null && plan.hasCounters()) {
            boolean pastIsOpen = timeline.undecidedSince() < window.start();
            if (pastIsOpen && 16L * timeline.buffered() >= window.readings() && mayChangeRow(series, timeline)) {
                process(series, reading.time(), now);
            } else if (pastIsOpen || (reading.time() < series.newest() && timeline.hasProcessed(reading.time()))) {
                context.timers().emitAt(series, now + Clocks.QUIET);
            }
        }
    }

    /** False if the undecided readings bear on no row that is out yet. Their window has the timeline processed before it fires. */
    private static boolean mayChangeRow(WindowedSeries series, Timeline timeline) {
        long undecided = timeline.undecidedSince();
        Window first = series.get(series.spec().windowOf(undecided));
        return first == null
                || !first.isDirty()
                || first.carryOver() != null
                || first.isClosed()
                || undecided <= first.start() + series.spec().drift();
    }

    @Override
    public void catchUp(WindowedSeries series, long now) {
        process(series, Times.NEVER, now);
    }

    private void process(WindowedSeries series, long until, long now) {
        Timeline timeline = series.timeline();
        if (timeline != null) {
            markChanged(series, timeline.process(until, new TimelineWindows(series, inheritance, context.sink())), now);
        }
    }

    @Override
    protected void beforeClosing(WindowedSeries series, long time, long now) {
        Timeline timeline = series.timeline();
        if (timeline != null) {
            long end = time < Times.NEVER
                    ? series.spec().windowOf(time - series.spec().delay()).start()
                    : time;
            TimelineWindows windows = new TimelineWindows(series, inheritance, context.sink());
            markChanged(series, timeline.processBefore(end, time, windows), now);
        }
    }

    private void markChanged(WindowedSeries series, List<Interval> changed, long now) {
        for (Interval part : changed) {
            Interval interval = series.spec().windowOf(part.start());
            Window window = series.get(interval);
            if (window != null && !window.isExpired() && !window.isDirty()) {
                // The reading that has changed it was buffered, and may be in any dirty window.
                long cause = context.isLive() ? series.staleFromUpTo(window) : Times.NEVER;
                window.markDirty(now);
                window.backdate(cause);
            }
            markNeighbours(series, interval, part.start(), now);
        }
    }

    private void markNeighbours(WindowedSeries series, Interval window, long time, long now) {
        for (Interval neighbour : assigner.neighboursOf(series.spec(), window, time)) {
            markDirty(series.get(neighbour), now);
        }
    }

    private static void markDirty(@Nullable Window window, long now) {
        if (window != null) {
            window.markDirty(now);
        }
    }

    @Override
    protected int propagate(WindowedSeries series, Window window, Evaluation result, long now, boolean quiet) {
        return new Propagation(context, assigner, inheritance).after(series, window, result.provenance(), now, quiet);
    }

    @Override
    protected int expire(WindowedSeries series, Window window, long now) {
        Timeline timeline = series.timeline();
        if (timeline != null && (plan.looksBack() || (timeline.buffered() > 0 && plan.hasCounters()))) {
            // Buffered readings may still have something to say about it.
            catchUp(series, now);
            if (!window.confirmExpiry()) {
                return 0;
            }
        }
        boolean awaitsShare =
                timeline != null && series.hasIdleTimer() && timeline.awaitsShare(window.key(), series.newest());
        if (awaitsShare || (plan.carries() && ExpiredEdges.mayCloseDirtyGap(series, window))) {
            window.postponeExpiry();
        } else if (plan.carries()) {
            ExpiredEdges.expire(series, window);
        } else {
            super.expire(series, window, now);
        }
        return 0;
    }

    @Override
    public boolean reachesIntoNeighbours() {
        return assigner instanceof CycleAssigner;
    }

    private record TimelineWindows(WindowedSeries series, Inheritance inheritance, Sink sink)
            implements Timeline.Windows {
        @Override
        public void onSpanReplaced(long start) {
            sink.spanReplaced(series.key(), start);
        }

        @Override
        public boolean isExpired(long time) {
            if (!series.expired().holds(time)) {
                return false;
            }
            Window window = series.get(series.spec().windowOf(time));
            return window == null || window.isExpired();
        }

        @Override
        public Mismatches mismatches(long from, long to, Provenance more) {
            return inheritance.mismatches(series, from, to, more);
        }
    }
}
