package weir.file;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.engine.EmitStrategy;
import weir.engine.Engine;
import weir.engine.OperatorContext;
import weir.engine.Sink;
import weir.engine.operators.Operators;
import weir.file.spill.SpillingStore;
import weir.message.Message;
import weir.message.Parsed;
import weir.message.Reading;
import weir.message.Rejection;
import weir.plan.Pipeline;
import weir.row.Row;
import weir.row.TimeStyle;
import weir.value.Fields;

/** The engine that reads the files, and above it those that roll its rows up. Only the top one publishes. */
final class LocalRunner implements AutoCloseable {
    private static final int MOST_ENGINES = 4;

    /** Each may have a few segments of wide readings as objects at once, whatever its budget. */
    private static final long HEAP_FOR_ENGINE = 192 << 20;

    private static final int PREFETCHED = 256;

    private final List<Pipeline> pipelines;

    /** For each pipeline. Several share its series out among them, to work side by side. */
    private final List<Engine<?>[]> levels = new ArrayList<>();

    private final List<SpillingStore> stores = new ArrayList<>();
    private final RunSummary summary;
    private final BiConsumer<Row, @Nullable Fields> published;
    private volatile long now;

    /**
     * @param pipelines from the bottom up
     * @param published is called by several threads at once if it gets every row only at the end
     */
    LocalRunner(
            List<Pipeline> pipelines,
            EmitStrategy strategy,
            RunSummary summary,
            BiConsumer<Row, @Nullable Fields> published) {
        this.pipelines = pipelines;
        this.summary = summary;
        this.published = published;
        boolean shared = pipelines.size() == 1
                && strategy == EmitStrategy.AT_END
                && pipelines.get(0).settings().hasWindowedRows();
        long roomFor = Math.min(MOST_ENGINES, Runtime.getRuntime().maxMemory() / HEAP_FOR_ENGINE);
        int width = shared ? (int) Math.max(1, Math.min(Runtime.getRuntime().availableProcessors(), roomFor)) : 1;
        int all = width * pipelines.size();
        long heap = Runtime.getRuntime().maxMemory() / 3 / all;
        for (int level = 0; level < pipelines.size(); level++) {
            Engine<?>[] engines = new Engine<?>[width];
            for (int at = 0; at < width; at++) {
                SpillingStore store = SpillingStore.oneOf(all);
                stores.add(store);
                engines[at] = Operators.engine(OperatorContext.of(
                        pipelines.get(level), strategy, false, store, new LevelSink(level), () -> heap));
            }
            levels.add(engines);
        }
    }

    /** One for each engine that reads the files. */
    List<FileFeed.Taker> takers() {
        Engine<?>[] engines = levels.get(0);
        return IntStream.range(0, engines.length)
                .<FileFeed.Taker>mapToObj(share -> (messages, time) -> {
                    now = time;
                    offer(engines, share, messages, time);
                })
                .toList();
    }

    /** Gives one engine the readings of its series, and moves what it refuses to their messages' rejections. */
    private static void offer(Engine<?>[] engines, int share, List<Parsed> messages, long time) {
        List<Reading> own = new ArrayList<>(messages.size());
        List<Parsed> origins = new ArrayList<>(messages.size());
        for (int at = 0; at < messages.size(); at++) {
            List<Reading> readings = messages.get(at).readings();
            for (int index = 0; index < readings.size(); index++) {
                if (shareOf(readings.get(index), engines.length) == share) {
                    own.add(readings.get(index));
                    origins.add(messages.get(at));
                }
            }
        }
        Map<Parsed, Set<Reading>> refused = new IdentityHashMap<>(0);
        for (int at = 0; at < own.size(); at++) {
            if (at % PREFETCHED == 0) {
                engines[share].prefetch(own.subList(at, Math.min(at + PREFETCHED, own.size())));
            }
            Rejection rejection = engines[share].accept(own.get(at), time);
            if (rejection != null) {
                origins.get(at).reject(rejection);
                refused.computeIfAbsent(origins.get(at), first -> Collections.newSetFromMap(new IdentityHashMap<>()))
                        .add(own.get(at));
            }
        }
        refused.forEach((message, readings) -> message.readings().removeIf(readings::contains));
    }

    /** By the high bits of its hash, as an engine finds a series by the low ones. */
    private static int shareOf(Reading reading, int shares) {
        return (int) (Integer.toUnsignedLong(reading.key().hashCode()) * shares >>> Integer.SIZE);
    }

    /** From the bottom up, since what one sends at its end is input to the next. */
    void finish() {
        for (Engine<?>[] engines : levels) {
            Arrays.stream(engines).parallel().forEach(Engine::finish);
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
        private long sent;

        LevelSink(int level) {
            above = level + 1;
        }

        @Override
        public void row(Row row, boolean withdrawn) {
            if (above < pipelines.size()) {
                Pipeline rollUp = pipelines.get(above);
                Parsed parsed = rollUp.intake().readRow(Message.ofLine(0, sent++, null), row, withdrawn);
                offer(levels.get(above), 0, List.of(parsed), now);
                if (!parsed.rejections().isEmpty()) {
                    summary.countRolledUp(rollUp.settings().name(), row.identity(TimeStyle.ISO), parsed);
                }
            }
        }

        @Override
        public void publish(Row row, @Nullable Fields shaped) {
            if (above == pipelines.size()) {
                published.accept(row, shaped);
            }
        }
    }
}
