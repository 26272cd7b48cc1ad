package weir.testing;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import weir.backfill.BackfillParticipant;
import weir.config.ServiceSettings;
import weir.engine.EmitStrategy;
import weir.engine.Engine;
import weir.engine.OperatorContext;
import weir.engine.Sink;
import weir.engine.operators.Operators;
import weir.message.Message;
import weir.message.Parsed;
import weir.message.Reading;
import weir.message.Rejection;
import weir.plan.Pipeline;
import weir.plan.PipelineSettings;
import weir.row.Row;
import weir.time.CalendarDuration;
import weir.time.Times;
import weir.value.Fields;

/**
 * Drives a config's last pipeline, and those that it rolls up, as a driver would: with a store on the heap and a wall
 * clock that moves only when told to.
 */
public final class Harness {
    /** Where the wall clock starts: 2026-07-01T00:00:00Z. */
    public static final long START = 1_782_864_000 * Times.SECOND;

    private static final int WORK = 1000;

    /**
     * @param shaped null if it withdraws the row
     * @param at the wall time of sending
     */
    public record Sent(Row row, Fields shaped, long at) {}

    private final EmitStrategy strategy;
    private final long heapBytes;
    private final Map<String, MemoryStore> stores = new LinkedHashMap<>();
    private final List<Stage> stages = new ArrayList<>();
    private final List<Sent> sent = new ArrayList<>();
    private final List<Rejection> rejections = new ArrayList<>();
    private long now = START;
    private long offset;
    private int taken;
    private boolean partitioned;

    private long rowsOfAllStages;

    /** @param yaml as for {@link Configs#parse} */
    public Harness(String yaml, EmitStrategy strategy) {
        this(Configs.parse(yaml), strategy, Long.MAX_VALUE / 8);
    }

    public Harness(ServiceSettings settings, EmitStrategy strategy, long heapBytes) {
        this.strategy = strategy;
        this.heapBytes = heapBytes;
        PipelineSettings last = settings.pipelines().get(settings.pipelines().size() - 1);
        start(pipelines(settings, last));
    }

    private static List<Pipeline> pipelines(ServiceSettings settings, PipelineSettings top) {
        return settings.chainTo(top).stream()
                .map(each -> new Pipeline(each, settings.pipelines()))
                .toList();
    }

    private void start(List<Pipeline> chain) {
        stages.clear();
        chain.forEach(pipeline -> stages.add(new Stage(pipeline, stages.size())));
    }

    /** Each line is one message, at the next offset. */
    public Harness send(String lines) {
        lines.lines().forEach(line -> send(Messages.of(offset++, line)));
        return this;
    }

    /** Returns what became of it, with the engine's rejections. */
    public Parsed send(Message message) {
        Stage first = stages.get(0);
        return first.accept(first.pipeline.intake().read(message, now));
    }

    /** Lets that much wall time go by with the pipeline caught up, a second at a time. */
    public Harness pass(String duration) {
        return pass(CalendarDuration.parse(duration).longest());
    }

    public Harness pass(long micros) {
        for (long end = now + micros; now < end; tick(now)) {
            now = Math.min(end, now + Times.SECOND);
        }
        return this;
    }

    /** Moves the wall clock with no tick, as in an outage. */
    public Harness skip(String duration) {
        now += CalendarDuration.parse(duration).longest();
        return this;
    }

    /** Says that all which reached Kafka before the horizon has been read, and does all the work that is then due. */
    public Harness tick(long watermark) {
        for (Stage stage : strategy == EmitStrategy.LIVE ? stages : List.<Stage>of()) {
            stage.engine.context().clocks().inputCompleteBefore(watermark);
            boolean more = true;
            while (more) {
                more = stage.engine.tick(now, watermark, WORK) != Engine.Left.NOTHING;
            }
        }
        return this;
    }

    public Harness flush() {
        stages.forEach(stage -> stage.engine.flush());
        return this;
    }

