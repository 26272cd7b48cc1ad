package weir.kafka.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Rig.eventually;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import weir.testing.Endpoint;
import weir.testing.Rig;
import weir.testing.SharedBroker;
import weir.testing.WeirProcess;

/** Every figure is exact, whatever happens to the instances under load. */
class FailureIT {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void survivesBeingKilled() {
        // A member that is expected back need not wait for its own session to end.
        rig.variable("KAFKA_GROUP_INSTANCE_ID", "only");
        Load load = new Load(rig);
        // Only after the clean stop has RocksDB written anything, so the later kills find state that is on disk but
        // stale.
        for (int round = 0; round < 4; round++) {
            WeirProcess doomed = rig.serve(Load.CONFIG);
            doomed.awaitReady();
            load.awaitProgress();
            if (round == 1) {
                assertThat(doomed.stop()).isZero();
            } else {
                load.awaitProgress();
                doomed.kill();
            }
        }
        WeirProcess last = rig.serve(Load.CONFIG);
        load.verify();
        assertThat(last.log()).doesNotContain("corrupted");
    }

    @Test
    void handsPartitionsToAnInstanceThatJoinsFreezesAndLeaves() {
        // Partitions move at once, and not after a warm-up that is looked at every ten minutes.
        rig.variable("KAFKA_ACCEPTABLE_RECOVERY_LAG", "1000000000");
        rig.variable("KAFKA_SESSION_TIMEOUT_MS", "6000").variable("KAFKA_TRANSACTION_TIMEOUT_MS", "10000");
        Load load = new Load(rig);
        rig.start(Load.CONFIG, "stays");
        load.awaitProgress();

        WeirProcess visitor = rig.serve(Load.CONFIG, "visits");
        awaitWork(visitor);
        visitor.signal("STOP");
        eventually(() -> assertThat(hosts()).isEqualTo(1));
        load.awaitProgress();
        visitor.signal("CONT");
        eventually(() -> assertThat(hosts()).isEqualTo(2));
        awaitWork(visitor);
        assertThat(visitor.stop()).isZero();

        load.awaitProgress();
        load.verify();
    }

    private static void awaitWork(Endpoint instance) {
        instance.awaitReady();
        double before = instance.metric("weir_messages_total");
        eventually(() -> assertThat(instance.metric("weir_messages_total")).isGreaterThan(before + 1000));
    }

    /** How many instances have partitions. */
    private long hosts() {
        String group = rig.name("load");
        return SharedBroker.await(SharedBroker.admin()
                        .describeConsumerGroups(List.of(group))
                        .all())
                .get(group)
                .members()
                .stream()
                .filter(member -> !member.assignment().topicPartitions().isEmpty())
                .map(member -> member.clientId().replaceAll("-StreamThread.*", ""))
                .distinct()
                .count();
    }
}
