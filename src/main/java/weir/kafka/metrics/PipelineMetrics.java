package weir.kafka.metrics;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import weir.kafka.repartition.IdlePromise;
import weir.message.Message;
import weir.message.Parsed;
import weir.message.Rejection;
import weir.row.Row;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;
import weir.value.Wording;

/** What one pipeline has done in this process. Work that a failed transaction repeats is counted again. */
public final class PipelineMetrics {
    private static final Logger LOG = LoggerFactory.getLogger(PipelineMetrics.class);
    private static final long LOG_EVERY_MILLIS = 60_000;

    // The places of the kinds of row among their counters.
    private static final int FIRST = 0;
    private static final int REVISION = 1;
    private static final int WITHDRAWAL = 2;

    private record TaskProgress(long watermark, @Nullable IdlePromise promise, int activeSeries) {
        TaskProgress afterSample(long ends, long time) {
            return promise == null || promise.ends() != ends
                    ? this
                    : new TaskProgress(Math.max(watermark, Math.min(time, promise.readUntil())), promise, activeSeries);
        }
    }

    /** The counters of one metric, one for each value of its label. */
    private static final class Counters {
        private final List<String> labels;
        private final LongAdder[] adders;

        Counters(Stream<String> values) {
            labels = values.toList();
            adders = Stream.generate(LongAdder::new).limit(labels.size()).toArray(LongAdder[]::new);
        }

        void add(int place, int amount) {
            adders[place].add(amount);
        }

        Fields toFields() {
            Fields.Builder sums = new Fields.Builder();
            for (int at = 0; at < adders.length; at++) {
                sums.put(labels.get(at), Num.of(adders[at].sum()));
            }
            return sums.build();
        }

        void bindTo(MeterRegistry registry, Tags tags, String name, String label, String help) {
            for (int at = 0; at < adders.length; at++) {
                FunctionCounter.builder(name, adders[at], LongAdder::sum)
                        .description(help)
                        .tags(tags.and(label, labels.get(at)))
                        .register(registry);
            }
        }
    }

    private final String pipeline;
    private final long started = System.currentTimeMillis() * Times.MILLISECOND;
    private final Counters messages =
            new Counters(Arrays.stream(Parsed.Outcome.values()).map(Parsed.Outcome::label));
    private final Counters rejections =
            new Counters(Arrays.stream(Rejection.Reason.values()).map(Rejection.Reason::label));
    private final Counters rows = new Counters(Stream.of("first", "revision", "withdrawal"));
    private final LongAdder replacedSpans = new LongAdder();
    private final LongAdder fallbackTimes = new LongAdder();
    private final LongAdder rescuedRows = new LongAdder();
    private final AtomicLongArray loggedAt = new AtomicLongArray(Rejection.Reason.values().length);
    private final Workload workload = new Workload();
    private final Map<Integer, TaskProgress> tasks = new ConcurrentHashMap<>();
    private final Map<Integer, Long> runs = new ConcurrentHashMap<>();
    private volatile long lostAtMillis;
    private volatile long rescueLoggedAt;

    public PipelineMetrics(String pipeline) {
        this.pipeline = pipeline;
    }

    /** @param outcomes how many messages had each */
    public void read(int[] outcomes) {
        for (int at = 0; at < outcomes.length; at++) {
            if (outcomes[at] > 0) {
                messages.add(at, outcomes[at]);
            }
        }
    }

    public void read(Parsed.Outcome outcome) {
        read(outcome, 1);
    }

    public void read(Parsed.Outcome outcome, int count) {
        messages.add(outcome.ordinal(), count);
    }

    public void spanReplaced() {
        replacedSpans.increment();
    }

    public void datedByFallback(int records) {
        fallbackTimes.add(records);
    }

    public void rejected(Rejection rejection, Message message) {
        int reason = rejection.reason().ordinal();
        rejections.add(reason, 1);
        long now = System.currentTimeMillis();
        long last = loggedAt.get(reason);
        if (rejection.reason() == Rejection.Reason.LOST) {
            lostAtMillis = now;
            LOG.warn(
                    "{}: input is lost in {} partition {}: {}",
                    pipeline,
                    message.topic(),
                    message.partition(),
                    rejection.detail());
        } else if (now - last >= LOG_EVERY_MILLIS && loggedAt.compareAndSet(reason, last, now)) {
            LOG.warn(
                    "{}: {} at {} partition {} offset {}: {} (logged once a minute; the dead letters have all)",
                    pipeline,
                    rejection.reason().label(),
                    message.topic(),
                    message.partition(),
                    message.offset(),
                    rejection.detail());
        }
    }

