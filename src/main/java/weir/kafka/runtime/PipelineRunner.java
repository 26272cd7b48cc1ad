package weir.kafka.runtime;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import weir.config.ServiceSettings;
import weir.format.decode.Decoders;
import weir.kafka.Failed;
import weir.kafka.Failures;
import weir.kafka.Lifetime;
import weir.kafka.TopicLayout;
import weir.kafka.Waiting;
import weir.kafka.admin.Cluster;
import weir.kafka.admin.EndSampler;
import weir.kafka.admin.TopicProvisioner;
import weir.kafka.input.Activity;
import weir.kafka.input.ConsumerProgress;
import weir.kafka.input.TableWatch;
import weir.kafka.metrics.PipelineMetrics;
import weir.kafka.task.HeapShares;
import weir.kafka.task.PipelineTopology;
import weir.message.Message;
import weir.message.MessageDecoder;
import weir.plan.Intake;
import weir.plan.Pipeline;
import weir.plan.PipelineSettings;
import weir.plan.ReferenceTables;
import weir.registry.RegistryClient;
import weir.registry.RegistrySettings;
import weir.registry.RegistryUnavailable;
import weir.registry.SchemaCache;
import weir.row.JsonEncoder;
import weir.row.RowEncoder;
import weir.schema.AvroEncoder;
import weir.schema.RowSchema;
import weir.value.UserError;

