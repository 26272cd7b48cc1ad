package weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Aggregates that come, go or move between two runs on one store. */
class ChangedConfigTest {
    private static String with(String aggregates) {
        return Live.config("window: {size: 10s, grace: 0s}\naggregates: {" + aggregates + "}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    total: sum(v)                   | x: max(v)      | 9
                    total: sum(v)                   | x: collect(v)  | [6,9]
                    total: sum(v)                   | x: increase(v) | 5
                    total: sum(v), all: collect(v)  | x: max(v)      | 9
                    total: sum(v), all: collect(v)  | x: increase(v) | 5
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
}
