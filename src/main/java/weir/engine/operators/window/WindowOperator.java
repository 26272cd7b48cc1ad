package weir.engine.operators.window;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weir.engine.EmitStrategy;
import weir.engine.Operator;
import weir.engine.OperatorContext;
import weir.engine.SeriesView;
import weir.engine.state.Timer;
import weir.message.Reading;
import weir.message.ReadingColumns;
import weir.message.Rejection;
import weir.time.Interval;
import weir.time.Times;
import weir.value.SeriesKey;

/**
 * The operator for rows that can be revised. A reading, late or not, makes its {@link Window} dirty. The {@link Trigger}
 * decides when that fires: the {@link Evaluator} then works out its row, and the {@link Emitter} sends it as the next revision.
 * A subclass says which window a reading goes into, and how windows bear on each other.
 */
public abstract class WindowOperator implements Operator<WindowedSeries> {
    protected final OperatorContext context;
    private final Evaluator evaluator;
    private final Trigger trigger;
    private final Emitter emitter;
    private final DroppedSeries dropped;
    private final Expiry expiry;

    protected WindowOperator(OperatorContext context, Evaluator evaluator) {
        this.context = context;
        this.evaluator = evaluator;
        trigger = new Trigger(context, this);
        emitter = new Emitter(context.pipeline(), context.sink());
        dropped = new DroppedSeries(context);
        expiry = new Expiry(context, this, dropped);
    }

    public abstract Interval windowOf(WindowedSeries series, Reading reading);

    /** Puts the reading into its window by {@link Window#addReading}, unless it is too late or too large for that. */
    protected abstract @Nullable Rejection add(WindowedSeries series, Reading reading, long now);

    /** Whether a reading of that time is too late whatever {@link #add} says. A backfill that adds one again is not asked. */
    protected boolean isTooLate(WindowedSeries series, long time) {
        return false;
    }

    /** Comes after {@link #add} wherever rows are emitted before the input ends. */
    protected abstract void afterAdding(WindowedSeries series, Window window, Reading reading, long now);

    /** Whether one window may start inside another. */
    protected boolean windowsOverlap() {
        return false;
    }

    /** Whether a row may take in readings of the windows on either side of its own. */
    public boolean reachesIntoNeighbours() {
        return false;
    }

    /** Processes the readings that are buffered, and marks the windows that they change. */
    public void catchUp(WindowedSeries series, long now) {}

    /** The same, as far as the windows need it whose grace ends by that time. */
    protected void beforeClosing(WindowedSeries series, long time, long now) {}

    /** Whether the row that a view has worked out may differ from the last one emitted. */
    protected boolean mayHaveChanged(Window window, Evaluation result) {
        return window.isDirty();
    }

    /** Stores what later rows need of a window beside its carry-over. Returns the work done. */
    protected int keep(WindowedSeries series, Window window, Evaluation result) {
        return 0;
    }

    /** Marks the later windows whose rows may have changed with this one, which has just fired. Returns the work done. */
    protected int propagate(WindowedSeries series, Window window, Evaluation result, long now, boolean quiet) {
        return 0;
    }

    /** Its corrections have run out. Returns the work done. */
    protected int expire(WindowedSeries series, Window window, long now) {
        series.expired().add(window.key());
        series.expiredWithReadings().add(window.key());
        series.delete(window);
        return 0;
    }

    @Override
    public WindowedSeries newSeries(SeriesKey key) {
        return new WindowedSeries(key, context);
    }

    @Override
    public final void onCreate(WindowedSeries series) {
        dropped.restore(series);
    }

    @Override
    public @Nullable Rejection onReading(
            WindowedSeries series, Reading reading, byte @Nullable [] parsedWith, long now) {
        expiry.beforeReading(series, reading.time(), now);
        series.countRecord();
        Rejection rejection =
                isTooLate(series, reading.time()) ? tooLate(reading) : admit(series, reading, parsedWith, now);
        if (rejection == null) {
            fireAfter(series, reading, now);
        }
        return rejection;
    }

    @Override
    public final boolean tryAdd(WindowedSeries series, ReadingColumns readings, int at, int partition, long now) {
        long time = readings.time(at);
        Window window = isTooLate(series, time) ? null : series.recentAt(time);
        if (window == null
                || !window.isDirty()
                || window.isClosed()
                || time >= series.trigger().nextDue
                || series.timeline() != null
                || !series.restorePoints().isEmpty()) {
            return false;
        }
        series.countRecord();
        window.addReading(time, now);
        window.aggregate().add(readings, at);
        trigger.advance(series, partition, time, now);
        return true;
    }