/** Keeps one pipeline running: waits for its topics, starts it, watches its input, and starts it again if it fails. */
final class PipelineRunner implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(PipelineRunner.class);
    private static final long PURGE_MILLIS = 30_000;
    private static final long LONGEST_PAUSE_MILLIS = 15_000;

    /**
     * What the pipelines of one service share.
     *
     * @param serving whether any of them has started
     */
    record Shared(
            ServiceSettings service,
            Cluster cluster,
            EndSampler sampler,
            HeapShares heap,
            Lifetime lifetime,
            AtomicBoolean serving) {}

    private final Shared shared;
    private final PipelineSettings settings;
    private final PipelineMetrics metrics;
    private final CommitWatch commits = new CommitWatch();
    private volatile @Nullable StreamsApplication application;
    private volatile @Nullable String problem = "starting";

    /** Outlives each run, so that a restart goes on with the last good tables. */
    private @Nullable TableWatch tables;

    /** So does this, with the schemas that it has fetched. */
    private final MessageDecoder decoder;

    /** And this, so that a restart does not need the registry. */
    private @Nullable RowEncoder encoder;

    PipelineRunner(Shared shared, PipelineSettings settings) {
        decoder = Decoders.of(settings.input(), SchemaCache.of(shared.service.registry(), this::writtenSoFar));
        this.shared = shared;
        this.settings = settings;
        metrics = new PipelineMetrics(settings.name());
    }

    @Override
    public void run() {
        try {
            keepRunning();
        } finally {
            if (tables != null) {
                tables.close();
            }
        }
    }

    private void keepRunning() {
        long pause = 0;
        Waiting waiting = null;
        for (boolean first = true; shared.lifetime.pause(pause); first = false) {
            long began = System.currentTimeMillis();
            try {
                if (waiting != null) {
                    waiting.retry();
                    waiting = null;
                }
                runOnce();
                pause = 0;
            } catch (Failed e) {
                shared.lifetime.fail(new Failed(settings.name() + ": " + e.getMessage()));
            } catch (RuntimeException e) {
                // A user error stops a service that is starting. Later it must not take the other pipelines down.
                if ((e instanceof UserError || e instanceof ConfigException) && (first || !shared.serving.get())) {
                    shared.lifetime.fail(new UserError(settings.name() + ": " + e.getMessage()));
                }
                report(e);
                waiting = Failures.rootOf(e) instanceof Waiting cause ? cause : null;
                boolean failsAgain = waiting == null && System.currentTimeMillis() - began < 60_000;
                pause = failsAgain ? Math.min(2 * pause + 500, LONGEST_PAUSE_MILLIS) : 500;
            }
        }
    }

    private void runOnce() {
        if (tables == null) {
            tables = TableWatch.start(settings, shared.cluster.clients(), shared.lifetime);
        }
        ReferenceTables loaded = tables.tables();
        if (encoder == null) {
            encoder = newEncoder();
        }
        TopicLayout layout = new TopicProvisioner(shared.service, shared.cluster).provision(settings);
        Pipeline pipeline = new Pipeline(settings, shared.service.pipelines(), layout.rowBytes(), loaded, decoder);
        Activity activity = new Activity();
        InputWatch input = new InputWatch(shared.sampler, shared.service, settings, layout, activity, metrics);
        PipelineTopology.Parts parts = new PipelineTopology.Parts(
                pipeline,
                encoder,
                layout,
                metrics,
                shared.heap,
                activity,
                partition -> new ConsumerProgress(shared.cluster, layout, input.ends(), partition));
        StreamsApplication started = new StreamsApplication(
                parts, shared.cluster.clients().streams(layout), shared.cluster, shared.lifetime);
        try {
            application = started;
            shared.serving.set(true);
            watch(started, input, pipeline.intake());
        } catch (RuntimeException e) {
            // Closing can take a while, and the pipeline is not ready meanwhile.
            report(e);
            throw e;
        } finally {
            application = null;
            started.close();
        }
    }

    private Predicate<Message> writtenSoFar(String topic) {
        Map<TopicPartition, Long> ends = shared.cluster.highWatermarks(
                Cluster.partitionsOf(shared.cluster.describe(List.of(topic)).values()));
        return message -> message.offset() < ends.getOrDefault(new TopicPartition(topic, message.partition()), 0L);
    }

    private RowEncoder newEncoder() {
        RegistrySettings registry = shared.service.registry();
        if (!settings.output().sendsAvro()) {
            return new JsonEncoder();
        }
        try {
            return new AvroEncoder(
                    new RowSchema(shared.service, settings), new RegistryClient(Objects.requireNonNull(registry)));
        } catch (RegistryUnavailable e) {
            throw new Waiting(String.valueOf(e.getMessage()));
        }
    }

    /** Returns when the service stops, or when the input topics have changed and must be provisioned again. */
    private void watch(StreamsApplication running, InputWatch input, Intake intake) {
        TopicLayout layout = running.layout();
        long purgeAt = System.currentTimeMillis() + PURGE_MILLIS;
        Set<String> warned = new HashSet<>();
        while (!shared.lifetime.isOver()) {
            Throwable failure = running.failure();
            if (failure != null) {
                throw new KafkaException(failure);
            }
            long now = System.currentTimeMillis();
            try {
                if (!input.follow()) {
                    setProblem("starting again, because its input topics have changed", Level.INFO);
                    return;
                }
                if (now >= purgeAt) {
                    purgeAt = now + PURGE_MILLIS;
                    intake.warnings().stream()
                            .filter(warned::add)
                            .forEach(warning -> LOG.warn("{}: {}", settings.name(), warning));
                    shared.cluster.purge(layout.names().routed(), layout.names().application());
                }
                String trouble = commits.problemOf(running);
                setProblem(trouble, trouble != null && running.isRunning() ? Level.WARN : Level.INFO);
            } catch (KafkaException e) {
                report(e);
            }
        }
    }

    void report(RuntimeException failure) {
        if (shared.lifetime.isOver()) {
            return;
        }
        if (Failures.isFatal(failure)) {
            shared.lifetime.fail(new Failed(settings.name() + ": " + Failures.rootOf(failure)));
        }
        Level level = failure instanceof Waiting ? Level.INFO : Level.WARN;
        if (setProblem(Failures.describe(failure, shared.service), level) && Failures.isBug(failure)) {
            LOG.error("{}: this is a fault in weir", settings.name(), failure);
        }
    }

    /** Returns whether the problem has changed. */
    private boolean setProblem(@Nullable String now, Level level) {
        boolean changed = !Objects.equals(problem, now);
        problem = now;
        if (changed) {
            LOG.atLevel(level).log("{}: {}", settings.name(), health().detail());
        }
        return changed;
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
