package weir.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.faults.Brokers.await;
import static weir.testing.Rig.eventually;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import weir.faults.Traffic.Sent;

/** The topic that the service reads, and the ways in which it loses records. Each is exact about which. */
final class InputTopic {
    static final String NAME = "in";
    static final List<TopicPartition> PARTITIONS = IntStream.range(0, Traffic.PARTITIONS)
            .mapToObj(partition -> new TopicPartition(NAME, partition))
            .toList();

    /** Enough for several in each partition. */
    private static final int BATCH = 90;

    private final Brokers brokers;
    private final Admin admin;
    private final Feeder feeder;
    private final Ledger ledger;
    private Instant incompleteUntil;

    InputTopic(Brokers brokers, Feeder feeder, Ledger ledger) {
        this.brokers = brokers;
        this.feeder = feeder;
        this.ledger = ledger;
        admin = brokers.admin();
    }

    void create() {
        await(admin.createTopics(List.of(new NewTopic(NAME, Traffic.PARTITIONS, (short) 3)))
                .all());
        eventually(() -> assertThat(ends().values()).containsOnly(0L));
        feeder.reconnect();
        feeder.send(BATCH);
    }

    /** Holds the feeder until every pipeline has committed all that the topic has. */
    void drain() {
        brokers.awaitInSync();
        feeder.hold();
        awaitCommitted(Long::equals);
    }

    /** Waits until every pipeline has committed what the topic has now. */
    void awaitCommitted() {
        awaitCommitted((offset, end) -> offset >= end);
    }

    private void awaitCommitted(BiPredicate<Long, Long> reaches) {
        Map<TopicPartition, Long> ends = ends();
        for (String pipeline : Configs.READING_THE_INPUT) {
            eventually(() -> {
                Map<TopicPartition, OffsetAndMetadata> committed =
                        await(admin.listConsumerGroupOffsets("weir-" + pipeline).partitionsToOffsetAndMetadata());
                ends.forEach((partition, end) -> assertThat(committed.get(partition))
                        .as("what %s has committed of %s, which ended at %s", pipeline, partition, end)
                        .matches(one -> one != null && reaches.test(one.offset(), end)));
            });
        }
    }

    /**
     * Sends messages to the drained topic, and deletes them with all before them. Their transaction is open until they
     * are gone, so not even a running service can read one.
     */
    String loseRecords() {
        Map<TopicPartition, Long> starts = ends();
        List<Sent> lost = feeder.take(BATCH);
        Map<TopicPartition, RecordsToDelete> cuts = new HashMap<>();
        try (Producer<String, String> producer = feeder.newProducer(Map.of("transactional.id", "lost-input"))) {
            producer.initTransactions();
            producer.beginTransaction();
            lost.stream()
                    .map(message -> producer.send(Feeder.recordOf(message)))
                    .toList()
                    .forEach(Brokers::await);
            ends().forEach((partition, end) -> {
                cuts.put(partition, RecordsToDelete.beforeOffset(end));
                ledger.addLoss(new Ledger.Loss(partition.partition(), starts.get(partition), end - 1));
            });
            await(admin.deleteRecords(cuts).all());
            producer.commitTransaction();
        }
        // The markers come after the commit has returned. The next messages follow them, so that no partition ends in
        // one.
        eventually(() -> ends().forEach((partition, end) ->
                assertThat(end).isGreaterThan(cuts.get(partition).beforeOffset())));
        ledger.addMissing(lost);
        incompleteUntil = feeder.now();
        feeder.send(BATCH);
        return BATCH + " messages from " + starts + " on were deleted unread";
    }

    /** Deletes the drained topic, and makes a new one whose offsets start again. */
    String recreate() {
        await(admin.deleteTopics(List.of(NAME)).all());
        PARTITIONS.forEach(partition -> ledger.addLoss(new Ledger.Loss(partition.partition(), 0, null)));
        incompleteUntil = feeder.now();
        create();
        return "the input was re-created";
    }

    /** Keeps some messages out of the topic, for a backfill to bring. */
    void withhold() {
        ledger.addMissing(feeder.take(BATCH));
        incompleteUntil = feeder.now();
    }

    /** The topic has every message that is later than this; empty if it has all. */
    Optional<Instant> incompleteUntil() {
        return Optional.ofNullable(incompleteUntil);
    }

    private Map<TopicPartition, Long> ends() {
        Map<TopicPartition, OffsetSpec> latest =
                PARTITIONS.stream().collect(Collectors.toMap(one -> one, one -> OffsetSpec.latest()));
        return await(admin.listOffsets(latest).all()).entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, end -> end.getValue().offset()));
    }
}
