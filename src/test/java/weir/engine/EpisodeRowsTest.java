package weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weir.testing.Harness;
import weir.testing.Rows;
import weir.time.Times;

/** What episodes show of formulas, counters and held values. Each case gives its records as seconds and fields. */
class EpisodeRowsTest {
    private static Harness run(String settings, String records) {
        Harness harness = new Harness(Live.config(settings), EmitStrategy.AT_END);
        for (String record : records.split(";")) {
            String[] parts = (record.strip() + (record.contains("id:") ? "" : " id:1")).split(" ", 2);
            String fields =
                    parts[1].replaceAll("(\\w+):", "\"$1\":").replace(' ', ',').replace('\'', '"');
            harness.send("{\"ts\":" + (Harness.START / Times.SECOND + Long.parseLong(parts[0])) + "," + fields + "}");
        }
        return harness.finish();
    }

    private static List<String> rows(String settings, String columns, String records) {
        return Rows.table(run(settings, records).lastRows(), "window_start window_end " + columns);
    }

    @ParameterizedTest
    @ValueSource(strings = {"jump > 5", "v - prev(v) > 5", "jump > 5 and since(v) < 15 and v > 0"})
    void aConditionCanLookBack(String condition) {
        String settings = "hold: 1m\nderive: {jump: v - prev(v)}\nwindow: {while: '" + condition + "'}\n"
                + "aggregates: {litres: sum(jump), at: time_of_max(jump)}\ncompute: {rate: litres / window_seconds}";
        assertThat(rows(settings, "litres at rate", "0 v:50; 10 v:49; 20 v:80; 25 x:1; 30 v:109; 40 v:109"))
                .containsExactly("20 40 60 20 3");
    }

    @Test
    void countersAreReadAtBothEdgesAndRestartsCountWhole() {
        String settings = "hold: 30s\nwindow: {while: on == 1}\naggregates: {km: increase(km), restarts: resets(km)}";
        assertThat(
                        rows(
                                settings,
                                "km restarts estimated",
                                "0 km:100.5; 10 on:1; 20 km:102.5; 30 on:0; 60 km:106.5; 70 on:1 km:107.5; 80 km:0.5; 90 km:1.5 on:0"))
                .containsExactly("10 30 2.0 0 false", "70 90 1.5 1 false");
    }

    @Test
    void anEdgeFarFromEveryReadingOfTheCounterIsEstimated() {
        String settings =
                "hold: {default: 10m, fields: {km: 20s}}\nwindow: {while: on == 1}\naggregates: {km: increase(km)}";
        assertThat(rows(settings, "km estimated", "0 km:0; 10 on:1; 50 on:0; 100 km:100"))
                .containsExactly("10 50 40 true");
    }

    @Test
    void aBadValueOrAnInvalidRecordEndsAnEpisodeAsEstimated() {
        Harness harness = run(
                "input: {key: id, time: ts, invalid_when: q == 0}\nhold: 1m\nwindow: {while: v > 80}\naggregates: {n: count()}",
                "0 v:85; 10 v:'ERR'; 20 v:85; 30 v:85 q:0; 40 v:85; 45 v:null; 50 v:1");
        assertThat(Rows.table(harness.lastRows(), "window_start window_end estimated n"))
                .containsExactly("0 10 true 1", "20 30 true 1", "40 50 false 2");
        assertThat(harness.reasons()).containsExactly("bad_value");
    }

    @Test
    void aConditionMayReadWhatIsDerivedFromMergedValues() {
        String settings =
                "hold: 1m\nmerge: {}\nderive: {watts: volts * amps}\nwindow: {while: watts > 1000}\naggregates: {peak: max(watts)}";
        assertThat(rows(
                        settings,
                        "peak watts open",
                        "0 volts:200 open:7; 10 amps:6; 20 volts:250; 30 amps:5; 40 amps:1"))
                .containsExactly("10 40 1500 1250 false");
    }

    @Test
    void aFieldWithALongerHoldKeepsItsKeyReporting() {
        assertThat(rows(
                        "hold: {default: 1m, fields: {level: 2h}}\nwindow: {while: level < 10}",
                        "estimated",
                        "0 level:5; 3600 level:4; 7200 level:50"))
                .containsExactly("0 7200 false");
    }

    @Test
    void aStateIsTheSameHoweverItsNumberIsWritten() {
        assertThat(rows("hold: 1m\nwindow: {by: mode}", "mode", "0 mode:1; 10 mode:'1'; 20 mode:1.0; 30 mode:2"))
                .containsExactly("0 30 1", "30 90 2");
    }

    /** One machine is down from 10 to 150 s. Another is down for a part of that, and a third is set up meanwhile. */
    @ParameterizedTest
    @CsvSource({"while: v > 0, 10 150", "by: v, 10 40;40 50;50 150"})
    void aSpanHoldsAgainOnceAShorterOneWithinItHasEnded(String window, String expected) {
        String settings = """
                pipelines:
                  - {name: stops, input: {key: id, time: ts}, hold: 5m, window: {by: v, while: v > 0}}
                  - {name: line, input: {pipeline: stops, key: []}, window: {%s}}
                """.formatted(window);
        String records = "10 v:1; 150 v:0; 20 id:2 v:1; 60 id:2 v:0; 40 id:3 v:2; 50 id:3 v:0";
        assertThat(Rows.table(run(settings, records).lastRows(), "window_start window_end"))
                .containsExactly(expected.split(";"));
    }

    @Test
    void aSilenceBetweenSpansStartsWhereOneEnds() {
        assertThat(rows(
                        "input: {key: id, time: ts, interval: 10s}\nmerge: {}\nwindow: {silent: 5s}",
                        "v",
                        "0 v:1; 10 v:2; 25 v:3; 60 v:4"))
                .containsExactly("35 60 3");
    }
}
