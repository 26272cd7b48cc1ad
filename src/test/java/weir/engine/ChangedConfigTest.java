package weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weir.testing.Rows;

/** Settings that change between two runs on one store, in cases that are worked out by hand. */
class ChangedConfigTest {
    private static String with(String aggregates) {
        return Live.config("window: {size: 10s, grace: 0s}\naggregates: {" + aggregates + "}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    total: sum(v)                   | x: max(v)      | 9
                    total: sum(v)                   | x: collect(v)  | [6,9]
                    total: sum(v)                   | x: increase(v) | 3
                    total: sum(v), all: collect(v)  | x: max(v)      | 9
                    total: sum(v), all: collect(v)  | x: increase(v) | 3
                    """)
    void aNewAggregateIsNullInWindowsBegunBeforeIt(String before, String added, String result) {
        Live live = new Live(with(before), "total x");
        live.read(0, 1).read(1, 2).harness.restart(with(added + ", " + before));
        live.read(2, 4).read(10, 6).read(11, 9).pass("1m");
        assertThat(live.lastRows()).containsExactly("0 7 null", "10 15 " + result);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"x: max(v)", "x: collect(v)", "x: increase(v)", "'\"*_x\": avg(*)'"})
    void aRemovedAggregateLeavesTheOthersWhole(String removed) {
        Live live = new Live(with(removed + ", total: sum(v)"), "total x");
        live.read(0, 1).read(10, 2).harness.restart(with("total: sum(v)"));
        live.read(1, 4).read(11, 8).pass("1m");
        assertThat(live.lastRows()).containsExactly("0 5 null", "10 10 null");
    }

    @Test
    void oneThatMissedReadingsWhileItWasGoneStaysNull() {
        Live live = new Live(with("total: sum(v), x: count()"), "total x");
        live.read(0, 1).harness.restart(with("total: sum(v)"));
        live.read(1, 2).harness.restart(with("total: sum(v), x: count()"));
        assertThat(live.read(2, 4).pass("1m").lastRows()).containsExactly("0 7 null");
    }

    @Test
    void aNewNameKeepsTheFigureAndANewFunctionDoesNot() {
        Live live = new Live(with("total: sum(v), x: sum(w)"), "total x");
        live.read(0, 1).harness.restart(with("x: sum(v), total: avg(v)"));
        assertThat(live.read(1, 2).pass("1m").lastRows()).containsExactly("0 null 3");
    }

    @Test
    void aLateReadingDoesNotMixTwoFormulas() {
        String before = "merge: {fields: [v]}\nderive: {p: v * 2}\n" + with("total: sum(p), n: count()");
        Live live = new Live(before, "total n w");
        live.read(0, 5).read(1, 7).read(10, 1).pass("1m");
        live.harness.restart(Live.config(before.replace("[v]", "[w]").replace("v * 2", "w * 10")));
        live.read("pump", 2, "w", 2).read("pump", 20, "w", 3).pass("1m");
        assertThat(live.lastRows()).containsExactly("0 null 3 2", "10 null 1 null", "20 30 1 3");
    }

    @Test
    void anotherLayoutOfAFormulaIsNoChange() {
        Live live = new Live("derive: {p: v*2}\n" + with("total: sum(p)"), "total");
        live.read(0, 1).harness.restart("derive: {other: v + 1, p: v  *  2}\n" + with("total: sum(p)"));
        assertThat(live.read(1, 2).pass("1m").lastRows()).containsExactly("0 6");
    }

    @Test
    void aCounterBeginsAnewWithItsFormulaAndLeavesEarlierRowsAlone() {
        Live live = new Live("derive: {p: v * 10}\n" + with("x: increase(p)"), "x estimated");
        live.read(0, 100).read(5, 101).read(10, 102).read(15, 103).pass("1m");
        live.harness.restart("derive: {p: v * 9.8}\n" + with("x: increase(p)"));
        live.read(20, 105).read(30, 110).read(40, 115).pass("1m");
        assertThat(live.lastRows())
                .containsExactly("0 20 false", "10 10 false", "20 null false", "30 49.0 false", "40 0.0 true");
    }

    @ParameterizedTest
    @ValueSource(strings = {"increase", "change"})
    void aRowThatSharesAStepOfTheOldFormulaStaysAndLaterOnesRecover(String function) {
        String config = "derive: {p: v * %d}\n" + with("x: " + function + "(p)");
        Live live = new Live(config.formatted(1), "x").pass("1h");
        for (int second = 0; second <= 50; second += 5) {
            if (second == 25) {
                live.pass("10s").harness.restart(config.formatted(2));
            }
            live.read(second, 100 + second).pass("1s");
        }
        assertThat(live.pass("1m").lastRows()).containsExactly("0 10", "10 10", "20 null", "30 20", "40 20", "50 0");
    }

    @Test
    void aWildcardLosesOnlyTheFieldThatChanged() {
        Live live = new Live("derive: {p: v * 2}\n" + with("'*_sum': sum(*)"), "v_sum p_sum");
        live.read(0, 1).harness.restart("derive: {p: v * 3}\n" + with("'*_sum': sum(*)"));
        assertThat(live.read(1, 2).read(10, 4).pass("1m").lastRows()).containsExactly("0 3 null", "10 4 12");
    }

    @Test
    void goingBackKeepsWindowsThatTheOtherConfigLeftAlone() {
        String first = "derive: {p: v * 2}\n" + with("total: sum(p)");
        Live live = new Live(first, "total");
        live.read(0, 1).read(10, 1).pass("1m").read(20, 1).pass("1m").harness.restart(first.replace("* 2", "* 3"));
        live.read(21, 1).harness.restart(first);
        live.read(1, 2).read(22, 1).pass("1m");
        assertThat(live.lastRows()).containsExactly("0 6", "10 2", "20 null");
    }

    @ParameterizedTest
    @CsvSource({"drift: 1s, drift: 3s", "'drift: 3s, threshold: 0.01', drift: 3s"})
    void cyclesHaveNoFiguresUntilOneLiesWhollyAfterTheChange(String before, String after) {
        String config = "cycles: {field: v, %s}\n" + with("x: increase(v), n: count()");
        Live live = new Live(config.formatted(before), "cycle_start reset x n");
        for (int second = 2; second < 62; second++) {
            if (second == 15) {
                live.harness.restart(config.formatted(after));
            }
            live.read(second, 10 * ((second - 2) % 10));
        }
        assertThat(live.pass("2m").lastRows().subList(1, 5))
                .containsExactly(
                        "10 null null null null", "20 null null null null", "30 32 true 90 10", "40 42 true 90 10");
    }

    @Test
    void aMergeWithoutAWindowShowsNoValueThatMayHaveBeenReplaced() {
        String both = Live.config("merge: {fields: [v, w], defaults: {w: 0}}");
        Live live = new Live(both, "").pass("1m");
        live.read(0, 1).read("pump", 1, "w", 2).harness.restart(Live.config("merge: {fields: [v]}"));
        live.read("pump", 2, "w", 3).harness.restart(both);
        live.read(3, 4).read("pump", 4, "w", 5).harness.restart(Live.config(""));
        live.read(5, 6).harness.restart(both);
        live.read("pump", 6, "w", 7);
        assertThat(Rows.table(live.harness.lastRows(), "v w"))
                .containsExactly("1 0", "1 2", "1 null", "4 null", "4 5", "6 null", "null 7");
    }

    @Test
    void aRowStaysInTheGroupOfItsRollUp() {
        String before = """
                pipelines:
                  - name: below
                    input: {key: id, time: ts, null_values: [-1]}
                    merge: {fields: [site]}
                    window: {size: 10s}
                    aggregates: {n: count()}
                  - name: above
                    input: {pipeline: below, key: site}
                    window: {size: 1m}
                    aggregates: {n: sum(n)}
                """;
        Live live = new Live(before, "site n");
        live.read("pump", 0, "site", 7).harness.restart(before.replace("-1", "-2"));
        live.read(1, 1).read(60, 1).read("fan", 61, "site", 7).pass("3m");
        assertThat(live.lastRows()).containsExactly("0 7 2", "60 7 2");
        assertThat(live.reasons()).isEmpty();
    }

    @Test
    void completeDoesNotWithdrawARowForAFieldThatWasNotKept() {
        Live live = new Live("merge: {fields: [v], complete: true}\n" + with("n: count()"), "v w n");
        live.read(0, 1)
                .pass("1m")
                .harness
                .restart("merge: {fields: [v, w], complete: true, trigger: w}\n" + with("n: count()"));
        assertThat(live.read(1, 2).pass("1m").lastRows()).containsExactly("0 2 null 2");
    }
}
