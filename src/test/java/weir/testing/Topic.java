package weir.testing;

import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** A topic of the shared broker to write to. Each call returns once the broker has the messages. */
public record Topic(String name) {
    /** One message for each line, without a key, all to this partition so that they keep their order. */
    public Topic sendTo(int partition, String lines) {
        return send(lines.lines().map(line -> record(partition, null, line)).toList());
    }

    /** One message for each line, with this key. */
    public Topic send(String key, String lines) {
        return send(lines.lines().map(line -> record(null, key, line)).toList());
    }

    /** One message for each line, without a key, to whichever partition the producer likes. */
    public Topic send(String lines) {
        return send(null, lines);
    }

    public Topic tombstone(String key) {
        return send(List.of(record(null, key, null)));
    }

    public Topic send(List<ProducerRecord<String, String>> records) {
        sendWith(SharedBroker.producer(), records);
        return this;
    }

    /** Sends the lines to the partition in one transaction, and commits or aborts it. */
    public Topic transact(int partition, String lines, boolean commit) {
        try (Producer<String, String> producer = SharedBroker.producer(Map.of("transactional.id", name))) {
            producer.initTransactions();
            producer.beginTransaction();
            sendWith(
                    producer,
                    lines.lines().map(line -> record(partition, null, line)).toList());
            if (commit) {
                producer.commitTransaction();
            } else {
                producer.abortTransaction();
            }
        }
        return this;
    }

    public Topic deleteBefore(int partition, long offset) {
        SharedBroker.await(SharedBroker.admin()
                .deleteRecords(Map.of(new TopicPartition(name, partition), RecordsToDelete.beforeOffset(offset)))
                .all());
        return this;
    }

    /** Any of the three may be null. */
    public ProducerRecord<String, String> record(Integer partition, String key, String value) {
        return new ProducerRecord<>(name, partition, key, value);
    }

    private static void sendWith(Producer<String, String> producer, List<ProducerRecord<String, String>> records) {
        records.stream().map(producer::send).toList().forEach(SharedBroker::await);
    }
}
