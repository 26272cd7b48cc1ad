package weir.kafka.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Rig.eventually;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import weir.testing.LocalService;
import weir.testing.Rig;
import weir.testing.SharedBroker;
import weir.testing.Topic;

class IdleIT {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void anIdlePipelineStartsNoTransactionUntilItIsAskedOrGetsInput() {
        Topic in = rig.topic("in", 2).send("{\"id\":1,\"ts\":1700000000,\"v\":1}");
        LocalService service = rig.variable("KAFKA_COMMIT_INTERVAL_MS", "200").start("""
                pipelines:
                  - name: latest
                    input: {topic: @in, key: id, time: ts}
                    output: {topic: @out}
                    archive: {retention: 36500d}
                """);
        rig.view("out").awaitMessages(1);

        eventually(() -> {
            List<Integer> before = producerEpochs();
            long watermark = service.service().watermark("latest");
            Thread.sleep(1500);
            assertThat(service.service().watermark("latest")).isGreaterThan(watermark);
            assertThat(producerEpochs()).isNotEmpty().isEqualTo(before);
        });

        Instant asked = Instant.now();
        String asOf = service.query("latest", "{aggregates: {n: count(v)}}")
                .get("as_of")
                .text();
        assertThat(Instant.parse(asOf)).isAfter(asked.minusMillis(1500));
        in.send("{\"id\":2,\"ts\":1700000000,\"v\":1}");
        rig.view("out").awaitMessages(2);
    }

    /** Each transaction raises its producer's epoch. */
    private List<Integer> producerEpochs() {
        List<String> ids = SharedBroker.await(
                        SharedBroker.admin().listTransactions().all())
                .stream()
                .map(listing -> listing.transactionalId())
                .filter(id -> id.startsWith(rig.name("latest")))
                .toList();
        return SharedBroker.await(SharedBroker.admin().describeTransactions(ids).all()).values().stream()
                .map(transaction -> transaction.producerEpoch())
                .sorted()
                .toList();
    }
}
