package weir.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import weir.engine.operators.Operators;
import weir.store.Store;
import weir.testing.Configs;
import weir.testing.Fleet;
import weir.testing.Fleet.Event;
import weir.testing.Fleet.Spacing;
import weir.testing.Harness;
import weir.testing.Messages;
import weir.testing.Reference;
import weir.testing.Rows;
import weir.testing.Scenario;
import weir.testing.Scenario.Feature;
import weir.testing.Seeds;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Fields;
import weir.value.SeriesKey;

class SlidingWindowsTest {
    private static final String SUMS =
            "window: {size: 30s, every: 10s, grace: 1s, corrections: 1m}\naggregates: {v: sum(v)}";

    private static Scenario sliding(Random random, Feature feature) {
        return OrderTest.scenario(random, feature)
                .sliding(Seeds.pick(random, 2, 5, 10), 2 + random.nextInt(Seeds.pick(random, 4, 20)));
    }

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"STRICT_MERGE", "CYCLES", "ROLL_UP"})
    void neitherOrderNorARestartChangesARow(Feature feature) {
        Seeds.repeat(
                4,
                random -> OrderTest.check(random, sliding(random, feature), Spacing.USUAL, 1, 5 + random.nextInt(50)));
        Seeds.repeat(1, random -> OrderTest.check(random, sliding(random, feature), Spacing.SPARSE, 1, 12));
    }

    @ParameterizedTest
    @EnumSource(names = {"MERGE", "WEIGHTED", "SPANS", "COUNTER", "PREVIOUS"})
    void forgettingChangesNoRow(Feature feature) {
        Seeds.repeat(
                1,
                random -> OrderTest.checkForgetting(
                        random, OrderTest.scenario(random, feature).sliding(10, 2 + random.nextInt(8))));
    }

    /** The size is longer than the corrections, so kept rows hold panes whose own rows have expired. */
    @Test
    void aReadingCountsInAllOfItsRowsOrInNone() {
        Seeds.repeat(12, random -> {
            Scenario scenario = new Scenario(Set.of(Seeds.pick(random, Feature.COLLECT, Feature.DROP)), 10, 10)
                    .sliding(5, 2 + random.nextInt(12));
            List<Event> events =
                    Fleet.events(random, scenario, Seeds.pick(random, Spacing.USUAL, Spacing.SPARSE), 1, 80);
            Harness harness = new Harness(scenario.yaml("8s"), EmitStrategy.LIVE).skip("2d");
            List<Event> accepted = Fleet.disordered(random, events).stream()
                    .filter(event -> harness.pass("1s")
                            .send(event.message())
                            .rejections()
                            .isEmpty())
                    .toList();
            Rows.assertMatch(harness.finish().lastRows(), Reference.rows(scenario, accepted));
        });
    }

    /** Each sliding window is also a tumbling one of some offset. */
    @Test
    void theRowsAreThoseOfTumblingWindowsWithTheSameEdges() {
        String config = """
                counters: {c: {tolerance: 7s}}
                window: {size: %ds, %s}
                aggregates: {grown: increase(c), net: change(a), why: verdicts(c), p90: 'percentile(a, 90)', "*_n": count(*)}
                """;
        Seeds.repeat(8, random -> {
            int overlap = 2 + random.nextInt(5);
            Scenario faults = new Scenario(Set.of(Feature.COUNTER, Feature.AMBIGUOUS), 10, 10);
            List<Event> events = Fleet.events(random, faults, Spacing.USUAL, 1, 80);
            List<Fields> tumbling = IntStream.range(0, overlap)
                    .mapToObj(step -> rowsOf(config.formatted(5 * overlap, "offset: " + 5 * step + "s"), events))
                    .flatMap(List::stream)
                    .toList();
            Rows.assertMatch(rowsOf(config.formatted(5 * overlap, "every: 5s"), events), Rows.inOrder(tumbling));
        });
    }

    private static List<Fields> rowsOf(String config, List<Event> events) {
        Harness harness = new Harness(Live.config(config), EmitStrategy.AT_END);
        events.forEach(event -> harness.send(event.message()));
        return harness.finish().lastRows();
    }

    @Test
    void aQuietKeyGetsEachRowAtItsEndAndALateReadingRevisesThoseThatHoldIt() {
        Live live = new Live(SUMS, "revision v").read(0, 1).pass("10s");
        assertThat(live.news()).isEmpty();
        assertThat(live.pass("1s").news()).containsExactly("-20 0 1");
        assertThat(live.read(11, 10).pass("10s").news()).containsExactly("-10 0 11");
        assertThat(live.read(5, 100).pass("7s").news()).containsExactly("-20 1 101", "-10 1 111");
        assertThat(live.pass("1h").news()).containsExactly("0 0 111", "10 0 10");
    }

    @Test
    void aReadingIsTooLateOnceAnyOfItsRowsHasExpired() {
        Live live = new Live(SUMS, "v").pass("1000s").read(100, 1).read(900, 1).pass("2m");
        live.read(85, 2).read(125, 4).read(75, 8).read(130, 16).pass("10s");
        assertThat(live.reasons()).containsExactly("too_late", "too_late");
        assertThat(live.lastRows())
                .startsWith("50 8", "60 8", "70 8", "80 1", "90 1", "100 1", "110 16", "120 16", "130 16");
    }

    @Test
    void aRowThatLeavesTheFilterIsWithdrawnUnderItsOwnTimes() {
        Live live = new Live(SUMS + "\noutput: {filter: [{field: v, op: gt, value: 0}]}", "v");
        live.read(0, 1).pass("40s").read(1, -1).pass("7s");
        assertThat(live.harness.sent()).hasSize(6);
        assertThat(live.lastRows()).isEmpty();
    }

    @Test
    void aKeyIsDroppedWithItsPanesAndReturnsAsANewOne() {
        Live live = new Live(SUMS + "\nforget: 5s", "v").read(0, 1).read(10, 2).pass("3m");
        assertThat(live.harness.flush().store().keys()).noneMatch(key -> key[0] == 'H' || key[0] == 'P');
        assertThat(live.read(35, 4).read(40, 8).pass("5s").reasons()).containsExactly("too_late");
        assertThat(live.lastRows()).containsExactly("-20 1", "-10 3", "0 3", "10 2", "20 8", "30 8", "40 8");
    }

    @Test
    void theLimitOnFieldsIsThatOfTheRowAndNotOfAPane() {
        Harness harness = new Harness(
                Live.config("window: {size: 30s, every: 10s}\naggregates: {'*_n': count(*)}"), EmitStrategy.AT_END);
        for (int second : List.of(0, 10)) {
            harness.send(IntStream.range(0, 6000)
                    .mapToObj(field -> "\"f" + second + "_" + field + "\":1")
                    .collect(Collectors.joining(",", "{\"id\":1,\"ts\":" + second + ",", "}")));
        }
        assertThat(harness.reasons()).containsExactly("too_large");
    }

    @Test
    void panesGoWithTheLastRowThatHoldsThem() {
        Live live = new Live(SUMS.replace("30s", "200s"), "v");
        long[] bytes = new long[3];
        for (int second = 0; second < 3 * 1600; second += 10) {
            bytes[second / 1600] =
                    live.read(second, 1).pass("10s").harness.flush().store().bytes();
        }
        assertThat(bytes[2]).isLessThan(bytes[0] * 11 / 10);
        assertThat(live.lastRows()).contains("4000 20");
    }

    @Test
    void aChangeOfConfigLeavesUnknownOnlyWhatItBearsOnAndALateReadingRevisesOnlyItsOwnRows() {
        String config = SUMS.replace("1m", "1d");
        Live live = new Live(config, "v top").pass("1000s");
        IntStream.range(0, 20).forEach(pane -> live.read(10L * pane, 1));
        live.pass("5s")
                .harness
                .restart(Live.config(config.replace("sum(v)", "sum(v), top: max(v)")))
                .takeSent();
        assertThat(live.read(55, 5).pass("10s").news()).containsExactly("30 8 null", "40 8 null", "50 8 null");
        assertThat(live.read(200, 2).read(210, 3).pass("1m").news())
                .containsExactly("180 4 null", "190 6 null", "200 5 3", "210 3 3");
    }

    @Test
    void theViewHasChangesThatAreNotSentYet() {
        Live live = new Live(SUMS, "v")
                .pass("45s")
                .read(0, 1)
                .read(10, 2)
                .read(20, 4)
                .pass("4s")
                .read(1, 10);
        Harness harness = live.harness.flush();
        StateView view = new StateView(harness.engine().context().pipeline(), harness.store(), Operators::of);
        Store.KeyValue head = view.series(new byte[0], new byte[] {-1}, 1).get(0);
        SeriesKey key = new SeriesKey(head.key());
        Interval starts = new Interval(Harness.START - 5 * Times.SECOND, Harness.START + 20 * Times.SECOND);
        List<SeriesView.CurrentRow> rows = view.rows(key, head.value(), starts, 10);
        assertThat(rows)
                .extracting(row -> row.shaped().get("v").text(), SeriesView.CurrentRow::sent)
                .containsExactly(tuple("17", false), tuple("6", true));
        assertThat(rows.get(0).time()).isEqualTo(new Interval(Harness.START, Harness.START + 30 * Times.SECOND));
        assertThat(view.newest(key, head.value()).row().shaped().get("v").text())
                .isEqualTo("4");
    }

    /** The measure is the store's traffic. With a heap of one byte, the series is read anew for each reading. */
    @ParameterizedTest
    @CsvSource({"1000000000, 1.3", "1, 2.5"})
    void aRowCostsAboutTheSameWhateverTheOverlap(long heap, double most) {
        assertThat(cost(1440, heap)).isLessThan(most * cost(6, heap));
    }

    private static double cost(int overlap, long heap) {
        String config = Live.config("window: {size: " + overlap + "s, every: 1s, grace: 0s}\naggregates: {v: sum(v)}");
        Harness harness = new Harness(Configs.parse(config), EmitStrategy.LIVE, heap).skip("1d");
        IntStream.range(0, 3000).forEach(second -> harness.send(Messages.reading("a", second, 1)));
        assertThat(Rows.table(harness.lastRows(), "v")).endsWith("" + overlap);
        return harness.flush().store().traffic();
    }

    @Test
    void theRowsOfLateReadingsAreSentInTurns() {
        Live live = new Live("window: {size: 24m, every: 1s, grace: 0s}\naggregates: {v: sum(v)}", "v");
        live.read(-10_000, 1).read(-9000, 1).pass("5s").news();
        assertThat(live.read(-10_000, 10).read(-9000, 10).news()).hasSizeBetween(1, 1000);
        long now = live.harness.skip("10s").now();
        live.harness.engine().tick(now, now, 500);
        assertThat(live.news()).hasSizeBetween(1, 1500);
        assertThat(live.pass("10s").lastRows()).hasSize(2440).contains("-11439 11", "-10000 22", "-9000 11");
    }
}