    /** Flushes, and goes on with new engines that have nothing but the stores. */
    public Harness restart() {
        flush();
        start(stages.stream().map(stage -> stage.pipeline).toList());
        return this;
    }

    /** The same with a changed config. */
    public Harness restart(String yaml) {
        flush();
        ServiceSettings settings = Configs.parse(yaml);
        start(pipelines(settings, settings.pipelines().get(settings.pipelines().size() - 1)));
        return this;
    }

    /** Sends all that is unsent: by ending the input or, if live, by long silences in which nothing is forgotten. */
    public Harness finish() {
        if (strategy == EmitStrategy.LIVE) {
            for (long before = -1, rounds = 0; before < rowsOfAllStages || rounds < stages.size(); rounds++) {
                before = rowsOfAllStages;
                skip("100d").tick(now).pass("5s");
            }
        } else {
            stages.forEach(stage -> stage.engine.finish());
        }
        return this;
    }

    public long now() {
        return now;
    }

    /** Of the pipeline that reads the messages. */
    public MemoryStore store() {
        return stores.values().iterator().next();
    }

    public BackfillParticipant backfill() {
        return stages.get(0).backfill;
    }

    /** Restarts as a task whose input has several partitions. */
    public Harness partitioned() {
        partitioned = true;
        return restart();
    }

    public Engine<?> engine() {
        return stages.get(0).engine;
    }

    public List<Sent> sent() {
        return sent;
    }

    /** What was sent since the last call. */
    public List<Sent> takeSent() {
        List<Sent> news = List.copyOf(sent.subList(taken, sent.size()));
        taken = sent.size();
        return news;
    }

    /** Each window's last row, by start and then by key; rows without a window as they were sent. */
    public List<Fields> lastRows() {
        if (sent.stream().noneMatch(one -> one.row().hasWindow())) {
            return sent.stream().map(Sent::shaped).toList();
        }
        Map<Row, Fields> last =
                new TreeMap<>(Comparator.<Row>comparingLong(row -> row.time().start())
                        .thenComparing(Row::series)
                        .thenComparingLong(row -> row.episode() ? 0 : row.time().end()));
        sent.forEach(one -> last.compute(one.row(), (same, earlier) -> one.shaped()));
        return List.copyOf(last.values());
    }

    public List<Rejection> rejections() {
        return rejections;
    }

    /** The label of each rejection so far. */
    public List<String> reasons() {
        return rejections.stream().map(rejection -> rejection.reason().label()).toList();
    }

    private final class Stage implements Sink {
        final Pipeline pipeline;
        final Engine<?> engine;
        final BackfillParticipant backfill;
        final int level;

        Stage(Pipeline pipeline, int level) {
            this.pipeline = pipeline;
            this.level = level;
            MemoryStore store = stores.computeIfAbsent(pipeline.settings().name(), name -> new MemoryStore());
            engine =
                    Operators.engine(OperatorContext.of(pipeline, strategy, partitioned, store, this, () -> heapBytes));
            backfill = BackfillParticipant.attachTo(engine);
        }

        Parsed accept(Parsed parsed) {
            for (Reading reading : parsed.takeReadings()) {
                Rejection rejection = engine.accept(reading, null, now);
                if (rejection == null) {
                    parsed.add(reading);
                } else {
                    parsed.reject(rejection);
                }
            }
            rejections.addAll(parsed.rejections());
            return parsed;
        }

        @Override
        public void row(Row row, boolean withdrawn) {
            rowsOfAllStages++;
            if (level + 1 < stages.size()) {
                Stage above = stages.get(level + 1);
                above.accept(above.pipeline.intake().readRow(Message.ofLine(0, offset++, null), row, withdrawn));
            }
        }

        @Override
        public void publish(Row row, Fields shaped) {
            if (level + 1 == stages.size()) {
                sent.add(new Sent(row, shaped, now));
            }
        }
    }
}
