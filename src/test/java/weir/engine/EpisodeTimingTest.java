package weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weir.row.TimeStyle;
import weir.time.Times;

/** When the service raises, closes and withdraws episodes. All times are seconds since the wall clock started. */
class EpisodeTimingTest {
    private static final String COLUMNS = "window_end open revision";
    private static final String ALARM =
            "hold: 10m\nwindow: {while: v > 80, until: v < 75, for: 2m}\naggregates: {peak: max(v)}";
    private static final String SILENCE = "merge: {fields: [v]}\nwindow: {silent: 1m}";

    /** Sends that value now, and again at each interval while that much time passes. */
    private static void report(Live live, Object value, int every, int seconds, int clockOffset) {
        for (int passed = 0; passed < seconds; passed += every) {
            live.read(live.seconds() + clockOffset, value).pass(every + "s");
        }
    }

    @Test
    void anAlarmNeedsNoFurtherMessageToStartOrToEnd() {
        Live live = new Live(ALARM, COLUMNS + " estimated peak").read(0, 85);
        assertThat(live.pass("129s").news()).isEmpty();
        assertThat(live.pass("1s").news()).containsExactly("0 null true 0 false 85");
        assertThat(live.read(130, 99).pass("609s").news()).isEmpty();
        assertThat(live.pass("1s").news()).containsExactly("0 730 false 1 true 99");
    }

    @Test
    void computedRowsKeepTheirKeyAndHaveALengthOnceTheyEnd() {
        Live live = new Live(ALARM + "\ncompute: {minutes: window_seconds / 60}", "open minutes");
        assertThat(live.read(0, 85).pass("3m").read(180, 70).pass("10s").news())
                .containsExactly("0 true null", "0 false 3");
        assertThat(live.lastRows()).containsExactly("0 false 3");
    }

    @Test
    void aStragglerWithinGraceRaisesNothing() {
        Live live = new Live(ALARM, COLUMNS).read(0, 85).pass("128s").read(119, 70);
        assertThat(live.pass("20m").news()).isEmpty();
    }

    @Test
    void aLateReadingWithdrawsAnAlarmAndAnotherBringsItBack() {
        Live live = new Live(ALARM, COLUMNS).read(0, 85).pass("3m");
        assertThat(live.news()).containsExactly("0 null true 0");
        assertThat(live.read(180, 76).read(60, 70).pass("4s").news()).containsExactly("withdrawn");
        assertThat(live.read(60, 90).pass("4s").news()).containsExactly("0 null true 1");
        assertThat(live.harness.sent().stream()
                        .map(sent -> sent.row().identity(TimeStyle.ISO).text()))
                .containsOnly("{\"id\":\"pump\",\"window_start\":\"2026-07-01T00:00:00Z\"}");
    }

    @Test
    void aSilenceIsRaisedClosedAndWithdrawnByItsBacklog() {
        Live live = new Live(SILENCE, COLUMNS + " v").read(0, 7);
        assertThat(live.pass("69s").news()).isEmpty();
        assertThat(live.pass("1s").news()).containsExactly("0 null true 0 7");
        assertThat(live.pass("530s").read(600, 8).pass("10s").news()).containsExactly("0 600 false 1 7");
        for (int time = 570; time > 0; time -= 30) {
            live.read(time, 1).pass("1s");
        }
        assertThat(live.pass("3s").news()).containsExactly("withdrawn");
    }

    @ParameterizedTest
    @ValueSource(strings = {ALARM, SILENCE})
    void downtimeRaisesNothing(String settings) {
        Live live = new Live(settings, COLUMNS).read(0, 85).pass("20s");
        long stoppedAt = live.harness.now();
        live.harness.skip("1h").restart();
        for (int time = 30; time <= 3600; time += 30) {
            // The watermark stands still until the backlog is read.
            live.harness.skip("100ms").tick(time < 1000 ? -Times.NEVER : stoppedAt);
            live.read(time, 70);
        }
        assertThat(live.pass("20s").news()).isEmpty();
    }

    @Test
    void aReplaySendsEachEpisodeOnceAsTheWholeOfItShowsIt() {
        Live live = new Live(ALARM, COLUMNS);
        live.harness.skip("1d").restart();
        List.of("0 85", "180 85", "240 70", "1000 85", "1300 70", "60 70", "2000 85", "2300 70")
                .forEach(reading -> {
                    live.read(Long.parseLong(reading.split(" ")[0]), reading.split(" ")[1]);
                    live.harness.skip("5s").tick(-Times.NEVER);
                });
        assertThat(live.pass("1m").news()).containsExactly("1000 1300 false 0", "2000 2300 false 0");
    }

