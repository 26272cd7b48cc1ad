package weir.kafka.task;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Messages.reading;
import static weir.testing.Messages.utf8;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import weir.config.ServiceSettings;
import weir.engine.state.StateKeys;
import weir.kafka.input.Activity;
import weir.kafka.store.Heartbeat;
import weir.testing.Configs;
import weir.testing.Harness;
import weir.time.Times;

/** Tasks whose input stands still send and store nothing, and their clocks go on all the same. */
class IdleTest {
    private static final ServiceSettings CONFIG = Configs.parse("""
            pipelines:
              - name: below
                input: {topic: in, key: id, time: ts}
                window: {size: 2m, grace: 0s, corrections: 3m}
                aggregates: {total: sum(v)}
                archive: {}
              - name: above
                input: {pipeline: below, key: []}
                window: {size: 4m, grace: 0s}
                aggregates: {total: sum(total)}
                output: {topic: out}
            """);

    private static final int DEVICES = 8;

    private HeapCluster cluster = new HeapCluster(CONFIG, Harness.START, Map.of(), Map.of());

    private void send(long second) {
        IntStream.range(0, DEVICES).forEach(device -> cluster.append("in/0", null, utf8(reading(device, second, 1))));
    }

    private void idleUntil(int second) {
        cluster.idle(Harness.START + second * Times.SECOND - cluster.now(), ".*");
    }

    private List<Heartbeat> heartbeats() {
        return List.of("below-state/0", "below-state/1", "above-state/0", "above-state/1").stream()
                .map(place -> Heartbeat.in(cluster.store(place)))
                .toList();
    }

    private List<Heartbeat> askForHeartbeats() {
        cluster.activity().requestCommit();
        cluster.commit();
        return heartbeats();
    }

    @Test
    void nothingIsSentOrStoredUntilAReaderAsks() {
        send(0);
        idleUntil(20);
        long sent = cluster.appended();
        List<Heartbeat> stored = heartbeats();

        idleUntil(110);

        assertThat(cluster.appended()).isEqualTo(sent);
        assertThat(heartbeats()).isEqualTo(stored);
        assertThat(askForHeartbeats()).extracting(Heartbeat::sentBefore).containsOnly(cluster.now());
    }

    @Test
    void quietKeysAreSentOnTimeAndOnceThroughARollUp() {
        idleUntil(130);
        send(130);
        idleUntil(239);
        assertThat(cluster.messages("out")).isEmpty();

        idleUntil(244);

        assertThat(cluster.messages("out")).hasSize(1);
        assertThat(cluster.lastRows().get(0).get("total").text()).isEqualTo("8");
    }

    @Test
    void aRollUpGoesNoFurtherThanATimerBelowThatHasNotFired() {
        send(0);
        idleUntil(110);

        cluster.idle(30 * Times.SECOND, "above");

        assertThat(askForHeartbeats().subList(2, 4))
                .extracting(Heartbeat::watermark)
                .containsOnly(Harness.START + 120 * Times.SECOND - 1);
    }

    @Test
    void aPromiseDoesNotCoverNewInputOfATaskThatHasStopped() {
        idleUntil(20);
        long stopped = cluster.now();
        send(20);

        cluster.idle(30 * Times.SECOND, "below/1|above");

        assertThat(askForHeartbeats()).extracting(Heartbeat::watermark).containsOnly(stopped);
    }

    @Test
    void aTaskThatWakesToInputOfAnotherIsNotBehind() {
        idleUntil(20);
        cluster.sleep(5 * Times.SECOND);
        long lastWithoutInput = cluster.now();
        send(25);

        cluster.idle(Times.SECOND / 2, "below/1");

        assertThat(askForHeartbeats().get(1).watermark()).isEqualTo(lastWithoutInput);
    }

    @Test
    void aTaskThatStartsAgainNeedsNoWordFromTheOthers() {
        idleUntil(20);
        cluster = new HeapCluster(CONFIG, cluster.now(), cluster.topics(), cluster.stored());

        cluster.idle(30 * Times.SECOND, "below/1");

        assertThat(askForHeartbeats().get(1).watermark()).isEqualTo(cluster.now());
    }

    @Test
    void aPromiseOfAnEarlierRunDoesNotCoverRowsThatAreBeingReplayed() {
        IntStream.range(0, 6000).forEach(device -> cluster.append("in/0", null, utf8(reading(device, 0, 1))));
        idleUntil(10);
        cluster.store("below-state/0").delete(StateKeys.REPLAY);
        cluster = new HeapCluster(CONFIG, cluster.now(), cluster.topics(), cluster.stored());

        cluster.idle(Times.SECOND / 2, "below/0");
        long replaying = cluster.now();
        cluster.idle(10 * Times.SECOND, "above");

        assertThat(askForHeartbeats().subList(2, 4))
                .extracting(Heartbeat::watermark)
                .allMatch(watermark -> watermark <= replaying);
    }

    @Test
    void promisesAreRepeatedAfterARebalance() {
        idleUntil(20);
        int toPeer = cluster.topic("weir-below-routed/1").size();
        int toRollUp = cluster.topic("weir-below-rows/0").size();

        cluster.activity().setRunning(true);
        cluster.idle(Times.SECOND, "below/0");

        assertThat(cluster.topic("weir-below-routed/1")).hasSizeGreaterThan(toPeer);
        assertThat(cluster.topic("weir-below-rows/0")).hasSizeGreaterThan(toRollUp);
    }

    @Test
    void aTaskThatIsWokenIsBusyUntilItHasTicked() throws InterruptedException {
        Activity activity = new Activity();
        activity.setRunning(true);
        activity.idleUntil(0, Times.NEVER);

        activity.wake();
        Thread.sleep(300);

        assertThat(activity.isIdle()).isFalse();
        activity.idleUntil(0, Times.NEVER);
        assertThat(activity.isIdle()).isTrue();
    }

    @Test
    void theRetentionClockRuns() {
        send(0);
        send(120);
        idleUntil(290);
        cluster.append("in/0", null, utf8(reading(0, 1, 1)));
        idleUntil(305);
        assertThat(cluster.messages("dead")).isEmpty();

        cluster.append("in/0", null, utf8(reading(1, 1, 1)));
        idleUntil(310);

        assertThat(cluster.messages("dead")).hasSize(1);
    }
}
