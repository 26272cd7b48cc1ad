package weir.kafka.workarounds;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ConcurrentModificationException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;

/** Kafka Streams with guards against three faults of 4.4.0, and what its closed stores throw. Tested by SafeStreamsIT. */
public final class SafeStreams extends KafkaStreams {
    /** JMX can leave out only whole groups. */
    public static final String HIDDEN_FROM_JMX = "kafka.streams:type=stream-state-metrics,.*";

    /**
     * @param discardState called if the last commit before a close fails. Streams then commits the stores all the same,
     *     with the writes that were aborted
     */
    public SafeStreams(Topology topology, StreamsConfig config, StreamsClients clients, Runnable discardState) {
        super(topology, config, clients);
        clients.onFailedCommit(() -> {
            if (state().hasStartedOrFinishedShuttingDown()) {
                discardState.run();
            }
        });
    }

    /**
     * Whether an interactive query failed because its store is not, or no longer, open here. Only InvalidStateStoreException
     * is documented. The others come from a client that has stopped, and from a store that closes during the call.
     */
    public static boolean isStoreClosed(RuntimeException failure) {
        return failure instanceof KafkaException
                || failure instanceof IllegalStateException
                || failure instanceof ConcurrentModificationException;
    }

    public static Path lockOf(Path applicationFolder) {
        return applicationFolder.resolve(".lock");
    }

    /** Streams leaves its state folder locked when its constructor fails, and only the end of the process frees it. */
    public static boolean isHeldByThisProcess(Path lock) throws IOException {
        try (FileChannel channel = FileChannel.open(lock, StandardOpenOption.WRITE)) {
            channel.tryLock();
            return false;
        } catch (NoSuchFileException e) {
            return false;
        } catch (OverlappingFileLockException e) {
            return true;
        }
    }

    /**
     * Without the gauge of a store's uncommitted bytes. It reads native memory that each commit frees, without a lock, so
     * a scrape at the wrong moment crashes the process.
     */
    @Override
    public Map<MetricName, ? extends Metric> metrics() {
        Map<MetricName, Metric> safe = new LinkedHashMap<>(super.metrics());
        safe.keySet().removeIf(metric -> metric.name().equals("uncommitted-bytes"));
        return safe;
    }
}
