package weir.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.testing.Harness;
import weir.testing.Rows;
import weir.testing.Seeds;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

/** Meters that are read off the edges, with outages. Each window is held against a straight line between two readings. */
class SharedStepsTest {
    private static final String METER = "input: {key: id, time: ts}\naggregates: {grew: increase(v)}\n";
    private static final long START = Harness.START / Times.SECOND;

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void everyWindowIsItsInterpolationAndAllAddUpAtEverySize(boolean whole) {
        Seeds.repeat(6, random -> {
            TreeMap<Long, Double> meter = meter(random, whole);
            for (long size : new long[] {300, 900, 3600, 86_400}) {
                Harness harness = new Harness(
                                METER
                                        + "window: {size: %ds, corrections: 1000d}\noutput: {time_format: epoch_ms}"
                                                .formatted(size),
                                Seeds.pick(random, EmitStrategy.values()))
                        .skip("100d");
                List<Long> times = new ArrayList<>(meter.keySet());
                Collections.shuffle(times.subList(random.nextInt(times.size()), times.size()), random);
                for (long time : times) {
                    harness.send("{\"id\":1,\"ts\":%d,\"v\":%s}".formatted(time, meter.get(time)));
                    if (random.nextInt(20) == 0) {
                        harness.restart().pass("5s");
                    }
                }
                List<Fields> rows = harness.finish().lastRows();
                Rows.assertMatch(rows, interpolated(meter, size, whole));
                assertThat(rows.stream()
                                .mapToDouble(row -> row.get("grew").number().toDouble())
                                .sum())
                        .isCloseTo(
                                meter.lastEntry().getValue()
                                        - meter.firstEntry().getValue(),
                                within(1e-6));
            }
        });
    }

    /** By its time in seconds. It grows at about one pace, but for rests. */
    private static TreeMap<Long, Double> meter(Random random, boolean whole) {
        TreeMap<Long, Double> readings = new TreeMap<>();
        long time = START + random.nextInt(900);
        long hundredths = 5_000_050;
        for (int left = 150; left > 0; left--) {
            readings.put(time, whole ? (double) (hundredths / 100) : hundredths / 100.0);
            long gap = random.nextInt(25) == 0
                    ? random.nextInt(30_000) + 1
                    : Seeds.pick(random, 900 - time % 900, 850 + (long) random.nextInt(100));
            time += gap;
            hundredths += random.nextInt(8) == 0 ? 0 : gap * (1 + random.nextInt(3));
        }
        return readings;
    }

    private static List<Fields> interpolated(TreeMap<Long, Double> meter, long size, boolean whole) {
        List<Fields> rows = new ArrayList<>();
        for (long start = meter.firstKey() / size * size; start <= meter.lastKey(); start += size) {
            long tolerance = Math.min(3600, size * 3 / 4);
            rows.add(Fields.EMPTY
                    .with("window_start", Num.of(start * 1000))
                    .with(
                            "grew",
                            Num.of(valueAt(meter, start + size, whole)
                                    .subtract(valueAt(meter, start, whole))
                                    .doubleValue()))
                    .with(
                            "estimated",
                            Value.Bool.of(
                                    !isSure(meter, start, tolerance) || !isSure(meter, start + size, tolerance))));
        }
        return rows;
    }

    private static BigDecimal valueAt(TreeMap<Long, Double> meter, long edge, boolean whole) {
        long from = Objects.requireNonNullElse(meter.floorKey(edge), meter.firstKey());
        long to = Objects.requireNonNullElse(meter.ceilingKey(edge), meter.lastKey());
        BigDecimal low = BigDecimal.valueOf(meter.get(from));
        BigDecimal step = BigDecimal.valueOf(meter.get(to)).subtract(low);
        return from == to
                ? low
                : low.add(step.multiply(BigDecimal.valueOf(edge - from))
                        .divide(BigDecimal.valueOf(to - from), whole ? 0 : 20, RoundingMode.DOWN));
    }

    private static boolean isSure(TreeMap<Long, Double> meter, long edge, long tolerance) {
        Map.Entry<Long, Double> before = meter.lowerEntry(edge);
        Map.Entry<Long, Double> after = meter.ceilingEntry(edge);
        return !meter.subMap(edge - tolerance, true, edge + tolerance, true).isEmpty()
                || (before != null && after != null && before.getValue().equals(after.getValue()));
    }

    private static Live live(String window) {
        Live live = new Live(METER + "window: " + window, "grew estimated");
        return live.pass("1h");
    }

    @Test
    void windowsWaitForTheirShareWhileOtherFieldsCloseThem() {
        Live meter = live("{size: 10s, corrections: 20s}").read(0, 100).read(5, 105);
        for (int second = 10; second < 60; second += 10) {
            meter.read("pump", second, "other", 1).pass("1m");
        }
        meter.read(60, 160).pass("1m");
        assertThat(meter.lastRows())
                .containsExactly(
                        "0 10 false",
                        "10 10 true",
                        "20 10 true",
                        "30 10 true",
                        "40 10 true",
                        "50 10 true",
                        "60 0 true");
    }