    @ParameterizedTest
    @CsvSource({"true, true", "true, false", "false, true", "false, false"})
    void aSlowBacklogRaisesNothingThatItsRestTakesBack(boolean alarm, boolean backwards) {
        Live live = new Live(alarm ? ALARM : SILENCE, COLUMNS);
        live.harness.skip("1h").pass("1s");
        for (int step = 0; step <= 60; step++) {
            int place = backwards ? 60 - step : step;
            live.read(50L * place, place % 2 == 0 && place < 60 ? 85 : 70).pass("2s");
        }
        assertThat(live.pass("1m").news()).isEqualTo(alarm ? List.of() : List.of("3000 null true 0"));
    }

    @Test
    void eachBatchOfABacklogDoublesThePauseOnce() {
        Live live = new Live("window: {silent: 1m, grace: 0s}", COLUMNS);
        live.harness.skip("1h").pass("1s");
        assertThat(live.read(0, 1).pass("3s").news()).containsExactly("0 null true 0");
        IntStream.range(0, 10).forEach(tag -> live.read(30, tag));
        assertThat(live.pass("5s").news()).containsExactly("withdrawn");
        assertThat(live.pass("1s").news()).containsExactly("30 null true 0");
    }

    @Test
    void aBacklogHoldsUpNoAlarmThatIsOnTime() {
        Live live = new Live("hold: 10m\nwindow: {while: v > 80, grace: 2s}", COLUMNS);
        live.harness.skip("1h").pass("1s");
        live.read(3601, 85);
        for (int old = 0; old < 3; old++) {
            live.read(old, 70).pass("1s");
        }
        assertThat(live.news()).containsExactly("3601 null true 0");
    }

    @Test
    void neitherDoesABacklogThatKeepsPaceWithTheWallClock() {
        Live live = new Live("hold: 10m\nwindow: {while: v > 80, for: 1m}", COLUMNS).pass("1s");
        report(live.read(1, 85), 70, 1, 71, -3600);
        assertThat(live.news()).containsExactly("1 null true 0");
    }

    /** The second is as late as the first, or a good deal later. Either way the key's horizon goes back before the confirmation. */
    @ParameterizedTest
    @ValueSource(ints = {80, 30})
    void lateReadingsThatBearAnAlarmOutDoNotWithdrawIt(int second) {
        Live live = new Live(ALARM.replace("for: 2m", "for: 2m, grace: 1s"), COLUMNS)
                .read(0, 85)
                .pass("3m");
        assertThat(live.news()).containsExactly("0 null true 0");
        assertThat(live.read(20, 85).pass("1m").read(second, 85).pass("5m").news())
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {80, 30})
    void lateReadingsAfterAnEpisodesEndDoNotOpenItAgain(int second) {
        Live live = new Live("hold: 10m\nwindow: {while: v > 80, gap: 2m, grace: 1s}", COLUMNS);
        live.read(0, 85).pass("10s").read(10, 70).pass("170s").news();
        live.read(5, 85).read(20, 70).pass("1m").read(second, 70).read(6, 85);
        assertThat(live.pass("5m").news()).isEmpty();
    }

    @Test
    void stragglersThatNeverStopHoldUpNoAlarm() {
        Live live = new Live("hold: 10m\nwindow: {while: v > 80}", COLUMNS).pass("20s");
        for (int second = 20; second < 90; second++) {
            live.read(second, second < 80 ? 70 : 85)
                    .read("pump", second - 11, "other", 1)
                    .pass("1s");
        }
        assertThat(live.news()).containsExactly("80 null true 0");
    }

    @ParameterizedTest
    @ValueSource(ints = {-3600, -45, 45, 3600})
    void aClockThatIsOffIsFollowed(int offset) {
        Live live = new Live(SILENCE, COLUMNS);
        report(live, 1, 5, 60, offset);
        report(live, 1, 50, 500, offset);
        assertThat(live.pass("19s").news()).isEmpty();
        assertThat(live.pass("1s").news()).containsExactly(510 + offset + " null true 0");
    }

    @Test
    void oneTimeInTheFutureDoesNotKeepTheClockAhead() {
        Live live = new Live(ALARM, COLUMNS).read(80_000, 70);
        report(live, 70, 10, 60, 0);
        report(live, 85, 10, 60, 0);
        report(live, 70, 10, 600, 0);
        assertThat(live.news()).isEmpty();
        assertThat(live.reasons()).isEmpty();
    }

    @Test
    void recordsFromTheFutureConfirmAsTheyCome() {
        Live live = new Live(ALARM, COLUMNS).read(0, 85).read(180, 85);
        assertThat(live.pass("1s").news()).containsExactly("0 null true 0");
    }

