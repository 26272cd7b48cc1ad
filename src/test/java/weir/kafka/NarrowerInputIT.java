package weir.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Rig.eventually;
import static weir.testing.SharedBroker.await;

import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import weir.codec.Encoder;
import weir.config.ConfigFile;
import weir.config.Purpose;
import weir.config.ServiceSettings;
import weir.kafka.admin.ClientSettings;
import weir.kafka.admin.ConnectionCheck;
import weir.kafka.admin.Reset;
import weir.kafka.repartition.Routed;
import weir.kafka.store.TaskKeys;
import weir.message.Message;
import weir.message.ReadingBatch;
import weir.plan.Pipeline;
import weir.testing.Configs;
import weir.testing.LocalService;
import weir.testing.Rig;
import weir.testing.SharedBroker;
import weir.testing.Topic;
import weir.testing.TopicView;
import weir.time.Times;
import weir.value.Fields;

/** A pipeline whose input once had more partitions than it has now. */
class NarrowerInputIT {
    private static final String NARROW = Configs.SUMS.replace("@in", "[@narrow]") + "    archive: {retention: 400d}\n";
    private static final String BOTH = NARROW.replace("@narrow", "@narrow, @wide");

    @RegisterExtension
    final Rig rig = new Rig();

    /** Each has a window of its own. */
    private static String reading(int value) {
        return "{\"id\":\"A\",\"ts\":\"2026-07-01T00:%02d:00Z\",\"v\":%d}".formatted(value, value);
    }

    @Test
    void goesOnWithAllThatTheWiderTopicsTasksHadRead() {
        Topic narrow = rig.topic("narrow", 1).send(reading(1));
        Topic wide = rig.topic("wide", 3).sendTo(2, reading(2));
        TopicView out = rig.view("out");
        try (LocalService first = rig.start(NARROW)) {
            out.awaitRows("total", "1");
        }
        try (LocalService widened = rig.start(BOTH)) {
            out.awaitRows("total", "1", "2");
        }
        ServiceSettings settings = ConfigFile.load(rig.config(NARROW), rig.environment("first"), Purpose.SERVE);
        leaveInOutbox(settings, 2, reading(4));
        narrow.send(reading(8));

        ConnectionCheck.Report report = ConnectionCheck.of(settings);
        assertThat(report.problems()).isEmpty();
        try (LocalService narrowed = rig.start(NARROW, "second")) {
            out.awaitRows("total", "1", "2", "4", "8");
            assertThat(report.untried()).containsExactly(rig.name("sums-padding"));

            // It has a task for the new partition already.
            await(SharedBroker.admin()
                    .createPartitions(Map.of(narrow.name(), NewPartitions.increaseTo(2)))
                    .all());
            try (Producer<String, String> informed = SharedBroker.producer(Map.of())) {
                await(informed.send(narrow.record(1, null, reading(16))));
            }
            out.awaitRows("total", "1", "2", "4", "8", "16");
        }
        wide.sendTo(2, reading(32));
        try (LocalService widenedAgain = rig.start(BOTH, "second")) {
            out.awaitRows("total", "1", "2", "4", "8", "16", "32");
        }
        try (Reset reset = new Reset(settings)) {
            reset.carryOut(reset.plan("sums"));
        }
        eventually(() -> assertThat(await(SharedBroker.admin().listTopics().names()))
                .noneMatch(topic -> topic.startsWith(rig.name("sums-"))));
    }

    /** As a commit does that comes between a reading and the next tick, which a test cannot time. */
    private void leaveInOutbox(ServiceSettings settings, int task, String message) {
        Pipeline pipeline = new Pipeline(settings.pipeline("sums"), settings.pipelines());
        long now = System.currentTimeMillis();
        Message read = new Message(
                rig.name("wide"),
                task,
                1,
                now,
                now,
                null,
                Fields.EMPTY,
                message.getBytes(StandardCharsets.UTF_8),
                null);
        ReadingBatch batch = new ReadingBatch(Routed.READINGS.start());
        batch.add(
                pipeline.intake().read(read, now * Times.MILLISECOND).readings().get(0), 1);
        byte[] outbox = Encoder.versioned().count(0).bytes(batch.toBytes()).toBytes();
        try (Producer<byte[], byte[]> producer = new ClientSettings(settings).producer()) {
            await(producer.send(new ProducerRecord<>(rig.name("sums-state-changelog"), task, TaskKeys.OUTBOX, outbox)));
        }
    }
}
