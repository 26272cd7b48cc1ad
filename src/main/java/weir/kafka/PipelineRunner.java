package weir.kafka;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import weir.config.ServiceSettings;
import weir.pipeline.Intake;
import weir.pipeline.Pipeline;
import weir.pipeline.PipelineSettings;
import weir.sensor.LiveCatalog;
import weir.value.Mistake;
import weir.value.Times;

/** Keeps one pipeline running: waits for its topics, starts it, watches its input, and starts it again if it fails. */
final class PipelineRunner implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(PipelineRunner.class);
    private static final long SAMPLE_MILLIS = 400;
    private static final long DESCRIBE_MILLIS = 5000;
    private static final long PURGE_MILLIS = 30_000;
    private static final long LONGEST_PAUSE_MILLIS = 15_000;

    /** What the pipelines of one service share. */
    record Shared(
            ServiceSettings service, ClientSettings clients, Cluster cluster, HeapShares heap, Lifetime lifetime) {}

    private final Shared shared;
    private final PipelineSettings settings;
    private final PipelineMetrics metrics;
    private volatile @Nullable StreamsApplication application;
    private volatile @Nullable String problem = "starting";

    PipelineRunner(Shared shared, PipelineSettings settings) {
        this.shared = shared;
        this.settings = settings;
        metrics = new PipelineMetrics(settings.name());
    }

    @Override
    public void run() {
        long pause = 0;
        while (shared.lifetime.pause(pause)) {
            long began = System.currentTimeMillis();
            try {
                runOnce();
                pause = 0;
            } catch (Mistake | ConfigException e) {
                shared.lifetime.fail(new Mistake(settings.name() + ": " + e.getMessage()));
            } catch (RuntimeException e) {
                report(e);
                boolean failsAgain = !(e instanceof Waiting) && System.currentTimeMillis() - began < 60_000;
                pause = failsAgain ? Math.min(2 * pause + 500, LONGEST_PAUSE_MILLIS) : 500;
            }
        }
    }

    private void runOnce() {
        try (CatalogWatch catalog = CatalogWatch.start(settings, shared.clients)) {
            runOnce(catalog.catalog());
        }
    }

    private void runOnce(@Nullable LiveCatalog catalog) {
        Wiring wiring = new Wirer(shared.service, shared.cluster).wire(settings);
        Pipeline pipeline = new Pipeline(settings, shared.service.pipelines(), wiring.rowBytes(), catalog);
        EndOffsets ends = new EndOffsets();
        PipelineTopology.Parts parts = new PipelineTopology.Parts(
                pipeline,
                wiring,
                metrics,
                shared.heap,
                partition -> new ConsumerProgress(shared.cluster, shared.clients, wiring, ends, partition));
        try (StreamsApplication started = new StreamsApplication(parts, shared.clients.streams(wiring))) {
            application = started;
            watch(started, ends, pipeline.intake());
        } finally {
            application = null;
        }
    }

    /** Returns when the service stops, or when the input topics have changed and must be wired anew. */
    private void watch(StreamsApplication running, EndOffsets ends, Intake intake) {
        Wiring wiring = running.wiring();
        List<TopicPartition> inputs = List.of();
        long describeAt = 0;
        long purgeAt = System.currentTimeMillis() + PURGE_MILLIS;
        Set<String> warned = new HashSet<>();
        // Every task tells every other of each sample, so many partitions sample less often.
        for (long pause = 0; shared.lifetime.pause(pause); pause = Math.max(SAMPLE_MILLIS, 10L * wiring.tasks())) {
            Throwable failure = running.failure();
            if (failure != null) {
                throw new KafkaException(failure);
            }
            long now = System.currentTimeMillis();
            try {
                if (now >= describeAt) {
                    Collection<TopicDescription> topics =
                            shared.cluster.describe(wiring.inputs()).values();
                    if (hasChanged(wiring, topics)) {
                        return;
                    }
                    inputs = Cluster.partitionsOf(topics);
                    describeAt = now + DESCRIBE_MILLIS;
                }
                ends.publish(new EndOffsets.Sample(
                        now * Times.MILLISECOND, EndOffsets.highWatermarks(shared.cluster, inputs)));
                if (now >= purgeAt) {
                    purgeAt = now + PURGE_MILLIS;
                    intake.unseenFields().warnings().stream()
                            .filter(warned::add)
                            .forEach(warning -> LOG.warn("{}: {}", settings.name(), warning));
                    shared.cluster.purge(wiring.names().routed(), wiring.names().application());
                }
                setProblem(running.isRunning() ? null : "joining its group or restoring its state", Level.INFO);
            } catch (KafkaException e) {
                describeAt = 0;
                report(e);
            }
        }
    }

    private static boolean hasChanged(Wiring wiring, Collection<TopicDescription> inputs) {
        return inputs.size() < wiring.inputs().size()
                || Wirer.widest(inputs) > wiring.tasks()
                || inputs.stream()
                        .anyMatch(topic ->
                                !topic.topicId().equals(wiring.topicIds().get(topic.name())));
    }

    void report(RuntimeException failure) {
        if (!shared.lifetime.isOver()
                && setProblem(
                        Failures.describe(failure, shared.service),
                        failure instanceof Waiting ? Level.INFO : Level.WARN)
                && Failures.isBug(failure)) {
            LOG.error("{}: this is a fault in weir", settings.name(), failure);
        }
    }

    /** Returns whether that is news. */
    private boolean setProblem(@Nullable String now, Level level) {
        boolean news = !Objects.equals(problem, now);
        problem = now;
        if (news) {
            LOG.atLevel(level).log("{}: {}", settings.name(), health().detail());
        }
        return news;
    }

    Health health() {
        String known = problem;
        return new Health(settings.name(), known == null, known == null ? "running" : known);
    }

    PipelineSettings settings() {
        return settings;
    }

    PipelineMetrics metrics() {
        return metrics;
    }

    @Nullable
    StreamsApplication application() {
        return application;
    }
}
