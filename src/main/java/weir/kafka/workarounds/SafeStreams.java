package weir.kafka.workarounds;

import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.streams.KafkaClientSupplier;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;

/**
 * Kafka Streams without its gauge of a store's uncommitted bytes. In 4.4.0 that reads native memory which each commit
 * frees, without a lock, so a scrape at the wrong moment crashes the process.
 */
public final class SafeStreams extends KafkaStreams {
    /** JMX can leave out only whole groups. */
    public static final String HIDDEN_FROM_JMX = "kafka.streams:type=stream-state-metrics,.*";

    public SafeStreams(Topology topology, StreamsConfig config, KafkaClientSupplier clients) {
        super(topology, config, clients);
    }

    @Override
    public Map<MetricName, ? extends Metric> metrics() {
        Map<MetricName, Metric> safe = new LinkedHashMap<>(super.metrics());
        safe.keySet().removeIf(metric -> metric.name().equals("uncommitted-bytes"));
        return safe;
    }
}
