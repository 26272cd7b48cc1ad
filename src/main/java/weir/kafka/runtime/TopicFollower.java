package weir.kafka.runtime;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import weir.config.ServiceSettings;
import weir.kafka.admin.ClientSettings;
import weir.kafka.admin.Cluster;
import weir.kafka.input.ConsumedMessages;
import weir.message.Message;

/** Reads the committed messages of topics that exist, from their start and in no group. For one thread. */
public final class TopicFollower implements AutoCloseable {
    private final ClientSettings clients;
    private final KafkaConsumer<byte[], byte[]> consumer;

    public TopicFollower(ServiceSettings settings, List<String> topics) {
        clients = new ClientSettings(settings);
        consumer = clients.consumer();
        consumer.assign(topics.stream()
                .flatMap(topic -> consumer.partitionsFor(topic).stream())
                .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                .toList());
    }

    /** Waits a moment for messages, and passes on those that come. */
    public void poll(Consumer<Message> reader) {
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
            reader.accept(ConsumedMessages.of(record, record.timestamp(), true));
        }
    }

    /** Returns a test of whether all that the topics hold now has been read, with what open transactions hold. */
    public BooleanSupplier end() {
        try (Cluster cluster = new Cluster(clients)) {
            Map<TopicPartition, Long> ends = cluster.highWatermarks(consumer.assignment());
            return () -> ends.entrySet().stream().allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
        }
    }

    @Override
    public void close() {
        consumer.close();
    }
}
