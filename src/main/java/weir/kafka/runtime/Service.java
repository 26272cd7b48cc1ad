package weir.kafka.runtime;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDB;
import weir.codec.UnreadableState;
import weir.config.ServiceSettings;
import weir.kafka.Lifetime;
import weir.kafka.TopicNames;
import weir.kafka.admin.Cluster;
import weir.kafka.admin.EndSampler;
import weir.kafka.admin.StateCompatibility;
import weir.kafka.metrics.Lateness;
import weir.kafka.metrics.Workload;
import weir.kafka.task.HeapShares;
import weir.query.Unavailable;
import weir.value.Fields;
import weir.value.UserError;
import weir.value.Value;

/** All of a config's pipelines on Kafka Streams, each with a thread that keeps it running. */
public final class Service implements AutoCloseable {
    private final PipelineRunner.Shared shared;
    private final List<PipelineRunner> runners;
    private final List<Thread> threads = new CopyOnWriteArrayList<>();

    /** @throws UserError if Kafka's clients refuse their settings */
    public Service(ServiceSettings settings) {
        // Unpacking RocksDB's library takes a while, and a core is free while the cluster is asked about its topics.
        CompletableFuture.runAsync(RocksDB::loadLibrary);
        Cluster cluster = Cluster.connect(settings);
        Lifetime lifetime = new Lifetime();
        shared = new PipelineRunner.Shared(
                settings, cluster, new EndSampler(cluster, lifetime), new HeapShares(), lifetime, new AtomicBoolean());
        runners = settings.pipelines().stream()
                .map(pipeline -> new PipelineRunner(shared, pipeline))
                .toList();
    }

    /** Before {@link #start}: the {@code host:port} at which other instances reach this one's API. */
    public void advertise(String address) {
        shared.cluster().clients().advertise(address);
    }

    public @Nullable String address() {
        return shared.cluster().clients().address();
    }

    public ServiceSettings settings() {
        return shared.service();
    }

    /** Returns at once. */
    public void start() {
        spawn("weir-sampler", shared.sampler());
        spawn("weir-start", this::startPipelines);
    }

    private void startPipelines() {
        StateCompatibility compatibility = new StateCompatibility(shared.service(), shared.cluster());
        for (long pause = 0; shared.lifetime().pause(pause); pause = 1000) {
            try {
                compatibility.store(compatibility.check());
                runners.forEach(runner -> spawn("weir-" + runner.settings().name(), runner));
                return;
            } catch (UserError | ConfigException | UnreadableState e) {
                shared.lifetime().fail(new UserError(String.valueOf(e.getMessage())));
            } catch (RuntimeException e) {
                runners.forEach(runner -> runner.report(e));
            }
        }
    }

    private void spawn(String name, Runnable work) {
        Thread thread = shared.lifetime().thread(name, work);
        threads.add(thread);
        thread.start();
    }

    /**
     * Waits until the service is closed.
     *
     * @throws UserError if it cannot go on with this config
     * @throws Failed if only a new process can go on
     */
    public void await() {
        shared.lifetime().await();
    }

    public List<Health> health() {
        return runners.stream().map(PipelineRunner::health).toList();
    }

    /** A wall time: the pipeline's partitions on this instance have read all input, and emitted all rows due, before it. */
    public long watermark(String pipeline) {
        return runner(pipeline).metrics().watermark();
    }

    private PipelineRunner runner(String pipeline) {
        return runners.stream()
                .filter(runner -> runner.settings().name().equals(pipeline))
                .findFirst()
                .orElseThrow();
    }

    /** @throws Unavailable while the pipeline does not run here */
    public Partitions partitions(String pipeline) {
        PipelineRunner runner = runner(pipeline);
        StreamsApplication application = runner.application();
        if (application == null) {
            throw new Unavailable("the pipeline " + pipeline + " is not running: "
                    + runner.health().detail());
        }
        int levelsBelow = settings().chainTo(runner.settings()).size() - 1;
        return new Partitions(application, levelsBelow);
    }

    /** Of the instances that run any of the pipelines. */
    public Set<String> addresses() {
        return applications()
                .flatMap(application -> new Partitions(application, 0).addresses().stream())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private Stream<StreamsApplication> applications() {
        return runners.stream().map(PipelineRunner::application).filter(Objects::nonNull);
    }

    /** By pipeline, its health and what it has counted in this process. */
    public Fields statistics() {
        Fields.Builder all = new Fields.Builder();
        for (PipelineRunner runner : runners) {
            Health health = runner.health();
            Fields counted = runner.metrics().statistics().with("ready", Value.Bool.of(health.ready()));
            StreamsApplication application = runner.application();
            Value lost = application == null ? Value.NULL : new Partitions(application, 0).losses();
            all.put(
                    health.pipeline(),
                    counted.with("detail", new Value.Text(health.detail())).with("lost", lost));
        }
        return all.build();
    }

    public void bindMetrics(PrometheusMeterRegistry registry) {
        Map<String, Lateness> lateness = new HashMap<>();
        for (PipelineRunner runner : runners) {
            TopicNames names = TopicNames.of(settings(), runner.settings());
            Workload workload = runner.metrics().workload();
            Path state = shared.cluster().clients().stateFolder().resolve(names.application());
            workload.bindTo(registry, names.pipeline(), state.toFile());
            lateness.put(names.pipeline(), workload.lateness());
            runner.metrics().bindTo(registry);
            Gauge.builder("weir.ready", () -> runner.health().ready() ? 1 : 0)
                    .description("Whether the pipeline runs on this instance")
                    .tag("pipeline", names.pipeline())
                    .register(registry);
        }
        registry.getPrometheusRegistry().register(Lateness.collector(lateness));
    }

    /** Adds the metrics of Kafka's clients that have started since the last call. */
    public void refreshMetrics(MeterRegistry registry) {
        applications().forEach(application -> application.passMetricsTo(registry));
    }

    /** Commits what has been read, and leaves the groups. */
    @Override
    public void close() {
        shared.lifetime().end();
        shared.cluster().close();
        try {
            for (int at = 0; at < threads.size(); at++) {
                threads.get(at).join(30_000);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
