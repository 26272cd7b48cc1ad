package weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.engine.operators.window.DroppedSeries;
import weir.testing.Harness;
import weir.testing.Rows;
import weir.testing.Seeds;
import weir.time.Times;

/** {@code corrections}, {@code too_late} and {@code forget}. */
class ForgettingTest {
    private static final String WINDOW = "window: {size: 10s, grace: 0s, corrections: 1m}\n";
    private static final String SUMS = WINDOW + "aggregates: {total: sum(v)}\n";

    private final Live live = new Live(SUMS, "revision total");

    @Test
    void aWindowCanBeCorrectedUntilItIsForgotten() {
        live.read(0, 1).pass("10s").read(10, 2).pass("59s").read(1, 4);
        assertThat(live.reasons()).isEmpty();
        live.pass("70s").read(2, 8).pass("1m");
        assertThat(live.reasons()).containsExactly("too_late");
        assertThat(live.lastRows()).containsExactly("0 1 5", "10 0 2");
    }

    @Test
    void theLastReadingsOfAForgottenStretchOutlastTheFilledWindowsAfterThem() {
        Live meter = new Live("""
                hold: 25s
                window: {size: 10s, grace: 0s, corrections: 1m, fill: true}
                counters: {v: {spread: false}}
                aggregates: {grown: increase(v)}
                """, "grown");
        meter.pass("300s");
        for (int round = 0; round < 4; round++) {
            int start = 50 * round;
            meter.read(start, 100 + start).read(start + 10, 110 + start).pass("5s");
        }
        meter.read(250, 350).pass("3m").news();

        meter.read(255, 355).pass("1m");

        assertThat(meter.news()).containsExactly("250 95");
        assertThat(meter.read(151, 251).reasons()).containsExactly("too_late");
    }

    @Test
    void correctionsStartOnlyWhenTheKeyHasMovedPast() {
        live.read(0, 1).pass("30m").read(1, 2).pass("1m");
        assertThat(live.lastRows()).containsExactly("0 1 3");
    }

    @Test
    void eachChangeRestartsThem() {
        live.read(0, 1).pass("10s").read(10, 0);
        for (int round = 0; round < 4; round++) {
            live.pass("55s").read(1, 1);
        }
        assertThat(live.pass("1m").lastRows()).startsWith("0 4 5");
    }

    @Test
    void neitherAnOutageNorABacklogCounts() {
        live.read(0, 1).pass("10s").read(10, 0).pass("30s").harness.restart().skip("3d");
        for (int minute = 0; minute < 100; minute++) {
            live.harness.skip("1m").tick(live.harness.now() - 30_000_000);
        }
        live.pass("20s").harness.restart();
        assertThat(live.read(1, 2).reasons()).isEmpty();
    }

    @Test
    void timeBeforeARestartStillCounts() {
        live.read(0, 1).pass("10s").read(10, 0).pass("40s").harness.restart();
        assertThat(live.pass("25s").read(1, 2).reasons()).containsExactly("too_late");
    }

