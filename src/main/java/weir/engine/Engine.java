package weir.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weir.engine.state.Clocks;
import weir.engine.state.ReportedFields;
import weir.engine.state.Series;
import weir.engine.state.SeriesCache;
import weir.engine.state.Timer;
import weir.engine.state.Timers;
import weir.message.InputSettings;
import weir.message.Reading;
import weir.message.ReadingColumns;
import weir.message.Rejection;
import weir.message.TimeSettings;
import weir.value.SeriesKey;

/**
 * Runs one pipeline for the series of one store: all of a file, or one partition of a topic. It is not thread-safe and reads no
 * clock. Changes reach the store by {@link #flush}, or sooner when they outgrow the heap budget.
 */
public final class Engine<S extends Series> {
    /** What a tick has left for the next. */
    public enum Left {
        NOTHING,
        /** Only series that have had a turn, and need more. All others are up to date. */
        TURNS,
        TIMERS
    }

    /** The state of many more would push that of the first out of the nearest cache again. */
    public static final int PREFETCHED = 16;

    private final OperatorContext context;
    private final Operator<S> operator;
    private final Clocks clocks;
    private final Timers timers;
    private final SeriesCache<S> cache;
    private final boolean hoursRepeat;
    private final ReportedFields reported;
    private final boolean stateless;
    private Interceptor interceptor = new Interceptor() {};

    /** Only keeps the compiler from dropping the reads of {@link #prefetch}. */
    long prefetched;

    public Engine(OperatorContext context, Operator<S> operator) {
        this.context = context;
        this.operator = operator;
        clocks = context.clocks();
        timers = context.timers();
        cache = new SeriesCache<>(context.store(), context.budget(), operator::newSeries);
        InputSettings input = context.pipeline().settings().input();
        reported = new ReportedFields(context.pipeline().plan().values(), input.keyAndTimePaths());
        TimeSettings time = input.time();
        hoursRepeat = time != null && !time.zone().getRules().isFixedOffset();
        stateless = !operator.needsState() && !hoursRepeat;
    }

    public void intercept(Interceptor only) {
        interceptor = only;
        timers.suspendExpiryWhile(only::isRunning);
    }

    /** See {@link Operator#onReading}. */
    public @Nullable Rejection accept(Reading arrived, byte @Nullable [] parsedWith, long now) {
        if (stateless) {
            return operator.onReading(operator.newSeries(arrived.key()), arrived, parsedWith, now);
        }
        S series = findOrCreate(arrived.key());
        timers.seen(series, now);
        cache.thrashing().read();
        Reading reading = hoursRepeat ? series.resolveRepeatedHour(arrived, reported) : arrived;
        Rejection rejection = operator.onReading(series, reading, parsedWith, now);
        rejection = interceptor.afterReading(series, reading, parsedWith, rejection);
        cache.changed(series);
        return rejection;
    }

    /**
     * As {@link #accept}, if the reading's series is on the heap and the operator can {@linkplain Operator#tryAdd add it}. Otherwise it
     * changes nothing, and returns false.
     *
     * @param partition of the input
     */
    public boolean tryAccept(ReadingColumns readings, int at, int partition, long now) {
        S series = cache.likely(readings.hash(at));
        if (series == null || !readings.hasKey(at, series.key())) {
            series = cache.onHeap(readings.key(at));
        }
        if (series == null || interceptor.isRunning() || !operator.tryAdd(series, readings, at, partition, now)) {
            return false;
        }
        timers.seen(series, now);
        cache.thrashing().read();
        cache.changed(series);
        return true;
    }

    private S findOrCreate(SeriesKey key) {
        S series = cache.find(key);
        if (series == null) {
            series = operator.newSeries(key);
            operator.onCreate(series);
            cache.add(series);
        }
        return series;
    }

    /**
     * Call it before each {@link #accept} of a batch. It changes nothing, but every so often loads the state of the next readings
     * into the processor's cache: in short loops that do nothing else, the waits for memory overlap.
     *
     * @param next the place of the reading that is accepted next
     */
    public void prefetch(List<Reading> readings, int next) {
        if (next % PREFETCHED == 0) {
            prefetch(next, readings.size(), at -> readings.get(at).key().hashCode());
        }
    }

