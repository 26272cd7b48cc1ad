package weir.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Rig.eventually;
import static weir.testing.SharedBroker.await;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import weir.config.ConfigFile;
import weir.config.Purpose;
import weir.kafka.admin.Reset;
import weir.testing.Configs;
import weir.testing.LocalService;
import weir.testing.Rig;
import weir.testing.SharedBroker;
import weir.testing.TopicView;
import weir.testing.WeirProcess;

/** The oldest release of Kafka that weir supports, and the one before. Only {@code bin/old-brokers-test} runs it. */
class OldBrokersCheck {
    private static final String CONFIG = Configs.SUMS + "    archive: {retention: 400d}\n";

    @RegisterExtension
    final Rig rig = new Rig();

    private OldBroker start(String release, Path folder) throws IOException {
        OldBroker broker = rig.closing(new OldBroker(release, folder));
        rig.variable("KAFKA_BOOTSTRAP_SERVERS", broker.address());
        await(broker.admin()
                .createTopics(List.of(new NewTopic(rig.name("in"), 2, (short) 1)))
                .all());
        return broker;
    }

    private WeirProcess backfill(Path config) {
        return rig.run("backfill", config, "--pipeline", "sums", "--from", "2026-07-01", "--to", "2026-07-02");
    }

    @Test
    void everyCommandRefusesAnOlderOneBeforeItCreatesAnything(@TempDir Path folder) throws IOException {
        OldBroker broker = start("2.4.1", folder);
        Path config = rig.config(CONFIG);
        assertThat(List.of(
                        rig.run("check", "--connect", config),
                        backfill(config),
                        rig.run("reset", config, "--pipeline", "sums", "--yes"),
                        rig.serve(CONFIG)))
                .allSatisfy(command -> {
                    assertThat(command.status()).isEqualTo(2);
                    assertThat(command.log())
                            .contains("the broker at " + broker.address() + " is too old", "Kafka 2.5 or later");
                });
        assertThat(await(broker.admin().listTopics().names())).containsExactly(rig.name("in"));
    }

    @Test
    void theOldestRunsEveryCommandThoughItHasNoTopicIds(@TempDir Path folder) throws IOException {
        OldBroker broker = start("2.5.1", folder);
        assertThat(await(broker.admin().describeTopics(List.of(rig.name("in"))).allTopicNames())
                        .values())
                .allMatch(topic -> topic.topicId().equals(Uuid.ZERO_UUID));
        Path config = rig.config(CONFIG);
        assertThat(rig.run("check", "--connect", config).status()).isZero();
        TopicView out = rig.closing(new TopicView(broker.address(), rig.name("out")));
        String origin;
        send(broker, 0, 1);
        try (LocalService first = rig.start(CONFIG);
                LocalService second = rig.start(CONFIG, "second")) {
            origin = originOf(first);
            assertThat(originOf(second)).isEqualTo(origin);
            send(broker, 1, 2);
            out.awaitRows("id total", "A 3");
        }
        send(broker, 0, 4);
        try (LocalService again = rig.start(CONFIG)) {
            assertThat(originOf(again)).isEqualTo(origin);
            out.awaitRows("id total", "A 7");
            assertThat(backfill(config).status()).isZero();
        }

        eventually(() -> assertThat(
                        rig.run("reset", config, "--pipeline", "sums", "--yes").status())
                .isZero());
        // The instance still has its state folder, which the command did not see.
        try (LocalService afterReset =
                rig.start(CONFIG.replace("key: id", "key: site").replace("@out", "@sites"))) {
            assertThat(originOf(afterReset)).isNotEqualTo(origin);
            rig.closing(new TopicView(broker.address(), rig.name("sites"))).awaitRows("site total", "north 7");
        }
        try (Reset reset = new Reset(ConfigFile.load(config, rig.environment("first"), Purpose.SERVE))) {
            reset.carryOut(reset.plan("sums"));
            assertThat(reset.plan("sums")).isEmpty();
        }
    }

    private static String originOf(LocalService service) {
        service.awaitReady();
        return service.service().partitions("sums").origin();
    }

    private void send(OldBroker broker, int partition, int value) {
        String reading =
                "{\"id\":\"A\",\"site\":\"north\",\"ts\":\"2026-07-01T00:00:0%1$dZ\",\"v\":%1$d}".formatted(value);
        try (Producer<String, String> producer = SharedBroker.producer(Map.of("bootstrap.servers", broker.address()))) {
            await(producer.send(new ProducerRecord<>(rig.name("in"), partition, null, reading)));
        }
    }
}
