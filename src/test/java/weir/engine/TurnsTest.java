package weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import weir.testing.Harness;
import weir.testing.Seeds;
import weir.time.Times;

/** No key can make the work between two commits grow without bound. */
class TurnsTest {
    private static final String SECONDS = "hold: 2h\nwindow: {size: 1s, grace: 0s}\naggregates: {mean: time_avg(v)}";
    private static final int WORK = 2000;

    @Test
    void aFewReadingsThatFillManyWindowsAreSentOverManyTicksAndOtherKeysMeanwhile() {
        Live live = new Live(SECONDS, "id mean");
        for (int reading = 0; reading < 10; reading++) {
            live.read(7200L * reading - 86_400, reading);
        }
        assertThat(live.news()).hasSizeBetween(1, 1000);
        live.read("other", 0, "v", 7).harness.skip("1s");
        long now = live.harness.now();
        assertThat(live.harness.engine().tick(now, now, WORK)).isEqualTo(Engine.Left.TURNS);
        assertThat(live.news()).contains("0 other 7.0").hasSizeBetween(2, 2 * WORK);

        live.harness.restart().pass("5s");
        List<String> rows = live.lastRows();
        for (int second = 0; second < 72_000; second++) {
            assertThat(rows.get(second)).isEqualTo(second - 86_400 + " pump " + second / 7200 + ".0");
        }
    }

    @Test
    void manyKeysShareOneBudget() {
        Live live = new Live(SECONDS.replace("2h", "500s"), "mean");
        for (int device = 0; device < 200; device++) {
            live.read("d" + device, -9000, "v", 1).read("d" + device, -8000, "v", 2);
        }
        assertThat(live.news()).hasSizeLessThan(12_000);
        assertThat(live.pass("5s").lastRows()).hasSize(200 * 1000);
    }

    @Test
    void noRowIsSentWithinItsGraceHoweverManyWait() {
        Live live = new Live("window: {size: 1s, grace: 1500s}\naggregates: {n: count()}", "n");
        IntStream.range(0, 1400).forEach(second -> live.read(second, 1).pass("1s"));
        assertThat(live.pass("103s").news()).containsExactly("0 1", "1 1", "2 1");
        assertThat(live.pass("1500s").news()).hasSize(1397);
    }

    @Test
    void forgettingSilentKeysStopsAtTheBudgetToo() {
        Live live = new Live(SECONDS.replace("2h", "900s") + "\nforget: 20s", "mean");
        IntStream.range(0, 50).forEach(device -> live.read("d" + device, -5000, "v", 1));
        long before = live.harness.flush().store().traffic();
        long sending = live.pass("10s").harness.flush().store().traffic() - before;
        long most = 0;
        for (int tick = 0; tick < 60; tick++) {
            before = live.harness.store().traffic();
            long now = live.harness.skip("1s").now();
            live.harness.engine().tick(now, now, WORK);
            most = Math.max(most, live.harness.flush().store().traffic() - before);
        }
        assertThat(most).isBetween(sending / 100, sending / 4);
    }

    @Test
    void aLateValueHoldsTheTimeBackUntilTheRowsThatInheritItAreSent() {
        Live live = new Live("merge: {fields: [a, b]}\nwindow: {size: 1m, grace: 0s}", "a b");
        live.read("p", -600, "a", 1).read("p", -540, "b", 1).pass("10s");
        IntStream.range(2, 5)
                .forEach(step -> live.read("p", -540 + step, "b", step).pass("60s"));
        long came = live.harness.now();
        live.read("p", -590, "a", 99).pass("2s").read("p", -530, "b", 7).pass("20s");
        assertThat(live.lastRows()).containsExactly("-600 99 null", "-540 1 4");
        assertThat(live.harness.engine().emittedBefore()).isLessThanOrEqualTo(came);
    }

    @Test
    void aSilentKeyCostsNoMoreForEachWindowAsItsHoldGoesOn() {
        Live live = new Live(SECONDS, "mean").read(0, 1).pass("200s");
        long early = trafficOf(live);
        long late = trafficOf(live.pass("3000s"));
        assertThat(late).isLessThan(2 * early);
        assertThat(live.lastRows()).hasSize(3400);
    }

    private static long trafficOf(Live live) {
        long before = live.harness.store().traffic();
        for (int second = 0; second < 100; second++) {
            live.pass("1s").harness.restart();
        }
        return live.harness.store().traffic() - before;
    }

    /** The oracle adds up, by itself, the readings that had come before the time that the engine names. */
    @Test
    void theRowsSentHoldEveryReadingFromBeforeTheTimeThatTheEngineNames() {
        Seeds.repeat(40, random -> {
            Live live = new Live(
                    "merge: {fields: [w]}\nwindow: {size: 20s, grace: 2s}\naggregates: {n: count()}", "id n w");
            record Read(long at, String id, long window, long second) {}
            List<Read> all = new ArrayList<>();
            for (int step = 0; step < 150; step++) {
                if (random.nextInt(3) == 0) {
                    long second = live.seconds() - Seeds.pick(random, 0, random.nextInt(100));
                    String id = Seeds.pick(random, "a", "b");
                    all.add(new Read(live.harness.now(), id, Math.floorDiv(second, 20) * 20, second));
                    live.read(id, second, "w", second);
                }
                live.pass("1s");
                if (random.nextInt(20) == 0) {
                    live.harness.restart().tick(live.harness.now());
                }
                long asOf = live.harness.engine().emittedBefore();
                Map<String, String[]> rows = new HashMap<>();
                live.lastRows().stream().map(row -> row.split(" ", -1)).forEach(row -> rows.put(row[0] + row[1], row));
                List<Read> due = all.stream()
                        .filter(one -> one.at < asOf && Harness.START + (one.window + 22) * Times.SECOND < asOf)
                        .toList();
                for (Read one : due) {
                    String[] row = rows.get(one.window + one.id);
                    assertThat(Long.parseLong(row[2]))
                            .isGreaterThanOrEqualTo(due.stream()
                                    .filter(other -> other.id.equals(one.id) && other.window == one.window)
                                    .count());
                    assertThat(Long.parseLong(row[3])).isGreaterThanOrEqualTo(one.second);
                }
            }
            assertThat(live.pass("10m").harness.engine().emittedBefore()).isEqualTo(live.harness.now());
        });
    }
}