    /** The same for the readings from that place on, up to {@link #PREFETCHED} of them. */
    public void prefetch(ReadingColumns readings, int from) {
        prefetch(from, readings.size(), readings::hash);
    }

    private void prefetch(int from, int size, IntUnaryOperator hashes) {
        List<S> found = new ArrayList<>(PREFETCHED);
        for (int at = from; at < Math.min(from + PREFETCHED, size); at++) {
            S series = cache.likely(hashes.applyAsInt(at));
            if (series != null) {
                found.add(series);
            }
        }
        prefetched = operator.prefetch(found);
    }

    /**
     * Fires the timers that are due, up to about that much work.
     *
     * @param watermark all that reached Kafka before this wall time has been given to {@link #accept}
     */
    public Left tick(long now, long watermark, int work) {
        clocks.advance(now, watermark);
        if (!clocks.isBehind(now)) {
            cache.thrashing().reset();
        }
        context.budget().askAgain();
        cache.keepToBudget();
        timers.delayExpiry(cache.isFull());
        operator.onTick();
        int left = work - interceptor.onTick(now, work / 2);
        left = fireAll(timers::takeDue, left, now);
        if (left <= 0) {
            return Left.TIMERS;
        }
        return fireAll(timers::takeTurns, left, now) <= 0 ? Left.TURNS : Left.NOTHING;
    }

    /** Returns how much of the work is left. */
    private int fireAll(Supplier<List<Timer>> batches, int work, long now) {
        int left = work;
        for (List<Timer> due; left > 0 && !(due = batches.get()).isEmpty(); ) {
            for (Timer timer : due) {
                if (left > 0) {
                    left -= 1 + fire(timer, now);
                } else {
                    timers.putBack(timer, now);
                }
            }
        }
        return left;
    }

    private int fire(Timer timer, long now) {
        S series = cache.find(timer.series());
        if (series == null || !timers.claim(timer, series)) {
            cache.keepToBudget();
            return 0;
        }
        int work = operator.onTimer(series, timer, now);
        if (interceptor.isRunning() || !dropIfIdle(series)) {
            cache.changed(series);
        }
        return work;
    }

    private boolean dropIfIdle(S series) {
        boolean drop = !series.hasIdleTimer() && operator.release(series);
        if (drop) {
            cache.drop(series);
        }
        return drop;
    }

    /** Changes one series from outside the operator, and creates it if need be. */
    public <T> T update(SeriesKey key, Function<S, T> change) {
        S series = findOrCreate(key);
        T result = change.apply(series);
        cache.changed(series);
        return result;
    }

    /** For a series that {@link #update} may have created or revived: drops it, or else has {@code forget} start anew. */
    public void dropOrKeep(SeriesKey key, long now) {
        S series = findOrCreate(key);
        if (!series.hasIdleTimer() && !dropIfIdle(series)) {
            timers.seen(series, now);
            cache.changed(series);
        }
    }

    /** The input has ended: emits all that waits, series by series in order of their keys. */
    public void finish() {
        finish(operator.newestTime());
    }

    /** The same for one of several engines that shared the input. See {@link Operator#onEndOfInput}. */
    public void finish(long newestTime) {
        cache.forEach(series -> operator.onEndOfInput(series, newestTime));
    }

    /** The same for one series, once it has taken in the last of its input. It is then dropped. */
    public void finish(SeriesKey key, Consumer<S> lastInput) {
        S series = findOrCreate(key);
        lastInput.accept(series);
        operator.onEndOfInput(series, operator.newestTime());
        cache.drop(series);
    }

    public void flush() {
        cache.flush();
        interceptor.flush();
        context.flush();
    }

    /** Whether it is behind, and its readings are spread over so many series that each is stored for just a few. */
    public boolean isThrashing(long now) {
        return clocks.isBehind(now) && cache.thrashing().isHigh();
    }

    /** Every reading from before this wall time is in the rows emitted, unless its window was not due by then. */
    public long emittedBefore() {
        return Math.min(clocks.inputCompleteBefore(), context.dirtyWindows().staleFrom());
    }

    public OperatorContext context() {
        return context;
    }

    public Operator<S> operator() {
        return operator;
    }

    public SeriesCache<S> cache() {
        return cache;
    }
}