    @Test
    void aBacklogIntoWindowsThatNeverHadARowIsNotLate() {
        live.read(-900, 1).read(0, 1).read(10, 1).pass("5m").news();
        live.read(-604_800, 2).read(-500, 3).read(-10, 4).pass("5s");
        assertThat(live.reasons()).isEmpty();
        assertThat(live.news()).containsExactly("-604800 0 2", "-500 0 3", "-10 0 4");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "aggregates: {x: sum(v)}",
                "merge: {}",
                "aggregates: {x: increase(v)}",
                "hold: 5m\naggregates: {x: time_avg(v)}"
            })
    void oneWrongTimestampMakesNoGoodReadingLate(String figures) {
        for (long wrong : new long[] {400, -1_000_000_000}) {
            Live device = new Live(WINDOW + figures, "x");
            device.read(0, 0).read(wrong, 0);
            for (int second = 20; second < 900; second += 20) {
                device.pass("20s").read(second, second);
            }
            assertThat(device.reasons()).isEmpty();
        }
    }

    @Test
    void aBacklogIsLateOnlyIfAForgottenRowWouldHaveCarriedIt() {
        Live merged = new Live(WINDOW + "merge: {fields: [v, w]}", "v w");
        merged.read(0, 1).pass("10s").read(10, 2).pass("5m");
        assertThat(merged.read(-100, 9).reasons()).isEmpty();
        assertThat(merged.read("pump", -200, "w", 9).reasons()).containsExactly("too_late");
        assertThat(merged.pass("5s").lastRows()).containsExactly("-100 9 null", "0 1 null", "10 2 null");
    }

    @Test
    void aHeldValueIsLateOnlyIfItWouldLastIntoAForgottenRow() {
        Live held = new Live(WINDOW + "hold: 20s\naggregates: {level: time_avg(v)}", "level");
        held.read(5, 1).pass("10s").read(10, 2).pass("5m");
        assertThat(held.read(-20, 9).reasons()).isEmpty();
        assertThat(held.read(-9, 9).reasons()).containsExactly("too_late");
    }

    @Test
    void aCounterReadingBeforeAForgottenWindowIsLate() {
        Live counter = new Live(WINDOW + "aggregates: {used: increase(v)}", "used");
        counter.read(0, 100).pass("10s").read(10, 110).pass("5m");
        assertThat(counter.read(-500, 20).reasons()).containsExactly("too_late");
    }

    @Test
    void mergedValuesOutliveTheirWindows() {
        Live merged = new Live(WINDOW + "merge: {fields: [v, w]}", "v w");
        merged.read("pump", 0, "w", 7);
        for (int second = 10; second <= 600; second += 10) {
            merged.pass("10s").read(second, second).harness.restart();
        }
        assertThat(merged.pass("10s").lastRows()).hasSize(61).endsWith("600 600 7");
    }

    @Test
    void countersAndCyclesGoOnFromForgottenWindows() {
        Live meter = new Live(
                "window: {size: 1m, grace: 0s, corrections: 1m}\ncycles: {field: v, drift: 15s}\naggregates: {used: increase(v)}",
                "cycle_start cycle_end used");
        for (int second = 0; second < 600; second += 5) {
            meter.read(second, (second + 5) % 60).pass("5s");
        }
        meter.read(0, 5).pass("2m");
        assertThat(meter.reasons()).containsExactly("too_late");
        assertThat(meter.lastRows()).startsWith("0 0 55 50", "60 55 115 55").contains("540 535 595 55");
    }

    @Test
    void aSilentKeyIsDroppedWithItsValues() {
        Live merged = new Live(WINDOW + "merge: {fields: [v, w]}\nforget: 5m", "v w");
        merged.read("pump", 0, "w", 7)
                .pass("290s")
                .read(290, 1)
                .pass("290s")
                .read(580, 2)
                .pass("310s");
        assertThat(merged.read(890, 3).pass("10s").lastRows()).endsWith("580 2 7", "890 3 null");
    }

    @Test
    void aKeyThatReturnsAddsToItsRowUntilCorrectionsRunOut() {
        Live hourly = new Live(
                "window: {size: 1h, corrections: 5m}\naggregates: {total: sum(v)}\nforget: 15s", "revision total");
        hourly.read(-7000, 50).pass("1m").read(-6999, 10).pass("4m").harness.restart();
        assertThat(hourly.news()).containsExactly("-7200 0 50", "-7200 1 60");

        assertThat(hourly.pass("2m").harness.engine().cache().size()).isZero();
        hourly.harness.restart();
        hourly.read(-6998, 1).read(-8000, 2).read(-100, 3).pass("1m");

        assertThat(hourly.reasons()).containsExactly("too_late");
        assertThat(hourly.news()).containsExactly("-10800 0 2", "-3600 0 3");
    }

    @Test
    void laterWindowsStartAfreshWhileTheEarlierOnesAreKept() {
        Live meter = new Live(
                "window: {size: 10s, corrections: 1h}\nmerge: {fields: [w]}\naggregates: {used: increase(v)}\nforget: 1m",
                "used w");
        meter.read("pump", 0, "w", 7).read(1, 100).read(2, 105).pass("5m");
        meter.read(300, 900).read(301, 901).pass("1m");
        assertThat(meter.lastRows()).containsExactly("0 5 7", "300 1 null");
    }

    @Test
    void noStepOfAReturnedCounterCrossesItsOldRows() {
        Live meter = new Live(WINDOW + "aggregates: {used: increase(v)}\nforget: 1m", "used");
        meter.read(0, 100).read(1, 400).pass("5m").read(300, 500).read(301, 501);
        assertThat(meter.read(-100, 90).reasons()).containsExactly("too_late");
        assertThat(meter.pass("1m").lastRows()).containsExactly("0 300", "300 1");
    }

    /** Devices come and go with new, late and resent readings. Each row counts all that were not refused. */
    @Test
    void noReturningKeyReplacesARowWithAPartialOne() {
        Seeds.repeat(20, random -> {
            String figures = Seeds.pick(random, "", "merge: {}", "hold: 25s", "cycles: {field: c}");
            boolean spans = figures.isEmpty() && random.nextBoolean();
            String yaml = """
                    pipelines:
                      - name: first
                        input: {key: id, time: ts%s}
                        window: {size: 10s, grace: 1s, corrections: %s}
                        forget: %s
                        aggregates: {total: sum(v)}
                        output: {time_format: epoch_ms}
                        %s
                      - name: second
                        input: {pipeline: first}
                        window: {size: 1m, corrections: 1d}
                        forget: 5s
                        aggregates: {total: sum(total)}
                        output: {time_format: epoch_ms}
                    """.formatted(
                            spans ? ", interval: 1s" : "",
                            Seeds.pick(random, "5s", "40s", "5m"),
                            Seeds.pick(random, "2s", "15s", "1m"),
                            figures);
            boolean rollsUp = random.nextBoolean();
            Harness harness = new Harness(
                    rollsUp ? yaml : yaml.substring(0, yaml.indexOf("  - name: second")), EmitStrategy.LIVE);
            Map<List<Long>, Long> accepted = new HashMap<>();
            for (int count = 0; count < 150; count++) {
                harness.pass(Seeds.pick(random, "1s", "1s", "4s", "20s", "90s"));
                long id = random.nextInt(3);
                long second = harness.now() / Times.SECOND - random.nextInt(Seeds.pick(random, 1, 30, 300, 3000));
                int refused = harness.reasons().size();
                harness.send("{\"id\":%d,\"ts\":%d,\"v\":1}".formatted(id, second));
                if (harness.reasons().size() == refused) {
                    accepted.merge(List.of(id, second), 1L, spans ? Math::max : Long::sum);
                }
                if (random.nextInt(10) == 0) {
                    harness.restart();
                }
            }
            long size = rollsUp ? 60 : 10;
            Map<String, Long> expected = new HashMap<>();
            accepted.forEach(
                    (at, total) -> expected.merge(at.get(0) + " " + at.get(1) / size * size * 1000, total, Long::sum));
            Map<String, Long> totals = new HashMap<>();
            harness.finish().lastRows().stream()
                    .filter(row -> !row.get("total").isNull())
                    .forEach(row -> totals.put(
                            row.get("id").text() + " " + row.get("window_start").text(),
                            Long.parseLong(row.get("total").text())));
            assertThat(totals).as(yaml).isEqualTo(expected);
            Rows.assertRevisionsRise(harness.sent());
        });
    }

    @Test
    void keysThatNeverReturnTakeBoundedRoomAndTheirRowsStayWhole() {
        Live churn = new Live(SUMS + "forget: 1s", "total");
        churn.read("first", -1000, "v", 5).pass("70s");
        IntStream.range(0, DroppedSeries.LIMIT + 500).forEach(key -> churn.read("k" + key, -500, "v", 1));
        churn.pass("70s").harness.restart();
        assertThat(churn.harness.store().keys()).hasSize(2 * DroppedSeries.LIMIT + 3);

        churn.news();
        churn.read("first", -1000, "v", 1).read("new", 100, "v", 2).pass("10s");
        assertThat(churn.reasons()).containsExactly("too_late");
        assertThat(churn.news()).containsExactly("100 2");
    }

    @Test
    void aKeyIsNotDroppedWhileItHasAnUnsentWindow() {
        Live hourly = new Live("window: {size: 1h, corrections: 1m}\naggregates: {total: sum(v)}\nforget: 1m", "total");
        assertThat(hourly.read(0, 3).pass("62m").news()).containsExactly("0 3");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                SUMS,
                WINDOW + "merge: {}\naggregates: {all: collect(v)}",
                WINDOW + "hold: 25s\naggregates: {level: time_avg(v)}",
                WINDOW + "cycles: {field: v}\naggregates: {used: increase(v)}",
                "input: {key: id, time: ts, interval: 2s}\n" + SUMS,
                "merge: {}"
            })
    void theStoreLevelsOffAndEndsWithAFewBytes(String settings) {
        Live steady = new Live(settings + "\nforget: 10m", "");
        long early = 0;
        for (int second = 0; second <= 3000; second += 2) {
            steady.read(second, second % 10).pass("2s").harness.flush();
            early = second == 600 ? steady.harness.store().bytes() : early;
        }
        assertThat(steady.harness.store().bytes()).isLessThan(early * 5 / 4);
        steady.pass("12m").harness.flush();
        assertThat(steady.harness.store().keys()).allMatch(key -> key[0] == 'E' || key[0] == 'S' || key[0] == 'c');
        assertThat(steady.harness.store().bytes()).isLessThan(400);
        assertThat(steady.harness.engine().cache().size()).isZero();
    }

    @Test
    void theStoreLevelsOffWithFilledWindowsBetweenReadings() {
        Live gappy = new Live("""
                hold: 25s
                window: {size: 10s, corrections: 1m}
                aggregates: {mean: time_avg(v)}
                """, "");
        int early = 0;
        for (int second = 0; second <= 6000; second += 30) {
            gappy.read(second, 1).pass("30s").harness.flush();
            early = second == 900 ? gappy.harness.store().keys().size() : early;
        }
        assertThat(gappy.harness.store().keys()).hasSizeLessThanOrEqualTo(early + 2);
    }

    @Test
    void overFilesNothingIsTooLate() {
        Harness file = new Harness(Live.config(SUMS), EmitStrategy.AS_DUE);
        file.send("{\"id\":1,\"ts\":0,\"v\":1}\n{\"id\":1,\"ts\":900000,\"v\":1}")
                .pass("1h");
        assertThat(file.send("{\"id\":1,\"ts\":1,\"v\":1}").reasons()).isEmpty();
    }
}
