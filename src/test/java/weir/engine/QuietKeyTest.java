package weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import weir.message.Message;
import weir.testing.Harness;
import weir.testing.Messages;
import weir.time.Times;

/** When the wall clock sends a window. */
class QuietKeyTest {
    private static final String MINUTES = "window: {size: 1m, grace: 5s}\naggregates: {total: sum(v)}";

    private final Live live = new Live(MINUTES, "revision total");

    @Test
    void aLiveDeviceIsSentAtEndPlusGrace() {
        assertThat(live.pass("10s").read(10, 3).pass("54s").news()).isEmpty();
        assertThat(live.pass("1s").news()).containsExactly("0 0 3");
        assertThat(live.pass("10m").news()).isEmpty();
    }

    @Test
    void theTimerSurvivesARestart() {
        live.read(0, 3).harness.restart();
        assertThat(live.pass("64s").news()).isEmpty();
        assertThat(live.pass("1s").news()).containsExactly("0 0 3");
    }

    @Test
    void anotherKeyClosesNothing() {
        live.read(0, 3).read("fan", 7200, "v", 1).read("fan", 7300, "v", 2);
        assertThat(live.news()).containsExactly("7200 0 1");
    }

    @Test
    void aClockThatRunsAheadDoesNotWaitToComeTrue() {
        assertThat(live.read(7230, 3).pass("34s").news()).isEmpty();
        assertThat(live.pass("1s").news()).containsExactly("7200 0 3");
    }

    @Test
    void eachFurtherSendWaitsTwiceAsLong() {
        for (int revision = 0; revision < 5; revision++) {
            long wait = 3L << revision;
            assertThat(live.read(-3600, 1).pass(wait - 1 + "s").news()).isEmpty();
            assertThat(live.pass("1s").news()).containsExactly("-3600 " + revision + " " + (revision + 1));
        }
    }

    @Test
    void aClockThatRunsBehindGivesFewRevisions() {
        Live hourly = new Live("window: {size: 1h}\naggregates: {n: count()}", "n");
        for (int reading = 0; reading < 120; reading++) {
            hourly.read(30L * reading - 18_000, 1).pass("30s");
        }
        assertThat(hourly.pass("1m").news()).hasSizeLessThan(7).endsWith("-18000 120");
    }

    @Test
    void aStuckClockThatNeverPausesStillGetsARow() {
        for (int reading = 0; reading < 240; reading++) {
            live.read(-86_400, 1).pass("1s");
        }
        assertThat(live.news()).singleElement().asString().startsWith("-86400 0 ");
    }

    @Test
    void aBacklogOverSeveralPartitionsGivesEachRowOnce() {
        live.harness.skip("1m").partitioned();
        for (int from : new int[] {0, 1, 180}) {
            int partition = from % 2;
            for (int second = from; second < from + 180; second += 20) {
                String json =
                        "{\"id\":\"pump\",\"ts\":%d,\"v\":1}".formatted(Harness.START / Times.SECOND - 86_400 + second);
                live.harness.send(Message.ofLine(partition, second, Messages.utf8(json)));
            }
            live.harness.skip("4s");
        }
        assertThat(live.news()).containsExactly("-86400 0 6", "-86340 0 6");
        assertThat(live.pass("5s").news()).containsExactly("-86280 0 6", "-86220 0 3", "-86160 0 3", "-86100 0 3");
    }

    @Test
    void aReplayGivesNoEarlyRowsHoweverSlowlyItIsRead() {
        for (int second = 0; second < 150; second += 10) {
            live.read(second - 86_400, 1).harness.skip("1m").tick(Harness.START);
        }
        assertThat(live.news()).containsExactly("-86400 0 6", "-86340 0 6");
        assertThat(live.pass("3s").news()).containsExactly("-86280 0 3");
    }

    @Test
    void nothingIsSentUntilAllThatCameBeforeItsTimeIsRead() {
        live.read(0, 1).harness.skip("1h").tick(Harness.START + 64 * Times.SECOND);
        assertThat(live.news()).isEmpty();
        live.harness.tick(Harness.START + 65 * Times.SECOND);
        assertThat(live.news()).containsExactly("0 0 1");
    }

    @Test
    void aCorrectionThatChangesNothingIsNoRevision() {
        assertThat(live.read(0, 3).pass("2m").read(1, 0).pass("1m").news()).containsExactly("0 0 3");
    }

    @Test
    void filledWindowsComeOneByOneUntilTheHoldEnds() {
        Live filled =
                new Live("hold: 150s\nwindow: {size: 1m, grace: 5s}\naggregates: {area: 'integral(v, 1s)'}", "area");
        assertThat(filled.read(0, 2).pass("124s").news()).containsExactly("0 120.0");
        assertThat(filled.pass("1s").news()).containsExactly("60 120.0");
        assertThat(filled.pass("10m").news()).containsExactly("120 60.0");
    }

    @Test
    void aLateValueReachesTheWindowsBetweenItAndOneThatIsDueSooner() {
        Live merged = new Live("merge: {fields: [v, w]}\nwindow: {size: 10s, grace: 0s}", "v w");
        merged.read(0, 1).pass("10s").read("pump", 10, "w", 1).pass("10s").read("pump", 20, "w", 2);
        merged.pass("9s").read(5, 7).pass("1m");
        assertThat(merged.lastRows()).containsExactly("0 7 null", "10 7 1", "20 7 2");
    }

    @Test
    void aCycleIsDueAfterDriftAndGrace() {
        Live cycles = new Live(
                "window: {size: 1m, grace: 5s}\ncycles: {field: v, drift: 10s}\naggregates: {top: max(v)}",
                "top reset");
        assertThat(cycles.read(0, 4).pass("74s").news()).isEmpty();
        assertThat(cycles.pass("1s").news()).containsExactly("0 4 false");
    }

    @Test
    void aRollUpWaitsForTheRowsBelowIt() {
        Live hours = new Live("""
                pipelines:
                  - name: minutes
                    input: {key: id, time: ts}
                    window: {size: 1m, grace: 50s}
                    aggregates: {total: sum(v)}
                  - name: pairs
                    input: {pipeline: minutes}
                    window: {size: 2m, grace: 5s}
                    aggregates: {total: sum(total)}
                """, "revision total covered");
        assertThat(hours.read(0, 1).pass("1m").read(60, 2).pass("114s").news()).isEmpty();
        assertThat(hours.pass("1s").news()).containsExactly("0 0 3 120");
    }

    @Test
    void oneTickDoesBoundedWorkAndLaterOnesTheRest() {
        for (int device = 0; device < 2000; device++) {
            live.read("d" + device, 0, "v", 1);
        }
        long now = live.harness.skip("2m").now();
        assertThat(live.harness.engine().tick(now, now, 100)).isEqualTo(Engine.Left.TIMERS);
        List<String> first = live.news();
        assertThat(first).hasSizeBetween(1, 100);
        assertThat(live.pass("2s").news()).hasSize(2000 - first.size());
    }

    @Test
    void aCorrectionOutOfTheOutputFilterWithdrawsTheRow() {
        Live high = new Live(MINUTES + "\noutput: {filter: {field: total, op: gt, value: 0}}", "revision total");
        high.read(0, 5)
                .pass("2m")
                .read(1, -9)
                .pass("1m")
                .read(2, -1)
                .pass("1m")
                .read(3, 6)
                .pass("2m");
        assertThat(high.news()).containsExactly("0 0 5", "withdrawn", "0 1 1");
    }
}
