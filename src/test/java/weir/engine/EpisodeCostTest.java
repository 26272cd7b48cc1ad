package weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.testing.Harness;
import weir.testing.Rows;
import weir.time.Times;

/** What episodes cost, measured by the store's traffic and size. */
class EpisodeCostTest {
    private static final String SETTINGS =
            "hold: 1h\nwindow: {while: v == 1, corrections: 1s}\naggregates: {n: count(), grew: increase(c), level: time_avg(c)}";

    private static void send(Harness harness, long second, int value) {
        harness.send("{\"id\":1,\"ts\":%d,\"v\":%d,\"c\":%d}"
                .formatted(Harness.START / Times.SECOND + second, value, second + 1_000_000));
    }

    @ParameterizedTest
    @CsvSource({"false, false", "true, false", "false, true", "true, true"})
    void fourTimesTheReadingsCostAboutFourTimesAsMuch(boolean flaps, boolean backwards) {
        assertThat(cost(8000, flaps, backwards)).isLessThan(8 * cost(2000, flaps, backwards));
    }

    private static long cost(int count, boolean flaps, boolean backwards) {
        Harness harness = new Harness(Live.config(SETTINGS.replace("1s", "1d")), EmitStrategy.LIVE).pass("1s");
        for (int at = 0; at < count; at++) {
            send(harness, backwards ? -at : at, flaps ? at % 2 : 1);
            harness.pass(backwards ? Times.MILLISECOND : Times.SECOND);
            if (at % 100 == 0) {
                harness.restart();
            }
        }
        assertThat(harness.finish().flush().lastRows()).hasSize(flaps ? count / 2 : 1);
        return harness.store().traffic();
    }

    @Test
    void aLateReadingCostsOnlyTheEpisodesThatItChanges() {
        Harness harness = new Harness(Live.config(SETTINGS.replace("1s", "1d")), EmitStrategy.LIVE).skip("1d");
        IntStream.range(0, 20_000).forEach(at -> send(harness, 2L * at, at / 50 % 2));
        long before = harness.pass("1m").restart().store().traffic();
        harness.takeSent();
        send(harness, 151, 0);
        assertThat(Rows.table(
                        harness.pass("5s").flush().takeSent().stream()
                                .map(Harness.Sent::shaped)
                                .toList(),
                        "window_start window_end"))
                .containsExactly("100 151", "152 200");
        assertThat(harness.store().traffic() - before)
                .isLessThan(harness.store().bytes() / 10);
    }

    @Test
    void anEpisodeOfMonthsKeepsOnlyItsLastDays() {
        Harness harness = new Harness(Live.config(SETTINGS), EmitStrategy.LIVE);
        long afterTenDays = 0;
        for (int step = 0; step < 90 * 48; step++) {
            send(harness, 1800L * step, 1);
            harness.pass("2s").skip("1798s");
            harness.tick(harness.now());
            afterTenDays = step == 10 * 48 ? harness.flush().store().bytes() : afterTenDays;
        }
        assertThat(harness.flush().store().bytes()).isLessThan(2 * afterTenDays);
        send(harness, 90 * 86_400, 0);
        assertThat(Rows.table(harness.finish().lastRows(), "window_end n grew estimated"))
                .containsExactly("7776000 4320 7776000 false");
    }

    @Test
    void aKeyThatFlapsTakesTurnsWithTheOthers() {
        Harness harness = new Harness(Live.config(SETTINGS), EmitStrategy.LIVE).skip("1d");
        IntStream.range(0, 16_000).forEach(at -> send(harness, at, at % 2));
        harness.send("{\"id\":2,\"ts\":1782864000,\"v\":1}");
        assertThat(harness.skip("1m").engine().tick(harness.now(), harness.now(), 5000))
                .isEqualTo(Engine.Left.TURNS);
        assertThat(harness.sent())
                .hasSizeLessThan(5000)
                .anyMatch(sent -> sent.shaped().get("id").text().equals("2"));
        assertThat(harness.finish().lastRows()).hasSize(8001);
    }
}
