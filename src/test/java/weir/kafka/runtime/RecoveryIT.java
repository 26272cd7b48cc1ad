package weir.kafka.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Messages.reading;
import static weir.testing.Rig.eventually;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import weir.kafka.Failed;
import weir.testing.LocalService;
import weir.testing.Rig;
import weir.testing.SharedBroker;
import weir.testing.Topic;
import weir.testing.TopicView;
import weir.testing.WeirProcess;

/** A pipeline that stops within a running service starts again by itself, or else the service ends. */
public class RecoveryIT {
    public static final String SUMS = ServiceIT.SUMS.replace("{size: 1m}", "{size: 1m, grace: 0s}");

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void goesOnWhenItsInputIsDeletedAndCreatedAgain() throws IOException {
        // A commit in a deleted topic is retried for this long.
        rig.variable("KAFKA_TRANSACTION_TIMEOUT_MS", "600000").variable("KAFKA_MAX_BLOCK_MS", "600000");
        Topic in = rig.topic("in", 2).send("A", reading("A", 1, 1));
        LocalService weir = rig.start(SUMS);
        TopicView out = rig.view("out");
        out.awaitRows("total", "1");

        delete(in);
        eventually(() -> assertThat(weir.get("/health/ready").body()).contains("waiting for the topic"));
        rig.topic("in", 2).send("A", reading("A", 2, 1));
        out.awaitRows("total", "2");

        // Nearly every deletion makes a last commit fail, after which the local state must go.
        Path witness = Files.createFile(
                Path.of(rig.environment("first").get("KAFKA_STATE_DIR"), rig.name("sums"), "0_0", "witness"));
        for (int total = 3; total < 8 && Files.exists(witness); total++) {
            delete(in);
            rig.topic("in", 2).send("A", reading("A", total, 1));
            out.awaitRows("total", Integer.toString(total));
        }
        assertThat(witness).doesNotExist();
        weir.awaitReady();
    }

    @Test
    void restartsWithTheLastGoodCatalogAndLeavesOtherPipelinesAlone() {
        rig.file("catalog.csv", "sensor_id,device_id,input_label,divider\n1,*,fuel,2\n");
        Topic in = rig.topic("in", 1);
        Topic levels = rig.topic("levels", 1);
        LocalService weir = rig.start(SUMS + """
                  - name: tanks
                    input: {topic: @levels, key: [device_id, sensor_name], time: ts}
                    sensors: {catalog: catalog.csv}
                    window: {size: 1m, grace: 0s}
                    output: {topic: @tanks}
                """);
        weir.awaitReady();

        rig.file("catalog.csv", "sensor_id,device_id,input_label,divider\n1,*,fuel,two\n");
        SharedBroker.await(SharedBroker.admin()
                .createPartitions(Map.of(levels.name(), NewPartitions.increaseTo(2)))
                .all());
        levels.sendTo(1, "{\"device_id\":1,\"sensor_name\":\"fuel\",\"ts\":1782864000,\"value\":10}");
        rig.view("tanks").awaitRows("value_avg", "5.0");
        in.send(reading("A", 1, 1));
        rig.view("out").awaitRows("total", "1");
    }

    @Test
    void isNotReadyWhileATaskDoesNotCommitAndEndsIfItCannotBeStopped() {
        rig.variable("KAFKA_PRODUCER_INTERCEPTOR_CLASSES", Saboteur.class.getName())
                .variable("KAFKA_NUM_STREAM_THREADS", "2")
                .variable("KAFKA_COMMIT_INTERVAL_MS", "200")
                .variable("KAFKA_TRANSACTION_TIMEOUT_MS", "3000")
                .variable("KAFKA_CONSUMER_REQUEST_TIMEOUT_MS", "30000")
                .variable("KAFKA_PRODUCER_REQUEST_TIMEOUT_MS", "30000")
                .variable("KAFKA_ADMIN_REQUEST_TIMEOUT_MS", "10000")
                .variable("KAFKA_REQUEST_TIMEOUT_MS", "0");
        // The second task only routes.
        rig.topic("sums-routed", 1);
        Topic in = rig.topic("in", 2);
        LocalService weir = rig.start(SUMS);
        rig.closing(() -> Saboteur.blocks = false);
        weir.awaitReady();

        Saboteur.blocks = true;
        eventually(() -> assertThat(weir.get("/health/ready").body())
                .contains("\"ready\":false", "partition 1 has not committed for over 3 s"));
        assertThat(weir.metric("weir_ready")).isZero();
        Saboteur.blocks = false;
        weir.awaitReady();

        Saboteur.blocks = true;
        eventually(() -> assertThat(weir.get("/health/ready").body()).contains("has not committed"));
        delete(in);
        assertEnds(weir, "sums: its threads have not ended");

        // They must be done with the state folder before the rig deletes it.
        Saboteur.blocks = false;
        eventually(() -> assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().startsWith(rig.name("sums"))));
    }

    @Test
    void endsWhenAStartFailsWithAnErrorOrLeavesTheStateFolderLocked() {
        rig.variable("KAFKA_PRODUCER_INTERCEPTOR_CLASSES", Unloadable.class.getName())
                .topic("in", 1);
        assertEnds(rig.start(SUMS, "error"), "NoClassDefFoundError: a/Library");

        // Only Streams makes this client, and by then it has locked the folder.
        WeirProcess locked = rig.variable("KAFKA_PRODUCER_INTERCEPTOR_CLASSES", "")
                .variable("KAFKA_RESTORE_CONSUMER_INTERCEPTOR_CLASSES", "java.lang.String")
                .serve(SUMS);
        assertThat(locked.status()).isOne();
        assertThat(locked.log()).contains("weir cannot go on", ".lock locked");
    }

    private static void assertEnds(LocalService weir, String reason) {
        assertThat(CompletableFuture.runAsync(weir.service()::await, work -> new Thread(work).start()))
                .failsWithin(Rig.PATIENCE)
                .withThrowableOfType(ExecutionException.class)
                .withCauseInstanceOf(Failed.class)
                .withMessageContaining(reason);
    }

    /** Holds up the thread that writes to partition 1 of a changelog. */
    public static class Saboteur implements ProducerInterceptor<byte[], byte[]> {
        static volatile boolean blocks;

        @Override
        public ProducerRecord<byte[], byte[]> onSend(ProducerRecord<byte[], byte[]> record) {
            while (blocks && record.topic().endsWith("-changelog") && record.partition() == 1) {
                Utils.sleep(20);
            }
            return record;
        }

        @Override
        public void configure(Map<String, ?> settings) {}

        @Override
        public void close() {}
    }

    public static final class Unloadable extends Saboteur {
        @Override
        public void configure(Map<String, ?> settings) {
            throw new NoClassDefFoundError("a/Library");
        }
    }

    private static void delete(Topic topic) {
        SharedBroker.await(
                SharedBroker.admin().deleteTopics(List.of(topic.name())).all());
    }
}
