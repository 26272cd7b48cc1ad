package weir.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Messages.reading;
import static weir.testing.Rig.eventually;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import weir.testing.LocalService;
import weir.testing.Rig;
import weir.testing.SharedBroker;
import weir.testing.Topic;
import weir.testing.TopicView;

/** A pipeline that stops within a running service starts again by itself, or else the service ends. */
class RecoveryIT {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void goesOnWhenItsInputIsDeletedAndCreatedAgain() {
        // A commit in a deleted topic is retried for this long.
        rig.variable("KAFKA_TRANSACTION_TIMEOUT_MS", "600000").variable("KAFKA_MAX_BLOCK_MS", "600000");
        Topic in = rig.topic("in", 2).send("A", reading("A", 1, 1));
        LocalService weir = rig.start(ServiceIT.SUMS);
        TopicView out = rig.view("out");
        out.awaitRows("total", "1");

        delete(in);
        rig.topic("in", 2).send("A", reading("A", 2, 2));
        out.awaitRows("total", "3");

        delete(in);
        eventually(() -> assertThat(weir.get("/health/ready").body()).contains("waiting for the topic"));
        rig.topic("in", 2).send("A", reading("A", 3, 4));
        out.awaitRows("total", "7");
        weir.awaitReady();
    }

    private static void delete(Topic topic) {
        SharedBroker.await(
                SharedBroker.admin().deleteTopics(List.of(topic.name())).all());
    }
}
