package weir.kafka.workarounds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weir.testing.Messages.reading;
import static weir.testing.Rig.eventually;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import weir.testing.Endpoint;
import weir.testing.LocalService;
import weir.testing.Rig;
import weir.testing.SharedBroker;
import weir.testing.Topic;
import weir.testing.TopicView;

/** Local state that may have missed a tombstone is restored anew. */
class RestoreConsumerIT {
    private static final String CONFIG = """
            pipelines:
              - name: spans
                input: {topic: @in, key: id, time: ts, interval: 1m}
                archive: {retention: 36500d}
            """;

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void anInstanceThatReturnsDoesNotBringAWithdrawnRecordBack() {
        alter(new ConfigResource(ConfigResource.Type.BROKER, ""), Map.of("log.cleaner.backoff.ms", "200"));
        Topic in = rig.topic("in", 1).send(reading("A", 0, 5) + "\n" + reading("B", 60, 1000));
        try (LocalService first = rig.start(CONFIG, "returns")) {
            awaitSum(first, 1005);
        }
        try (LocalService second = rig.start(CONFIG, "stays")) {
            second.awaitReady();
            in.tombstone(reading("B", 60, null));
            awaitSum(second, 5);
            // Behind weir's back, as a default of the broker's would be.
            for (String store : List.of("state", "archive")) {
                alter(
                        new ConfigResource(ConfigResource.Type.TOPIC, rig.name("spans-" + store + "-changelog")),
                        Map.of("delete.retention.ms", "100", "segment.ms", "100", "min.cleanable.dirty.ratio", "0"));
            }
            eventually(() -> {
                try (TopicView changelog = new TopicView(SharedBroker.address(), rig.name("spans-archive-changelog"))) {
                    assertThat(changelog.messages()).noneMatch(message -> message.value() == null);
                }
            });
        }
        LocalService returned = rig.start(CONFIG, "returns");
        eventually(() -> assertThat(sum(returned)).contains("\"total\""));
        assertThat(sum(returned)).contains("\"total\":5}");
    }

    @Test
    void aStoreGoesOnOnlyFromARecentRecordOrFromTheEnd() {
        Topic changelog = rig.topic("changelog", 1).send("a\nb\nc\nd");
        TopicPartition partition = new TopicPartition(changelog.name(), 0);
        AtomicLong retention = new AtomicLong(3_600_000);
        RestoreConsumer consumer = rig.closing(new RestoreConsumer(
                Map.of("bootstrap.servers", SharedBroker.address(), "max.poll.records", 1), topics -> retention.get()));
        consumer.assign(List.of(partition));

        consumer.seek(partition, 1);
        assertThat(next(consumer)).isEqualTo(1);

        retention.set(0);
        consumer.seek(partition, 1);
        assertThatThrownBy(() -> next(consumer)).isInstanceOf(OffsetOutOfRangeException.class);
        consumer.seek(partition, 3);
        assertThat(next(consumer)).isEqualTo(3);
        consumer.seekToBeginning(List.of(partition));
        assertThat(next(consumer)).isZero();

        // A standby whose process is frozen.
        Utils.sleep(5100);
        assertThatThrownBy(() -> next(consumer)).isInstanceOf(OffsetOutOfRangeException.class);
    }

    private static long next(RestoreConsumer consumer) {
        ConsumerRecords<byte[], byte[]> records;
        do {
            records = consumer.poll(Duration.ofMillis(100));
        } while (records.isEmpty());
        return records.iterator().next().offset();
    }

    private static String sum(Endpoint instance) {
        return instance.post("/api/pipelines/spans/query", "{aggregates: {total: sum(v)}}")
                .body();
    }

    private static void awaitSum(Endpoint instance, int total) {
        eventually(() -> assertThat(sum(instance)).contains("\"total\":" + total + "}"));
    }

    private static void alter(ConfigResource resource, Map<String, String> settings) {
        List<AlterConfigOp> changes = settings.entrySet().stream()
                .map(setting -> new AlterConfigOp(
                        new ConfigEntry(setting.getKey(), setting.getValue()), AlterConfigOp.OpType.SET))
                .toList();
        SharedBroker.await(SharedBroker.admin()
                .incrementalAlterConfigs(Map.of(resource, changes))
                .all());
    }
}
