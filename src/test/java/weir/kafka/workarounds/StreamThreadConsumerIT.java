package weir.kafka.workarounds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weir.testing.Rig.eventually;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import weir.testing.Rig;
import weir.testing.SharedBroker;
import weir.testing.Topic;

class StreamThreadConsumerIT {
    private static final Duration POLL = Duration.ofMillis(100);

    @RegisterExtension
    final Rig rig = new Rig();

    private Observer consumer(Map<String, Object> settings) {
        Map<String, Object> config = new HashMap<>(settings);
        config.put("bootstrap.servers", SharedBroker.address());
        config.put("fetch.max.wait.ms", 50);
        return rig.closing(new Observer(config));
    }

    @Test
    void aTaskFindsTheConsumerThatPolledItsRecord() {
        rig.topic("in", 1).send("one");
        List<Long> positions = new CopyOnWriteArrayList<>();
        new ProbeApplication(
                        rig,
                        Observer::new,
                        (context, record) -> positions.add(
                                StreamThreadConsumer.ofThisThread().position(new TopicPartition(rig.name("in"), 0))))
                .streams.start();

        eventually(() -> assertThat(positions).containsExactly(1L));
    }

    @Test
    void aPartitionIsPausedWhileItsTaskStartsAndIsResumedWhereTheTaskLeftIt() {
        TopicPartition partition =
                new TopicPartition(rig.topic("in", 1).send("one\ntwo\nthree").name(), 0);
        List<TopicPartition> pausedAtStart = new CopyOnWriteArrayList<>();
        List<Long> processed = new CopyOnWriteArrayList<>();
        ProbeApplication.Step step = new ProbeApplication.Step() {
            @Override
            public void onTaskStart() {
                StreamThreadConsumer consumer = StreamThreadConsumer.ofThisThread();
                pausedAtStart.addAll(consumer.paused());
                consumer.leaveForTask(partition, new ConsumerRecord<>(partition.topic(), 0, 1, null, null));
            }

            @Override
            public void accept(ProcessorContext<Void, Void> context, Record<byte[], byte[]> record) {
                processed.add(context.recordMetadata().orElseThrow().offset());
            }
        };
        new ProbeApplication(rig, Observer::new, step).streams.start();

        eventually(() -> assertThat(processed).containsExactly(1L, 2L));
        assertThat(pausedAtStart).containsExactly(partition);
    }

    @Test
    void aHurriedPollDoesNotWait() {
        Observer consumer = consumer(Map.of());
        consumer.assign(List.of(new TopicPartition(rig.topic("in", 1).name(), 0)));
        consumer.poll(POLL);

        StreamThreadConsumer.hurry();
        long start = System.nanoTime();
        consumer.poll(Duration.ofSeconds(10));

        assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(5));
    }

    @Test
    void tellsOfAMetadataUpdateBeforeItDeliversFromARecreatedTopic() {
        Topic in = rig.topic("in", 1).send("old");
        Observer consumer = consumer(Map.of("auto.offset.reset", "earliest"));
        consumer.assign(List.of(new TopicPartition(in.name(), 0)));
        eventually(() -> assertThat(consumer.poll(POLL)).hasSize(1));
        consumer.updated = false;

        SharedBroker.await(SharedBroker.admin().deleteTopics(List.of(in.name())).all());
        rig.topic("in", 1).send("new\nnewer");

        eventually(() -> assertThat(consumer.poll(POLL)).isNotEmpty());
        assertThat(consumer.updated).isTrue();
    }

    @Test
    void neitherAPositionNorAPollFailsOnABadOffset() {
        TopicPartition partition =
                new TopicPartition(rig.topic("in", 1).send("one").name(), 0);
        Observer consumer = consumer(Map.of("auto.offset.reset", "none"));
        consumer.assign(List.of(partition));
        assertThatThrownBy(() -> consumer.position(partition, POLL)).isInstanceOf(TimeoutException.class);

        consumer.seek(partition, 100);
        eventually(() -> {
            consumer.poll(POLL);
            assertThat(consumer.outOfRange).contains(partition);
        });
    }

    @Test
    void aStaticMemberThatReturnsCausesARebalance() {
        String topic = rig.topic("in", 1).name();
        // The first start joins and then rebalances. The second is handed generation 2.
        for (int generation : List.of(2, 3)) {
            try (Observer consumer = consumer(Map.of("group.id", rig.id(), "group.instance.id", "only"))) {
                consumer.subscribe(List.of(topic));
                eventually(() -> {
                    consumer.poll(POLL);
                    assertThat(consumer.groupMetadata().generationId()).isEqualTo(generation);
                });
            }
        }
    }

    @Test
    void anIdleMemberHearsOfARebalanceWithoutPolling() {
        Observer consumer = consumer(Map.of("group.id", rig.id(), "heartbeat.interval.ms", 300));
        GroupMember member = new GroupMember(consumer);
        String topic = rig.topic("in", 2).name();
        consumer.subscribe(List.of(topic));
        eventually(() -> {
            consumer.poll(POLL);
            assertThat(member.isRebalancing()).isFalse();
        });
        member.setIdle(true);

        Observer second = consumer(Map.of("group.id", rig.id()));
        second.subscribe(List.of(topic));

        eventually(() -> {
            second.poll(POLL);
            assertThat(member.isRebalancing()).isTrue();
        });
        consumer.unsubscribe();
    }

    private static final class Observer extends StreamThreadConsumer {
        private final List<TopicPartition> outOfRange = new ArrayList<>();
        private boolean updated;

        Observer(Map<String, Object> config) {
            super(config);
        }

        @Override
        protected ConsumerRecords<byte[], byte[]> deliver(
                ConsumerRecords<byte[], byte[]> fetched, boolean metadataUpdated) {
            updated |= metadataUpdated;
            return fetched;
        }

        @Override
        protected void onOutOfRange(TopicPartition partition) {
            outOfRange.add(partition);
        }
    }
}
