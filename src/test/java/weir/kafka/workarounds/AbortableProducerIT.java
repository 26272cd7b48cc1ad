package weir.kafka.workarounds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import weir.testing.Rig;
import weir.testing.SharedBroker;

class AbortableProducerIT {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void leavesOutOffsetsThatHaveNotMovedOnlyFromATransactionWithoutRecords() {
        String topic = rig.topic("in", 1).name();
        AbortableProducer producer = rig.closing(new AbortableProducer(
                Map.of("bootstrap.servers", SharedBroker.address(), "transactional.id", rig.id()), () -> {}));
        Map<TopicPartition, OffsetAndMetadata> offsets = Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(1));
        BoundedConsumer member = rig.closing(
                new BoundedConsumer(Map.of("bootstrap.servers", SharedBroker.address(), "group.id", rig.id())));
        member.subscribe(List.of(topic));
        Rig.eventually(() -> {
            member.poll(Duration.ofMillis(50));
            assertThat(member.assignment()).isNotEmpty();
        });
        ConsumerGroupMetadata group = member.groupMetadata();
        producer.initTransactions();
        producer.beginTransaction();
        producer.sendOffsetsToTransaction(offsets, group);
        producer.commitTransaction();
        member.close();

        producer.beginTransaction();
        producer.sendOffsetsToTransaction(offsets, group);
        producer.commitTransaction();

        producer.beginTransaction();
        producer.send(new ProducerRecord<>(topic, new byte[1]));
        assertThatThrownBy(() -> producer.sendOffsetsToTransaction(offsets, group))
                .as("the member has left")
                .isInstanceOf(CommitFailedException.class);
    }

    @Test
    void refusesTheRecordsOfAThreadThatHasReadNothingOnceTheGroupHasMovedOn() {
        TopicPartition partition = new TopicPartition(rig.topic("in", 1).name(), 0);
        AbortableProducer producer = rig.closing(new AbortableProducer(
                Map.of("bootstrap.servers", SharedBroker.address(), "transactional.id", rig.id()), () -> {}));
        StreamThreadConsumer member = rig.closing(new BundleIT.Bundling(Map.of(
                "bootstrap.servers", SharedBroker.address(), "group.id", rig.id(), "enable.auto.commit", false)));
        member.subscribe(List.of(partition.topic()));
        ConsumerGroupMetadata earlier = joinedAfter(0, member);
        member.commitSync(Map.of(partition, new OffsetAndMetadata(0)));
        member.enforceRebalance();
        ConsumerGroupMetadata current = joinedAfter(earlier.generationId(), member);
        producer.initTransactions();

        producer.beginTransaction();
        producer.send(new ProducerRecord<>(partition.topic(), new byte[1]));
        producer.sendOffsetsToTransaction(Map.of(), current);
        producer.commitTransaction();
        assertThat(member.committed(Set.of(partition)).get(partition).offset()).isZero();

        producer.beginTransaction();
        producer.send(new ProducerRecord<>(partition.topic(), new byte[1]));
        assertThatThrownBy(() -> producer.sendOffsetsToTransaction(Map.of(), earlier))
                .isInstanceOf(CommitFailedException.class);
    }

    private static ConsumerGroupMetadata joinedAfter(int generation, StreamThreadConsumer member) {
        Rig.eventually(() -> {
            member.poll(Duration.ofMillis(50));
            assertThat(member.groupMetadata().generationId()).isGreaterThan(generation);
            assertThat(member.assignment()).isNotEmpty();
        });
        return member.groupMetadata();
    }

    @Test
    void freesACallerWhoseRequestIsInFlightAndLeavesItUninterrupted() throws Exception {
        AtomicInteger failedCommits = new AtomicInteger();
        AbortableProducer producer = rig.closing(new AbortableProducer(
                Map.of("bootstrap.servers", SharedBroker.address(), "transactional.id", rig.id()),
                failedCommits::incrementAndGet));
        BoundedConsumer member = rig.closing(
                new BoundedConsumer(Map.of("bootstrap.servers", SharedBroker.address(), "group.id", rig.id())));
        ConsumerGroupMetadata group = member.groupMetadata();
        producer.initTransactions();
        producer.beginTransaction();
        // The broker refuses offsets of a missing topic, and the producer tries again and again.
        Map<TopicPartition, OffsetAndMetadata> offsets =
                Map.of(new TopicPartition(rig.name("missing"), 0), new OffsetAndMetadata(1));
        CompletableFuture<Boolean> interrupted = CompletableFuture.supplyAsync(() -> {
            assertThatThrownBy(() -> producer.sendOffsetsToTransaction(offsets, group))
                    .isInstanceOf(KafkaException.class);
            return Thread.interrupted();
        });
        Thread.sleep(1500);
        assertThat(interrupted).isNotDone();

        producer.abort();

        assertThat(interrupted.get(20, TimeUnit.SECONDS)).isFalse();
        assertThat(failedCommits).hasValue(1);
    }
}
