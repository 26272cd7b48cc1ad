package weir.file;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.engine.EmitStrategy;
import weir.engine.Engine;
import weir.engine.OperatorContext;
import weir.engine.Sink;
import weir.engine.operators.Operators;
import weir.engine.operators.timewindow.Combiner;
import weir.engine.operators.window.WindowedSeries;
import weir.file.spill.SpillingStore;
import weir.message.Message;
import weir.message.Parsed;
import weir.message.Reading;
import weir.message.ReadingColumns;
import weir.message.Rejection;
import weir.plan.Pipeline;
import weir.row.Row;
import weir.value.Fields;
import weir.value.SeriesKey;

/** Runs a pipeline and the roll-ups above it in this process, without Kafka. Only the top one publishes. */
public final class LocalRunner implements AutoCloseable {
    public interface RunListener {
        /** Any of the engines has made a row, which is its {@code count}th, whether or not {@code output} keeps it. */
        default void onRow(Pipeline pipeline, long count) {}

        void onRejectedRow(Pipeline rollUp, Row row, Parsed parsed);

        /** A roll-up has {@link Parsed.Outcome#SUPERSEDED} a row. */
        void onSupersededRow();

        /** As {@link Sink#spanReplaced}. Engines that work in parallel call it at the same time. */
        void onSpanReplaced(SeriesKey series, long start);

        /** As {@link Sink#publish}. Engines that work in parallel call it at the same time. */
        void publish(Row row, @Nullable Fields shaped);
    }

    private static final int MOST_ENGINES = 4;

    /** An engine may hold a few segments of wide readings as objects at once, whatever its budget. */
    private static final long HEAP_FOR_ENGINE = 192 << 20;

    private final List<Pipeline> pipelines;

    /** The engines of each pipeline. If there are several, each has a share of the series. */
    private final List<Engine<?>[]> levels = new ArrayList<>();

    private final List<SpillingStore> stores = new ArrayList<>();
    /** One for each of the engines that read the files, or none. */
    private final List<Combiner> combiners = new ArrayList<>();

    private final RunListener listener;
    private volatile long now;

    /** Whether the reading that is being offered is. Pipelines without a window do not work in parallel. */
    private boolean superseded;

    /**
     * @param pipelines from the bottom up
     * @param width how many engines share the series of a pipeline; must be 1 if there are roll-ups
     * @param heap each engine's budget, in bytes
     */
    public LocalRunner(
            List<Pipeline> pipelines,
            EmitStrategy strategy,
            int width,
            long heap,
            Supplier<SpillingStore> newStore,
            RunListener listener) {
        this.pipelines = pipelines;
        this.listener = listener;
        for (int level = 0; level < pipelines.size(); level++) {
            Engine<?>[] engines = new Engine<?>[width];
            for (int at = 0; at < width; at++) {
                SpillingStore store = newStore.get();
                stores.add(store);
                OperatorContext context = OperatorContext.of(
                        pipelines.get(level), strategy, false, store, new LevelSink(level), () -> heap);
                engines[at] = takesColumns(context) ? withCombiner(context, heap / 4) : Operators.engine(context);
            }
            levels.add(engines);
        }
    }

    private static boolean takesColumns(OperatorContext context) {
        return context.strategy() == EmitStrategy.AT_END
                && context.pipeline().intake().columnReader() != null;
    }

    private Engine<?> withCombiner(OperatorContext context, long heap) {
        Engine<WindowedSeries> engine = new Engine<>(context, Operators.windowed(context));
        combiners.add(new Combiner(engine, heap));
        return engine;
    }

    /** Sized for a run that has the process to itself. */
    static LocalRunner usingWholeProcess(List<Pipeline> pipelines, EmitStrategy strategy, RunListener listener) {
        boolean parallel = pipelines.size() == 1
                && strategy == EmitStrategy.AT_END
                && pipelines.get(0).settings().hasWindowedRows();
        Runtime runtime = Runtime.getRuntime();
        long roomFor = Math.min(MOST_ENGINES, runtime.maxMemory() / HEAP_FOR_ENGINE);
        int width = parallel ? (int) Math.max(1, Math.min(runtime.availableProcessors(), roomFor)) : 1;
        int engines = width * pipelines.size();
        long heap = runtime.maxMemory() / 3 / engines;
        return new LocalRunner(pipelines, strategy, width, heap, () -> SpillingStore.oneOf(engines), listener);
    }

