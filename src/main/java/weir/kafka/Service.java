package weir.kafka;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.common.config.ConfigException;
import weir.codec.UnreadableState;
import weir.config.ServiceSettings;
import weir.value.Mistake;

/** All of a config's pipelines on Kafka Streams, each with a thread that keeps it running. */
public final class Service implements AutoCloseable {
    private final PipelineRunner.Shared shared;
    private final List<PipelineRunner> runners;
    private final List<Thread> threads = new CopyOnWriteArrayList<>();

    /** @throws Mistake if Kafka's clients refuse their settings */
    public Service(ServiceSettings settings) {
        ClientSettings clients = new ClientSettings(settings);
        Cluster cluster = Cluster.connect(clients, settings);
        shared = new PipelineRunner.Shared(settings, clients, cluster, new HeapShares(), new Lifetime());
        runners = settings.pipelines().stream()
                .map(pipeline -> new PipelineRunner(shared, pipeline))
                .toList();
    }

    /** Returns at once. */
    public void start() {
        spawn("weir-start", this::startPipelines);
    }

    private void startPipelines() {
        Meanings meanings = new Meanings(shared.service(), shared.cluster(), shared.clients());
        for (long pause = 0; shared.lifetime().pause(pause); pause = 1000) {
            try {
                meanings.store(meanings.check());
                runners.forEach(runner -> spawn("weir-" + runner.settings().name(), runner));
                return;
            } catch (Mistake | ConfigException | UnreadableState e) {
                shared.lifetime().fail(new Mistake(String.valueOf(e.getMessage())));
            } catch (RuntimeException e) {
                if (!shared.lifetime().isOver()) {
                    runners.forEach(runner -> runner.report(e));
                }
            }
        }
    }

    private void spawn(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        threads.add(thread);
        thread.start();
    }

    /**
     * Waits until the service is closed.
     *
     * @throws Mistake if it cannot go on with this config
     */
    public void await() {
        shared.lifetime().await();
    }

    public List<Health> health() {
        return runners.stream().map(PipelineRunner::health).toList();
    }

    /** A wall time: the pipeline's partitions on this instance have read all input, and sent all rows due, before it. */
    public long horizon(String pipeline) {
        return runners.stream()
                .filter(runner -> runner.settings().name().equals(pipeline))
                .mapToLong(runner -> runner.metrics().horizon())
                .findFirst()
                .orElseThrow();
    }

    public void bindMetrics(PrometheusMeterRegistry registry) {
        Map<String, Lateness> lateness = new HashMap<>();
        for (PipelineRunner runner : runners) {
            TopicNames names = new TopicNames(
                    shared.service().applicationId(), runner.settings().name());
            Workload workload = runner.metrics().workload();
            Path state = shared.clients().stateFolder().resolve(names.application());
            workload.bindTo(registry, names.pipeline(), state.toFile());
            lateness.put(names.pipeline(), workload.lateness());
            runner.metrics().bindTo(registry);
            Gauge.builder("weir.ready", () -> runner.health().ready() ? 1 : 0)
                    .description("Whether the pipeline runs on this instance")
                    .tag("pipeline", runner.settings().name())
                    .register(registry);
        }
        registry.getPrometheusRegistry().register(Lateness.collector(lateness));
    }

    /** Adds the metrics of Kafka's clients that have started since the last call. */
    public void refreshMetrics(MeterRegistry registry) {
        for (PipelineRunner runner : runners) {
            StreamsApplication application = runner.application();
            if (application != null) {
                application.passMetricsTo(registry);
            }
        }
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