    @Test
    void aReadingThatWouldChangeTheShareOfAnExpiredWindowIsTooLate() {
        Live meter = live("{size: 10s, corrections: 1m}")
                .read(0, 100)
                .read(5, 105)
                .read(15, 115)
                .pass("40s");
        meter.read(25, 125).pass("40s");

        assertThat(meter.read(12, 114).reasons()).containsExactly("too_late");
        assertThat(meter.read(17, 120).pass("10s").reasons()).hasSize(1);
        assertThat(meter.lastRows()).containsExactly("0 10 false", "10 11 false", "20 4 false");
    }

    @Test
    void soIsOneWhoseOwnWindowIsStillOpen() {
        Live meter = live("{size: 10s, corrections: 30s}")
                .read(0, 100)
                .read(5, 105)
                .read(15, 115)
                .pass("40s");

        assertThat(meter.read(10, 114).reasons()).containsExactly("too_late");
        assertThat(meter.pass("1m").lastRows()).containsExactly("0 10 false", "10 5 false");
    }

    @Test
    void aTriggerDoesNotWithholdTheRowsOfAnOutage() {
        Live meter = live("{size: 10s}\nmerge: {fields: [v, fw], trigger: [v]}")
                .read(0, 100)
                .read(10, 110)
                .read("pump", 25, "fw", 7)
                .read(40, 140)
                .pass("1m");

        assertThat(meter.lastRows())
                .containsExactly("0 10 false", "10 10 true", "20 10 true", "30 10 true", "40 0 true");
    }

    @Test
    void aRestartBetweenTwoEdgesLeavesBothRowsEstimated() {
        Live meter = live("{size: 10s}");
        int second = -10;
        for (int value : new int[] {500, 600, 700, 800, 60, 160, 260}) {
            meter.read(second += 10, value);
        }
        assertThat(meter.pass("1m").lastRows())
                .containsExactly(
                        "0 100 false",
                        "10 100 false",
                        "20 100 false",
                        "30 0 true",
                        "40 160 true",
                        "50 100 false",
                        "60 0 true");
    }

    @Test
    void aSwapMarksTheWindowInWhichItsStepBegan() {
        Live meter = live("{size: 10s}");
        int second = -10;
        for (int value : new int[] {900_000, 900_010, 900_020, 900_030, 40_000, 40_010, 40_020}) {
            meter.read(second += 10, value);
        }
        assertThat(meter.pass("1m").lastRows()).contains("20 10 false", "30 0 true", "50 10 false");
    }

    @Test
    void aMeterThatDiesWithinAWindowLeavesItEstimatedHoweverSoonItIsForgotten() {
        Live meter = live("{size: 1m}\nforget: 20s").read(0, 100).read(5, 105).read(10, 110);

        assertThat(meter.pass("2m").lastRows()).containsExactly("0 10 true");
    }

    @Test
    void aSpanGivesNoCoverToAWindowWhoseSumLacksIt() {
        for (String more : List.of("", ", level: time_avg(w)")) {
            Harness harness = new Harness(
                    "input: {key: id, time: ts, end: until}\nwindow: {size: 1h}\naggregates: {kwh: sum(v)%s}"
                            .formatted(more),
                    EmitStrategy.AT_END);
            String span = "{\"id\":1,\"ts\":%d,\"until\":%d,\"v\":%d,\"w\":1}";
            harness.send(span.formatted(START, START + 5400, 100)).send(span.formatted(START + 5400, START + 7200, 1));

            assertThat(Rows.table(harness.finish().lastRows(), "kwh covered")).containsExactly("100 3600", "1 1800");
        }
    }

    @Test
    void aStepAcrossTooManyEdgesCountsWhole() {
        Live meter = new Live(METER + "window: {size: 1s}", "grew estimated")
                .pass("3h")
                .read(0, 0)
                .read(10_001, 500)
                .read(10_002, 500)
                .pass("10s");
        assertThat(meter.lastRows()).containsExactly("0 0 true", "10001 500 true", "10002 0 true");
        assertThat(new Live(METER + "window: {size: 1s}", "grew")
                        .pass("3h")
                        .read(0, 0)
                        .read(10_000, 500)
                        .pass("10s")
                        .lastRows())
                .hasSize(10_001);
    }

    @Test
    void rowsOfAStepThatTurnsOutToHoldARestartAreWithdrawn() {
        Live meter = live("{size: 10s}")
                .read(0, 100)
                .read(5, 105)
                .read(45, 106)
                .read(50, 111)
                .pass("10s");
        assertThat(meter.lastRows()).hasSize(6);

        for (int second = 6; second < 10; second++) {
            meter.read(second, 105 + 100 * (second - 5));
        }
        assertThat(meter.read(55, 116).read(60, 121).pass("10s").lastRows())
                .extracting(row -> row.split(" ")[0])
                .containsExactly("0", "40", "50", "60");
    }
}