    /** One for each engine that reads the files. */
    public List<FileFeed.Taker> takers() {
        return IntStream.range(0, levels.get(0).length).mapToObj(this::taker).toList();
    }

    private FileFeed.Taker taker(int share) {
        Engine<?>[] engines = levels.get(0);
        FileFeed.Taker objects = (messages, time) -> {
            now = time;
            offer(engines, share, messages, time);
        };
        return combiners.isEmpty()
                ? objects
                : new FileFeed.ColumnTaker() {
                    @Override
                    public void accept(List<Parsed> messages, long time) {
                        objects.accept(messages, time);
                    }

                    @Override
                    public void accept(ReadingColumns readings, long time) {
                        combiners.get(share).add(readings, hash -> shareOf(hash, engines.length) == share, time);
                    }
                };
    }

    /** Gives one engine the readings of its series, and moves what it refuses to their messages' rejections. */
    private void offer(Engine<?>[] engines, int share, List<Parsed> messages, long time) {
        List<Reading> own = new ArrayList<>(messages.size());
        List<Parsed> origins = new ArrayList<>(messages.size());
        for (int at = 0; at < messages.size(); at++) {
            List<Reading> readings = messages.get(at).readings();
            for (int index = 0; index < readings.size(); index++) {
                if (shareOf(readings.get(index).key().hashCode(), engines.length) == share) {
                    own.add(readings.get(index));
                    origins.add(messages.get(at));
                }
            }
        }
        Map<Parsed, Set<Reading>> refused = new IdentityHashMap<>(0);
        for (int at = 0; at < own.size(); at++) {
            engines[share].prefetch(own, at);
            Rejection rejection = engines[share].accept(own.get(at), null, time);
            if (superseded) {
                superseded = false;
                origins.get(at).countSuperseded();
            }
            if (rejection != null) {
                origins.get(at).reject(rejection);
                refused.computeIfAbsent(origins.get(at), first -> Collections.newSetFromMap(new IdentityHashMap<>()))
                        .add(own.get(at));
            }
        }
        refused.forEach((message, readings) -> message.takeReadings().stream()
                .filter(Predicate.not(readings::contains))
                .forEach(message::add));
    }

    /** Uses the high bits of the key's hash, because an engine's cache indexes by the low ones. */
    private static int shareOf(int hashOfKey, int shares) {
        return (int) (Integer.toUnsignedLong(hashOfKey) * shares >>> Integer.SIZE);
    }

    /** Finishes from the bottom up, since a pipeline's last rows are input to the roll-up above it. */
    public void finish() {
        // A roll-up breaks ties by the order of its input, so it must get the rows of all series in order of their
        // keys.
        ObjLongConsumer<Combiner> last = pipelines.size() == 1 ? Combiner::finish : Combiner::flush;
        combiners.parallelStream().forEach(combiner -> last.accept(combiner, now));
        combiners.clear();
        for (Engine<?>[] engines : levels) {
            long newest = Arrays.stream(engines)
                    .mapToLong(engine -> engine.operator().newestTime())
                    .max()
                    .orElseThrow();
            Arrays.stream(engines).parallel().forEach(engine -> engine.finish(newest));
            stores.subList(0, engines.length).forEach(SpillingStore::close);
            stores.subList(0, engines.length).clear();
        }
        levels.clear();
    }

    @Override
    public void close() {
        stores.forEach(SpillingStore::close);
    }

    private final class LevelSink implements Sink {
        private final int above;
        private long rows;

        LevelSink(int level) {
            above = level + 1;
        }

        @Override
        public void row(Row row, boolean withdrawn) {
            listener.onRow(pipelines.get(above - 1), ++rows);
            if (above < pipelines.size()) {
                Pipeline rollUp = pipelines.get(above);
                Parsed parsed = rollUp.intake().readRow(Message.ofLine(0, rows - 1, null), row, withdrawn);
                offer(levels.get(above), 0, List.of(parsed), now);
                if (!parsed.rejections().isEmpty()) {
                    listener.onRejectedRow(rollUp, row, parsed);
                } else if (parsed.outcome() == Parsed.Outcome.SUPERSEDED) {
                    listener.onSupersededRow();
                }
            }
        }

        @Override
        public void superseded() {
            superseded = true;
        }

        @Override
        public void spanReplaced(SeriesKey series, long start) {
            listener.onSpanReplaced(series, start);
        }

        @Override
        public void publish(Row row, @Nullable Fields shaped) {
            if (above == pipelines.size()) {
                listener.publish(row, shaped);
            }
        }
    }
}
