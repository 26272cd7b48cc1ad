package weir.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Rig.eventually;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import weir.value.Fields;

/** What a reader of committed messages sees in a topic, which need not exist yet. Each call reads on to its end. */
public final class TopicView implements AutoCloseable {
    private final String topic;
    private final KafkaConsumer<String, String> consumer;
    private final List<Published> messages = new ArrayList<>();

    public TopicView(String address, String topic) {
        this.topic = topic;
        consumer = new KafkaConsumer<>(
                Map.of(
                        "bootstrap.servers",
                        address,
                        "isolation.level",
                        "read_committed",
                        "auto.offset.reset",
                        "earliest",
                        "allow.auto.create.topics",
                        false,
                        "fetch.max.wait.ms",
                        50),
                new StringDeserializer(),
                new StringDeserializer());
    }

    /** In order within each partition. */
    public List<Published> messages() {
        if (consumer.assignment().isEmpty()) {
            consumer.assign(consumer.partitionsFor(topic).stream()
                    .map(one -> new TopicPartition(topic, one.partition()))
                    .toList());
        }
        Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
        while (ends.keySet().stream().anyMatch(partition -> consumer.position(partition) < ends.get(partition))) {
            consumer.poll(Duration.ofMillis(50))
                    .forEach(one -> messages.add(Published.of(one.partition(), one.key(), one.value(), one.headers())));
        }
        return List.copyOf(messages);
    }

    /** See {@link Published#lastRows}. */
    public List<Fields> lastRows() {
        return Published.lastRows(messages());
    }

    /** Waits until the last rows are these, as {@link Rows#table} shows their columns. */
    public void awaitRows(String columns, String... expected) {
        eventually(() -> assertThat(Rows.table(lastRows(), columns)).containsExactly(expected));
    }

    /** Waits for at least that many, and returns all. */
    public List<Published> awaitMessages(int count) {
        eventually(
                () -> assertThat(messages().size()).as("messages in %s", topic).isGreaterThanOrEqualTo(count));
        return messages();
    }

    @Override
    public void close() {
        consumer.close();
    }
}
