package weir.kafka.metrics;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import weir.message.Message;
import weir.message.Parsed;
import weir.message.Rejection;
import weir.row.Row;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Num;

/** What one pipeline has done in this process. Work that a failed transaction repeats is counted again. */
public final class PipelineMetrics {
    private static final Logger LOG = LoggerFactory.getLogger(PipelineMetrics.class);
    private static final long LOG_EVERY_MILLIS = 60_000;

    private record Progress(long watermark, int activeSeries) {}

    private final String pipeline;
    private final long started = System.currentTimeMillis() * Times.MILLISECOND;
    private final LongAdder[] messages = adders(Parsed.Outcome.values().length);
    private final LongAdder[] rejections = adders(Rejection.Reason.values().length);
    private final AtomicLongArray loggedAt = new AtomicLongArray(rejections.length);
    private final Workload workload = new Workload();
    private final LongAdder firstRows = new LongAdder();
    private final LongAdder revisions = new LongAdder();
    private final LongAdder withdrawals = new LongAdder();
    private final Map<Integer, Progress> partitions = new ConcurrentHashMap<>();

    private final Map<Integer, Long> runs = new ConcurrentHashMap<>();

    private volatile long lostAtMillis;

    public PipelineMetrics(String pipeline) {
        this.pipeline = pipeline;
    }

    private static LongAdder[] adders(int count) {
        return Stream.generate(LongAdder::new).limit(count).toArray(LongAdder[]::new);
    }

    /** @param outcomes how many messages had each */
    public void read(int[] outcomes) {
        for (int at = 0; at < outcomes.length; at++) {
            messages[at].add(outcomes[at]);
        }
    }

    public void rejected(Rejection rejection, Message message) {
        int reason = rejection.reason().ordinal();
        rejections[reason].increment();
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
        (withdrawn ? withdrawals : row.revision() > 0 ? revisions : firstRows).increment();
    }

    public void progress(int partition, long watermark, int activeSeries) {
        partitions.put(partition, new Progress(watermark, activeSeries));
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
        Fields.Builder read = new Fields.Builder();
        for (Parsed.Outcome outcome : Parsed.Outcome.values()) {
            read.put(outcome.label(), Num.of(messages[outcome.ordinal()].sum()));
        }
        Fields.Builder rejected = new Fields.Builder();
        for (Rejection.Reason reason : Rejection.Reason.values()) {
            rejected.put(reason.label(), Num.of(rejections[reason.ordinal()].sum()));
        }
        Fields rows = Fields.EMPTY
                .with("first", Num.of(firstRows.sum()))
                .with("revision", Num.of(revisions.sum()))
                .with("withdrawal", Num.of(withdrawals.sum()));
        Fields counts = Fields.EMPTY
                .with("messages", read.build())
                .with("rejections", rejected.build())
                .with("rows", rows);
        return Fields.EMPTY.with("counts", counts).with("lag_seconds", Num.of(lagSeconds()));
    }

    public void closed(int partition) {
        runs.remove(partition);
        partitions.remove(partition);
        workload.closed(partition);
    }

    public Workload workload() {
        return workload;
    }

    /** Of the partitions that run here; before any time if there are none. */
    public long watermark() {
        return partitions.values().stream().mapToLong(Progress::watermark).min().orElse(-Times.NEVER);
    }

    public void bindTo(MeterRegistry registry) {
        Tags tags = Tags.of("pipeline", pipeline);
        for (Parsed.Outcome outcome : Parsed.Outcome.values()) {
            count(
                    registry,
                    "weir.messages",
                    "Messages read, by what became of them",
                    tags.and("outcome", outcome.label()),
                    messages[outcome.ordinal()]);
        }
        for (Rejection.Reason reason : Rejection.Reason.values()) {
            count(
                    registry,
                    "weir.rejections",
                    "Dead letters written",
                    tags.and("reason", reason.label()),
                    rejections[reason.ordinal()]);
        }
        String rows = "Rows sent: first ones, revisions and withdrawals";
        count(registry, "weir.rows", rows, tags.and("kind", "first"), firstRows);
        count(registry, "weir.rows", rows, tags.and("kind", "revision"), revisions);
        count(registry, "weir.rows", rows, tags.and("kind", "withdrawal"), withdrawals);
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
        Gauge.builder(
                        "weir.active.series",
                        () -> partitions.values().stream()
                                .mapToLong(Progress::activeSeries)
                                .sum())
                .description("Series whose state is on the heap")
                .tags(tags)
                .register(registry);
    }

    private static void count(MeterRegistry registry, String name, String help, Tags tags, LongAdder adder) {
        FunctionCounter.builder(name, adder, LongAdder::sum)
                .description(help)
                .tags(tags)
                .register(registry);
    }

    /** Before the first catching up it counts from the start of the process, which the backlog is older than. */
    private double lagSeconds() {
        long now = System.currentTimeMillis() * Times.MILLISECOND;
        long watermark = partitions.values().stream()
                .mapToLong(Progress::watermark)
                .min()
                .orElse(now);
        return (double) (now - (watermark < 0 ? started : watermark)) / Times.SECOND;
    }
}
