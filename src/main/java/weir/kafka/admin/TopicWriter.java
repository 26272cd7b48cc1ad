package weir.kafka.admin;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;
import weir.config.ServiceSettings;
import weir.json.Json;
import weir.kafka.workarounds.ClientInternals;
import weir.message.Message;
import weir.message.SchemaHeaders;
import weir.value.UserError;
import weir.value.Wording;

/** Writes messages as a device or gateway would, creating each topic on first use. For one thread. */
public final class TopicWriter implements AutoCloseable {
    private final Cluster cluster;
    private final Producer<byte[], byte[]> producer;
    private final int partitions;
    private final Set<String> created = new HashSet<>();
    private volatile @Nullable Exception failure;

    public TopicWriter(ServiceSettings settings, int partitions) {
        cluster = new Cluster(new ClientSettings(settings));
        producer = cluster.clients().producer();
        this.partitions = partitions;
    }

    /** The topic accepts any message that weir can read or must reject as too large. */
    public void create(String topic) {
        if (created.add(topic)) {
            if (!ClientInternals.isTopicName(topic)) {
                throw new UserError(Wording.quote(topic) + " cannot name a Kafka topic");
            }
            String largest = Integer.toString(2 * Json.MAX_BYTES);
            Map<String, String> settings = Map.of(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, largest);
            cluster.ensure(List.of(new TopicSpec(topic, partitions, settings, false)));
        }
    }

    /** The message's own topic, partition and offset are ignored. */
    public void send(String topic, Message message) {
        create(topic);
        Headers headers = ClientInternals.newHeaders();
        message.headers().forEach((name, value) -> headers.add(name, SchemaHeaders.toBytes(name, value)));
        Long timestamp = message.timestamp() < 0 ? null : message.timestamp();
        ProducerRecord<byte[], byte[]> record =
                new ProducerRecord<>(topic, null, timestamp, message.key(), message.value(), headers);
        producer.send(record, (place, cause) -> {
            if (cause != null) {
                failure = cause;
            }
        });
    }

    /** Waits until the broker has all, and fails if it refused any. */
    public void flush() {
        producer.flush();
        if (failure != null) {
            throw new KafkaException(failure);
        }
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
        cluster.close();
    }
}
