package weir.testing;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import weir.config.ServiceSettings;
import weir.message.Message;
import weir.message.Parsed;
import weir.message.Reading;
import weir.message.Rejection;
import weir.pipeline.EmitStrategy;
import weir.pipeline.Engine;
import weir.pipeline.Pipeline;
import weir.pipeline.PipelineSettings;
import weir.pipeline.Sink;
import weir.row.Row;
import weir.value.Fields;
import weir.value.Length;
import weir.value.Times;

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

    private final EmitStrategy pace;
    private final long heapBytes;
    private final Map<String, MemoryStore> stores = new LinkedHashMap<>();
    private final List<Stage> stages = new ArrayList<>();
    private final List<Sent> sent = new ArrayList<>();
    private final List<Rejection> rejections = new ArrayList<>();
    private long now = START;
    private long offset;
    private int taken;

    private long rowsOfAllStages;

    /** @param yaml as for {@link Configs#parse} */
    public Harness(String yaml, EmitStrategy pace) {
        this(Configs.parse(yaml), pace, Long.MAX_VALUE / 8);
    }

    public Harness(ServiceSettings settings, EmitStrategy pace, long heapBytes) {
        this.pace = pace;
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
        return pass(Length.parse(duration).longest());
    }

    public Harness pass(long micros) {
        for (long end = now + micros; now < end; tick(now)) {
            now = Math.min(end, now + Times.SECOND);
        }
        return this;
    }

    /** Moves the wall clock with no tick, as in an outage. */
    public Harness skip(String duration) {
        now += Length.parse(duration).longest();
        return this;
    }

    /** Says that all which reached Kafka before the horizon has been read, and does all the work that is then due. */
    public Harness tick(long horizon) {
        for (Stage stage : pace == EmitStrategy.LIVE ? stages : List.<Stage>of()) {
            stage.engine.inputCompleteBefore(horizon);
            boolean more = true;
            while (more) {
                more = stage.engine.tick(now, horizon, WORK) != Engine.Left.NOTHING;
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
        if (pace == EmitStrategy.LIVE) {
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

    public Engine engine() {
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
                        .thenComparing(Row::time));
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
        final Engine engine;
        final int level;

        Stage(Pipeline pipeline, int level) {
            this.pipeline = pipeline;
            this.level = level;
            MemoryStore store = stores.computeIfAbsent(pipeline.settings().name(), name -> new MemoryStore());
            engine = new Engine(pipeline, store, this, pace, () -> heapBytes);
        }

        Parsed accept(Parsed parsed) {
            for (Reading reading : parsed.takeReadings()) {
                Rejection rejection = engine.accept(reading, now);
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
