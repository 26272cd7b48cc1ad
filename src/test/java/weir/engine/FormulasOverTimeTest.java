package weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import weir.row.TimeStyle;

/** What {@code prev} and {@code compute} do when rows expire, keys fall silent and the config changes. */
class FormulasOverTimeTest {
    private static final String STEPS = """
            derive: {step: v - prev(v)}
            window: {size: 10s, grace: 0s, corrections: 1h}
            aggregates: {steps: sum(step), n: count()}
            """;

    @Test
    void aLateReadingRevisesTheNextRowThatHasTheField() {
        Live live = new Live(STEPS, "revision steps");
        live.read(0, 1).read("pump", 15, "w", 0).read(45, 10).pass("2m").news();
        assertThat(live.read(5, 4).pass("1m").news()).containsExactly("0 1 3", "40 1 6");
    }

    @Test
    void thePreviousValueOutlastsItsWindow() {
        Live live = new Live(STEPS.replace("1h", "20s"), "steps");
        live.read(0, 1);
        for (int seconds = 10; seconds < 100; seconds += 10) {
            live.read("pump", seconds, "w", 0);
        }
        live.pass("5m").harness.restart();
        assertThat(live.read(300, 8).pass("1m").lastRows()).last().isEqualTo("300 7");
    }

    @Test
    void aReadingIsTooLateOnlyIfAFinalRowWouldHaveHadItAsItsPrevious() {
        Live live = new Live("hold: 30s\n" + STEPS.replace("1h", "20s"), "steps n");
        live.harness.skip("1h");
        live.read(100, 5).read(110, 6).pass("5m");
        live.read(69, 1).read(70, 2).read("pump", 95, "w", 0).read(96, 3).pass("1m");
        assertThat(live.reasons()).containsExactly("too_late", "too_late");
        assertThat(live.lastRows()).containsExactly("60 null 1", "90 null 1", "100 null 1", "110 1 1");
    }

    @Test
    void aNewFormulaIsNullUntilItsPreviousValueIsOfTheNewConfig() {
        Live live = new Live(STEPS.replace("v - prev(v)", "v"), "steps");
        live.read(0, 1).harness.restart(Live.config(STEPS));
        live.read(10, 2).read(11, 4).read(20, 8).pass("1m");
        assertThat(live.lastRows()).containsExactly("0 null", "10 null", "20 4");
    }

    @Test
    void aFormulaOfAPreviousResultTakesAReadingLonger() {
        String twice = STEPS.replace("step: v - prev(v)", "d: 'v - coalesce(prev(v), 0)', step: d - prev(d)");
        Live live = new Live(STEPS.replace("v - prev(v)", "v"), "steps");
        live.read(0, 1).harness.restart(Live.config(twice));
        live.read(10, 2).read(20, 4).read(30, 9).pass("1m");
        assertThat(live.lastRows()).containsExactly("0 null", "10 null", "20 null", "30 3");
    }

    @Test
    void anUnrelatedChangeKeepsThePreviousValue() {
        Live live = new Live(STEPS, "steps");
        live.read(0, 1).harness.restart(Live.config(STEPS.replace("n: count()", "top: max(w)")));
        assertThat(live.read(10, 3).pass("1m").lastRows()).containsExactly("0 null", "10 2");
    }

    @Test
    void aSilenceLongerThanForgetLeavesNoPreviousValue() {
        Live live = new Live("forget: 1m\n" + STEPS, "steps");
        live.read(0, 1).read(60, 3).read(121, 7).pass("5m");
        assertThat(live.lastRows()).containsExactly("0 null", "60 2", "120 null");
    }

    @Test
    void coalesceDoesNotStandInForAFigureThatIsNotKnown() {
        String before = "window: {size: 10s, grace: 0s}\naggregates: {n: count()}";
        String after = before.replace("n: count()", "n: count(), total: sum(v)")
                + "\ncompute: {cost: 'coalesce(total, 0) * 2', twice: n * 2}";
        Live live = new Live(before, "cost twice");
        live.read(0, 1).harness.restart(Live.config(after));
        live.read(1, 2).read("pump", 10, "w", 0).pass("1m");
        assertThat(live.lastRows()).containsExactly("0 null 4", "10 0 2");
    }

    @Test
    void anEpisodeKeepsItsKeyThroughCompute() {
        Live live = new Live(
                "hold: 1m\nwindow: {while: v > 0, grace: 1s}\ncompute: {seconds: window_seconds}", "open seconds");
        live.read(0, 1).pass("20s").read(20, 0).pass("20s");
        assertThat(live.news()).containsExactly("0 true null", "0 false 20");
        assertThat(live.harness.sent())
                .map(sent -> sent.row().identity(TimeStyle.ISO).text())
                .containsOnly("{\"id\":\"pump\",\"window_start\":\"2026-07-01T00:00:00Z\"}");
    }

    @Test
    void aRollUpDoesNotAddUpTheResultsOfTwoFormulas() {
        String config = """
                pipelines:
                  - name: below
                    input: {key: id, time: ts}
                    window: {size: 10s, grace: 0s}
                    aggregates: {kwh: sum(v)}
                    compute: {cost: kwh * 2}
                  - name: above
                    input: {pipeline: below}
                    window: {size: 1m, grace: 0s}
                    aggregates: {kwh: sum(kwh), cost: sum(cost)}
                """;
        Live live = new Live(config, "kwh cost");
        live.read(0, 1).pass("30s").harness.restart(config.replace("* 2", "* 3"));
        live.read(30, 2).read(60, 4).pass("3m");
        assertThat(live.lastRows()).containsExactly("0 3 null", "60 4 12");
    }
}