    @Test
    void correctionsStartWhenTheKeyHasMovedPastTheEpisode() {
        Live live = new Live(
                "hold: 1m\nwindow: {while: v == 1, corrections: 40s}\naggregates: {n: count()}", "window_end n");
        report(live, 1, 20, 200, 0);
        live.read(5, 1);
        report(live, 0, 20, 60, 0);
        assertThat(live.read(6, 1).pass("5s").lastRows()).containsExactly("0 200 12");
        report(live, 0, 20, 60, 0);
        assertThat(live.read(7, 0).pass("5s").lastRows()).containsExactly("0 200 12");
        assertThat(live.reasons()).containsExactly("too_late");
    }

    @Test
    void aBacklogLongAfterCorrectionsStillJoinsTheLastEpisode() {
        Live live = new Live("hold: 1m\nwindow: {while: v == 1, corrections: 10s}", "window_end estimated")
                .read(0, 1)
                .pass("10m");
        assertThat(live.lastRows()).containsExactly("0 60 true");
        assertThat(live.read(50, 1).read(100, 0).pass("15s").lastRows()).containsExactly("0 100 false");
    }

    @Test
    void aForgottenKeyLeavesOnlyATraceAndStartsAnew() {
        Live live = new Live("hold: 20s\nforget: 1m\nwindow: {while: v == 1, corrections: 10s}", "window_end revision");
        live.read(0, 1).pass("2m").harness.flush();
        assertThat(live.harness.store().keys()).noneMatch(key -> key[0] == 'H' || key[0] == 'P');
        assertThat(live.read(10, 1).read(120, 1).pass("40s").lastRows()).containsExactly("0 20 1", "120 140 1");
        assertThat(live.reasons()).containsExactly("too_late");
    }

    @Test
    void aSilenceOutlastsForget() {
        Live live = new Live(SILENCE.replace("1m", "1m, corrections: 10s") + "\nforget: 2m", "window_end v")
                .read(0, 7)
                .pass("10m");
        assertThat(live.read(600, 8).pass("10s").lastRows()).containsExactly("0 600 7");
    }

    @Test
    void episodesInRowsWaitForTheNextRow() {
        Live live = new Live("""
                pipelines:
                  - {name: minutes, input: {key: id, time: ts}, window: {size: 1m}, aggregates: {kw: avg(v)}}
                  - {name: peaks, input: {pipeline: minutes}, window: {while: kw > 100}, aggregates: {kwh: 'integral(kw, 1h)'}}
                """, COLUMNS + " estimated kwh");
        report(live, 120, 10, 180, 0);
        report(live, 5, 10, 60, 0);
        report(live, 300, 10, 60, 0);
        assertThat(live.pass("3m").news())
                .containsExactly(
                        "0 null true 0 false 2.0",
                        "0 180 false 1 false 6.0",
                        "240 null true 0 false 5.0",
                        "240 300 false 1 true 5.0");
    }

    @Test
    void anEpisodeOfMonthsStillCountsInARollUpThatOthersHaveMovedOn() {
        Live live = new Live("""
                pipelines:
                  - {name: outages, input: {key: id, time: ts}, window: {silent: 1h}, compute: {s: window_seconds}}
                  - {name: days, input: {pipeline: outages, key: []}, window: {size: 1d}, aggregates: {s: sum(s)}}
                """, "s");
        live.read("dead", 0, "v", 1);
        for (int day = 0; day < 45; day++) {
            live.read(86_400L * day, 1);
            // The retention clock runs only while the watermark keeps up.
            for (int tick = 0; tick < 8640; tick++) {
                live.harness.skip("10s").tick(live.harness.now());
            }
        }
        live.read("dead", 45 * 86_400L, "v", 1).pass("5m");
        assertThat(live.reasons()).isEmpty();
        assertThat(live.lastRows()).startsWith("0 " + 46 * 86_400);
    }

    @Test
    void aNewAggregateIsNullUntilAnEpisodeHasOnlyReadingsOfItsConfig() {
        String before = "hold: 1m\nwindow: {while: v == 1}\naggregates: {n: count()}";
        Live live = new Live(before, "n grew");
        live.harness.send("{\"id\":1,\"ts\":1782864000,\"v\":1,\"c\":5}");
        live.pass("20s").harness.restart(Live.config(before.replace("count()", "count(), grew: increase(c)")));
        for (int second = 20; second <= 60; second += 10) {
            live.harness.send("{\"id\":1,\"ts\":%d,\"v\":%d,\"c\":%d}"
                    .formatted(1782864000 + second, second % 30 == 0 ? 0 : 1, second));
            live.pass("10s");
        }
        assertThat(live.lastRows()).containsExactly("0 2 null", "40 2 20");
    }
}
