package weir.kafka;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.kafka.KafkaStreamsMetrics;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.jspecify.annotations.Nullable;
import weir.pipeline.Pipeline;
import weir.value.Times;

/** One run of one pipeline's Streams application, from its start until it fails or is closed. */
final class StreamsApplication implements AutoCloseable {
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(25);
    private static final long LONGEST_LEASE_MILLIS = 5000;

    private final KafkaStreams streams;
    private final PipelineTopology.Parts parts;
    private final Wiring wiring;
    private final long lease;
    private final boolean staticMember;
    private volatile @Nullable Throwable failure;
    private @Nullable KafkaStreamsMetrics kafkaMetrics;

    StreamsApplication(PipelineTopology.Parts parts, StreamsConfig config) {
        this.parts = parts;
        wiring = parts.wiring();
        Object session = config.getMainConsumerConfigs("", "", 0).get(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG);
        lease = Times.MILLISECOND
                * Math.min(
                        LONGEST_LEASE_MILLIS,
                        Long.parseLong(String.valueOf(session).strip()) / 2);
        staticMember = config.originals().keySet().stream()
                .anyMatch(name -> name.endsWith(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG));
        Path stateFolder = Path.of(config.getString(StreamsConfig.STATE_DIR_CONFIG));
        create(stateFolder);
        streams = new SafeStreams(PipelineTopology.of(parts), config);
        streams.setUncaughtExceptionHandler(cause -> {
            failure = cause;
            return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
        try {
            discardForeignState(stateFolder);
            streams.start();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Streams would fail where another pipeline creates it at the same moment. */
    private static void create(Path stateFolder) {
        try {
            Files.createDirectories(stateFolder);
        } catch (IOException e) {
            throw new KafkaException("state.dir cannot be created: " + e);
        }
    }

    /** State on disk may be from before a reset, or from another cluster. The routed topic's id tells. */
    private void discardForeignState(Path stateFolder) {
        Path marker = stateFolder.resolve(wiring.names().origin());
        String origin = wiring.origin();
        try {
            if (!Files.exists(marker) || !Files.readString(marker).equals(origin)) {
                streams.cleanUp();
                Files.writeString(marker, origin);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Wiring wiring() {
        return wiring;
    }

    Pipeline pipeline() {
        return parts.pipeline();
    }

    /** For how long a task's commit vouches for its stores: less than it takes the group to give up on this instance. */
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
                    streams, Tags.of("pipeline", wiring.names().pipeline()));
            kafkaMetrics.bindTo(registry);
        }
    }

    /** Leaving the group hands its partitions over at once. A static member is expected back, and keeps them. */
    @Override
    public void close() {
        streams.close(CloseOptions.timeout(CLOSE_TIMEOUT)
                .withGroupMembershipOperation(
                        staticMember
                                ? CloseOptions.GroupMembershipOperation.REMAIN_IN_GROUP
                                : CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
        synchronized (this) {
            if (kafkaMetrics != null) {
                kafkaMetrics.close();
            }
        }
    }
}