    public void published(Row row, boolean withdrawn) {
        int kind = row.revision() > 0 ? REVISION : FIRST;
        rows.add(withdrawn ? WITHDRAWAL : kind, 1);
    }

    /** The row has been sent with values that fit no column. */
    public void rescued(Row row, Value values) {
        rescuedRows.increment();
        long now = System.currentTimeMillis();
        if (now - rescueLoggedAt >= LOG_EVERY_MILLIS) {
            rescueLoggedAt = now;
            LOG.warn(
                    "{}: a row of {} has values that fit no column, and keeps them in {}: {} (logged once a minute)",
                    pipeline,
                    Wording.quote(row.key()),
                    Row.RESCUED,
                    Wording.quote(values));
        }
    }

    public void progress(int partition, long watermark, @Nullable IdlePromise promise, int activeSeries) {
        tasks.put(partition, new TaskProgress(watermark, promise, activeSeries));
    }

    /** The input had these ends at that time, which moves the watermarks of tasks that sleep. */
    public void inputSeen(long ends, long time) {
        tasks.replaceAll((partition, task) -> task.afterSample(ends, time));
    }

    /** A task has been restored and starts to work. Returns a number that no other start of it has. */
    public long started(int partition) {
        long run = ThreadLocalRandom.current().nextLong() | 1;
        runs.put(partition, run);
        return run;
    }

    /** Null unless the partition's task works here. */
    public @Nullable Long runOf(int partition) {
        return runs.get(partition);
    }

    /** The counters and the lag, for the API. */
    public Fields statistics() {
        Fields counts = Fields.EMPTY
                .with("messages", messages.toFields())
                .with("rejections", rejections.toFields())
                .with("rows", rows.toFields());
        return Fields.EMPTY.with("counts", counts).with("lag_seconds", Num.of(lagSeconds()));
    }

    public void closed(int partition) {
        runs.remove(partition);
        tasks.remove(partition);
        workload.closed(partition);
    }

    public Workload workload() {
        return workload;
    }

    /** Of the partitions that run here; before any time if there are none. */
    public long watermark() {
        return tasks.values().stream().mapToLong(TaskProgress::watermark).min().orElse(-Times.NEVER);
    }

    public void bindTo(MeterRegistry registry) {
        Tags tags = Tags.of("pipeline", pipeline);
        FunctionCounter.builder("weir.fallback.times", fallbackTimes, LongAdder::sum)
                .description("Records dated by input.fallback_time")
                .tags(tags)
                .register(registry);
        messages.bindTo(registry, tags, "weir.messages", "outcome", "Messages read, by what became of them");
        rejections.bindTo(registry, tags, "weir.rejections", "reason", "Dead letters written");
        rows.bindTo(registry, tags, "weir.rows", "kind", "Rows sent: first ones, revisions and withdrawals");
        FunctionCounter.builder("weir.rescued.rows", rescuedRows, LongAdder::sum)
                .description("Rows sent with values that fit no column")
                .tags(tags)
                .register(registry);
        FunctionCounter.builder("weir.replaced.spans", replacedSpans, LongAdder::sum)
                .description("Times that a span was sent again with another value")
                .tags(tags)
                .register(registry);
        // Most losses are found at a start, where a counter would have risen before its first scrape.
        Gauge.builder("weir.input.lost.timestamp", () -> lostAtMillis / 1000)
                .description("When this process last found that input is lost; 0 if it has not")
                .baseUnit("seconds")
                .tags(tags)
                .register(registry);
        Gauge.builder("weir.lag", this::lagSeconds)
                .description("The age of the oldest input that may not have been worked off yet")
                .baseUnit("seconds")
                .tags(tags)
                .register(registry);
        Workload.gauge(
                registry, pipeline, "weir.active.series", "Series whose state is on the heap", this::activeSeries);
    }

    private long activeSeries() {
        return tasks.values().stream().mapToLong(TaskProgress::activeSeries).sum();
    }

    /** Until the first watermark it counts from the start of the process, since a backlog is at least that old. */
    private double lagSeconds() {
        long now = System.currentTimeMillis() * Times.MILLISECOND;
        long watermark = tasks.isEmpty() ? now : watermark();
        return (double) (now - (watermark < 0 ? started : watermark)) / Times.SECOND;
    }
}