    /** The rest of {@link #onReading}, for a reading that the subclass has deferred and has now put into its window. */
    protected final void onDeferredAdded(
            WindowedSeries series, Reading reading, byte @Nullable [] parsedWith, long now) {
        series.countRecord();
        noteParsedBy(series, reading, parsedWith);
        fireAfter(series, reading, now);
    }

    private void fireAfter(WindowedSeries series, Reading reading, long now) {
        if (context.strategy() != EmitStrategy.AT_END) {
            afterAdding(series, Objects.requireNonNull(series.current()), reading, now);
            trigger.onReading(series, reading, now);
        }
    }

    /** Adds the reading and fires nothing. Its window is then the series' current one. */
    public final @Nullable Rejection admit(
            WindowedSeries series, Reading reading, byte @Nullable [] parsedWith, long now) {
        Rejection rejection = add(series, reading, now);
        if (rejection == null) {
            noteParsedBy(series, reading, parsedWith);
        }
        return rejection;
    }

    private void noteParsedBy(WindowedSeries series, Reading reading, byte @Nullable [] parsedWith) {
        if (parsedWith != null) {
            Objects.requireNonNull(series.current())
                    .noteParsedBy(context.history().configOf(parsedWith), parsedWith, reading.time());
        }
    }

    public static Rejection tooLate(Reading reading) {
        return new Rejection(
                Rejection.Reason.TOO_LATE,
                "the reading of " + Times.iso(reading.time())
                        + " would change a row that is no longer kept; window.corrections says how long rows are");
    }

    /**
     * Emits the window's row if it is dirty, and returns how many other windows that took.
     *
     * @param quiet whether the wall clock has made it due, and no record
     */
    protected final int fire(WindowedSeries series, Window window, long now, boolean quiet) {
        Evaluation result = window.isDirty() ? evaluator.evaluate(series, window) : null;
        if (result != null) {
            Emission emitted = result.isFinal() ? window.emission() : emitter.emit(series.key(), window, result.row());
            window.markEmitted(result, emitted, quiet);
        }
        expiry.startCorrections(series, window, now);
        return result == null ? 0 : keep(series, window, result) + propagate(series, window, result, now, quiet);
    }

    @Override
    public int onTimer(WindowedSeries series, Timer timer, long now) {
        return switch (timer.kind()) {
            case EMIT -> fireDue(series, now) + expiry.afterEmitting(series, now);
            case TURN -> trigger.onTurn(series, now);
            case IDLE -> expiry.onIdle(series, now);
            case EXPIRY -> expiry.onTimer(series, Objects.requireNonNull(timer.window()), now);
        };
    }

    /** Fires the windows that the watermark has made due, and returns the work done. */
    public final int fireDue(WindowedSeries series, long now) {
        return trigger.onWatermark(series, now);
    }

    @Override
    public final void onTick() {
        trigger.onTick();
    }

    @Override
    public void onEndOfInput(WindowedSeries series, long newestTime) {
        trigger.onEndOfInput(series);
    }

    @Override
    public final boolean release(WindowedSeries series) {
        return expiry.release(series);
    }

    @Override
    public final @Nullable Interval replayAfter(WindowedSeries series, Interval last, long now) {
        catchUp(series, now);
        series.trim();
        Window next = series.after(last);
        if (next != null && !next.isExpired() && next.emission().exists()) {
            emitter.replay(next, evaluator.evaluate(series, next).row());
        }
        return next == null ? null : next.key();
    }

    @Override
    public final SeriesView view(WindowedSeries copy) {
        return new WindowView(copy, this, evaluator, emitter);
    }

    public final DroppedSeries dropped() {
        return dropped;
    }

    /** Each loop goes one reference further, so that its waits for memory overlap. */
    @Override
    public final long prefetch(List<WindowedSeries> found) {
        long sum = 0;
        for (WindowedSeries series : found) {
            sum += series.key().prefetch() + series.trigger().nextDue;
        }
        for (WindowedSeries series : found) {
            Window window = series.current();
            sum += window == null
                    ? 0
                    : window.end() + window.dueAt() + window.aggregate().unquoted();
        }
        for (WindowedSeries series : found) {
            Window window = series.current();
            sum += window == null ? 0 : window.aggregate().figures().prefetch();
        }
        return sum;
    }
}
