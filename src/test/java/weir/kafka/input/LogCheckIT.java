package weir.kafka.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.config.ConfigFile;
import weir.config.Purpose;
import weir.config.ServiceSettings;
import weir.kafka.TopicNames;
import weir.kafka.admin.ClientSettings;
import weir.kafka.admin.Cluster;
import weir.kafka.admin.CompactedTopic;
import weir.kafka.task.HeapCluster;
import weir.kafka.workarounds.BundledRecords;
import weir.testing.Rig;
import weir.testing.SharedBroker;
import weir.testing.Topic;

/** Where a topic's id says nothing: on a broker that gives zeros, and with a position that format 1 or 2 stored. */
class LogCheckIT {
    @RegisterExtension
    final Rig rig = new Rig();

    private ServiceSettings settings;
    private TopicPartition partition;

    @BeforeEach
    void connect() {
        Path config =
                rig.config("pipelines: [{name: p, input: {topic: @in, key: id, time: ts}, output: {topic: @out}}]");
        settings = ConfigFile.load(config, rig.environment("check"), Purpose.SERVE);
        partition = new TopicPartition(rig.name("in"), 0);
    }

    /** All with one timestamp, so that only their content tells them apart. */
    private void create(String prefix, int count) {
        Topic in = rig.topic("in", 1);
        in.send(IntStream.range(0, count)
                .mapToObj(at -> new ProducerRecord<String, String>(in.name(), 0, 1000L, null, prefix + at))
                .toList());
    }

    private Position readAll(int count) {
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        try (KafkaConsumer<byte[], byte[]> consumer = new ClientSettings(settings).consumer()) {
            consumer.assign(List.of(partition));
            while (records.size() < count) {
                consumer.poll(Duration.ofMillis(100)).forEach(records::add);
            }
        }
        return Position.unknown(Uuid.ZERO_UUID).after(new BundledRecords.ParsedRecords(records), 1000);
    }

    private String check(Position position) {
        ClientSettings clients = new ClientSettings(settings);
        try (Cluster cluster = new Cluster(clients);
                LogCheck check = new LogCheck(cluster, partition, position)) {
            LogCheck.Result result = check.run(new TopicNames("nobody", "p"));
            return (result.found() == null ? "nothing" : result.found().kind()) + ", on from "
                    + result.position().next();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 5, 19, 20, 60})
    void findsARecreatedTopicOfAnyLength(int length) {
        create("old", 20);
        Position position = readAll(20);
        assertThat(check(position)).isEqualTo("nothing, on from 20");
        SharedBroker.await(
                SharedBroker.admin().deleteTopics(List.of(partition.topic())).all());
        create("new", length);
        assertThat(check(position)).isEqualTo("RECREATED, on from 0");
    }

    @Test
    void aTableIsReadAnewFromATopicThatIsRecreated() {
        create("old", 20);
        List<String> read = new ArrayList<>();
        try (CompactedTopic table = new CompactedTopic(new ClientSettings(settings), partition.topic())) {
            table.readToEnd((key, value) -> {});
            SharedBroker.await(SharedBroker.admin()
                    .deleteTopics(List.of(partition.topic()))
                    .all());
            create("new", 2);
            table.readToEnd((key, value) -> read.add(HeapCluster.text(value)));
        }
        assertThat(read).containsExactly("new0", "new1");
    }

    @Test
    void goesByTimestampsWhereNoRecordWasNoted() {
        create("old", 20);
        new Topic(partition.topic()).send("a\nb\nc");
        assertThat(check(new Position(Uuid.ZERO_UUID, 19, 20, 1000, -1, null, null)))
                .isEqualTo("nothing, on from 20");
        assertThat(check(new Position(Uuid.ZERO_UUID, 21, 22, 1000, -1, null, null)))
                .isEqualTo("TRUNCATED, on from 20");
        new Topic(partition.topic()).deleteBefore(0, 22);
        assertThat(check(new Position(Uuid.ZERO_UUID, 19, 20, 1000, -1, null, null)))
                .isEqualTo("DELETED, on from 22");
    }
}
