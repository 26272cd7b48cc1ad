package weir.kafka.runtime;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.kafka.KafkaStreamsMetrics;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.CloseOptions.GroupMembershipOperation;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.jspecify.annotations.Nullable;
import weir.kafka.Failed;
import weir.kafka.Lifetime;
import weir.kafka.TopicLayout;
import weir.kafka.Waiting;
import weir.kafka.admin.Cluster;
import weir.kafka.input.TrackedConsumer;
import weir.kafka.task.PipelineTopology;
import weir.kafka.workarounds.SafeStreams;
import weir.kafka.workarounds.StreamsClients;
import weir.plan.Pipeline;
import weir.time.Times;

/** One run of one pipeline's Streams application, from its start until it fails or is closed. */
final class StreamsApplication implements AutoCloseable {
    /** How long a last commit may take when the service stops, and when only this pipeline starts again. */
    private static final Duration STOP_GRACE = Duration.ofSeconds(20);

    private static final Duration RESTART_GRACE = Duration.ofSeconds(3);

    /** For closing the stores, once nothing waits for the cluster. */
    private static final Duration CLEAN_UP = Duration.ofSeconds(5);

    private static final Duration ABORT_EVERY = Duration.ofSeconds(1);
    private static final long LAST_TICK_MILLIS = 150;
    private static final long LONGEST_LEASE_MILLIS = 5000;
    private static final long LONGEST_COMMIT_MILLIS = 30_000;

    private final StreamsClients clients;
    private final KafkaStreams streams;
    private final Lifetime lifetime;
    private final Duration requestTimeout;
    private final PipelineTopology.Parts parts;
    private final long lease;
    private final Duration commitPatience;
    private final boolean staticMember;
    private volatile @Nullable Throwable failure;
    private @Nullable KafkaStreamsMetrics kafkaMetrics;

    /** @throws Failed if an earlier run has left the state folder locked */
    StreamsApplication(PipelineTopology.Parts parts, StreamsConfig config, Cluster cluster, Lifetime lifetime) {
        clients = new StreamsClients(
                settings -> new TrackedConsumer(settings, parts.activity()), cluster::tombstoneRetention);
        this.parts = parts;
        this.lifetime = lifetime;
        requestTimeout = Duration.ofMillis(config.getInt(StreamsConfig.REQUEST_TIMEOUT_MS_CONFIG));
        TopicLayout layout = parts.layout();
        Object session = config.getMainConsumerConfigs("", "", 0).get(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG);
        lease = Times.MILLISECOND * Math.min(LONGEST_LEASE_MILLIS, millis(session) / 2);
        Object transaction = config.getProducerConfigs("").get(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG);
        commitPatience = Duration.ofMillis(config.getLong(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG)
                + Math.min(LONGEST_COMMIT_MILLIS, millis(transaction)));
        staticMember = config.originals().keySet().stream()
                .anyMatch(name -> name.endsWith(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG));
        StateFolder folder = new StateFolder(Path.of(config.getString(StreamsConfig.STATE_DIR_CONFIG)), layout.names());
        folder.prepare();
        streams = new SafeStreams(PipelineTopology.of(parts), config, clients, folder::discardAtNextStart);
        streams.setStateListener((state, before) -> parts.activity().setRunning(state == KafkaStreams.State.RUNNING));
        streams.setUncaughtExceptionHandler(cause -> {
            failure = cause;
            return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
        try {
            folder.discardUnlessFrom(layout.origin(), streams::cleanUp);
            streams.start();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private static long millis(@Nullable Object setting) {
        return Long.parseLong(String.valueOf(setting).strip());
    }

    /** The longest time between two commits of a healthy task: the interval, and a transaction that takes all its time. */
    Duration commitPatience() {
        return commitPatience;
    }

    /** An idle task commits only when it is asked to. */
    void requestCommit() {
        parts.activity().requestCommit();
    }

    TopicLayout layout() {
        return parts.layout();
    }

    Pipeline pipeline() {
        return parts.pipeline();
    }

    /** For how long a task's commit shows that its stores are current: less than it takes the group to give up on this instance. */
    long lease() {
        return lease;
    }

    @Nullable
    Long runOf(int partition) {
        return parts.metrics().runOf(partition);
    }

    KafkaStreams streams() {
        return streams;
    }

    /** Null unless it has stopped, or is about to. */
    @Nullable
    Throwable failure() {
        boolean stopped = streams.state().hasStartedOrFinishedShuttingDown();
        return failure == null && stopped ? new Waiting("another instance stopped the pipeline") : failure;
    }

    boolean isRunning() {
        return streams.state() == KafkaStreams.State.RUNNING;
    }

    /** Kafka has hundreds of metrics for each client, so they are looked for only once somebody asks. */
    synchronized void passMetricsTo(MeterRegistry registry) {
        if (kafkaMetrics == null && isRunning()) {
            kafkaMetrics = new KafkaStreamsMetrics(
                    streams, Tags.of("pipeline", layout().names().pipeline()));
            kafkaMetrics.bindTo(registry);
        }
    }

    /** @throws Failed if its threads do not end, since they keep the state folder locked */
    @Override
    public void close() {
        if (parts.activity().isIdle()) {
            // Streams' last commit leaves out a task that has not ticked since the one before, and with it its clocks.
            requestCommit();
            Cluster.pause(LAST_TICK_MILLIS);
        }
        boolean closed = closeWithin(lifetime.isOver() ? STOP_GRACE : RESTART_GRACE);
        // A consumer that closes waits for a request or two, and cannot be woken.
        Duration patience = lifetime.isOver() ? CLEAN_UP : CLEAN_UP.plus(requestTimeout.multipliedBy(2));
        for (long tries = patience.dividedBy(ABORT_EVERY); !closed && tries > 0; tries--) {
            clients.abort();
            closed = closeWithin(ABORT_EVERY);
        }
        synchronized (this) {
            if (kafkaMetrics != null) {
                kafkaMetrics.close();
            }
        }
        if (!closed && !lifetime.isOver()) {
            throw new Failed("its threads have not ended " + patience.toSeconds() + " s after they were told to");
        }
    }

    /** Leaving the group hands its partitions over at once. A static member is expected back, and keeps them. */
    private boolean closeWithin(Duration timeout) {
        GroupMembershipOperation membership =
                staticMember ? GroupMembershipOperation.REMAIN_IN_GROUP : GroupMembershipOperation.LEAVE_GROUP;
        return streams.close(CloseOptions.timeout(timeout).withGroupMembershipOperation(membership));
    }
}
