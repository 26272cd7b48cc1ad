package weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.testing.Harness;
import weir.testing.Rows;

/** A roll-up that comes later than the pipeline which it reads. */
class RollUpReplayTest {
    private static final String ROLL_UP = """
              - name: upper
                input: {pipeline: lower, key: %s}
                window: {size: 1h}
                aggregates: {total: sum(x), rows: count()}
            """;

    private static String lower(String aggregates) {
        return """
                pipelines:
                  - name: lower
                    input: {key: id, time: ts}
                    window: {size: 10s, grace: 0s}
                    aggregates: {%s}
                """.formatted(aggregates);
    }

    private static Live running(String config) {
        Live live = new Live("window: {size: 10s}\naggregates: {x: sum(v)}", "x");
        live.harness.restart(config);
        return live;
    }

    private static List<String> news(Live live, String columns) {
        return Rows.table(
                live.harness.takeSent().stream().map(Harness.Sent::shaped).toList(), columns);
    }

    /** Returns how many steps it took, each after a restart. */
    private static int replay(Harness harness) {
        int steps = 1;
        while (!new RollUpReplay<>(harness.restart().engine()).step(harness.now(), 7)) {
            steps++;
        }
        return steps;
    }

    @ParameterizedTest
    @CsvSource({"sum(v), 4950", "increase(v), 99"})
    void getsEveryKeptWindowInSmallStepsAcrossRestarts(String function, int total) {
        String lower = lower("x: " + function);
        Live live = running(lower);
        for (int at = 0; at < 100; at++) {
            live.pass("10s").read("a", 10L * at, "v", at).read("b", 10L * at, "v", at);
        }
        live.pass("10s");
        int kept = 200;
        live.harness.restart(lower + ROLL_UP.formatted("id")).takeSent();

        assertThat(replay(live.harness)).isGreaterThan(kept / 7);
        assertThat(news(live.pass("1h"), "id total rows"))
                .containsExactly("a " + total + " 100", "b " + total + " 100");
        assertThat(replay(live.harness)).isOne();
    }

    @Test
    void getsAWindowThatWasTouchedAndNotChanged() {
        String lower = lower("x: max(v)");
        Live live = running(lower).read(0, 5).pass("20s").read(1, 3);
        live.harness.restart(lower + ROLL_UP.formatted("id")).takeSent();
        replay(live.harness);
        assertThat(news(live.pass("61m"), "total rows")).containsExactly("5 1");
    }

    @Test
    void takesARowOutOfTheGroupThatItWasReplayedInto() {
        String lower = lower("x: sum(v), size: count()");
        Live live = running(lower).read(0, 5).read(10, 7).pass("30s");
        live.harness.restart(lower + ROLL_UP.formatted("size")).takeSent();
        replay(live.harness);
        live.read(1, 1).pass("61m");
        assertThat(news(live, "size total")).containsExactlyInAnyOrder("1 7", "2 6");
        assertThat(live.reasons()).isEmpty();
    }

    @Test
    void countsOpenWindowsAcrossARestart() {
        Live live = running(lower("x: sum(v)"))
                .read("a", 0, "v", 1)
                .read("b", 1, "v", 1)
                .read("b", 2, "v", 1);
        assertThat(live.harness.restart().engine().context().dirtyWindows().count())
                .isEqualTo(2);
        assertThat(live.pass("20s")
                        .harness
                        .restart()
                        .engine()
                        .context()
                        .dirtyWindows()
                        .count())
                .isZero();
        assertThat(live.read("a", 3, "v", 1)
                        .harness
                        .engine()
                        .context()
                        .dirtyWindows()
                        .count())
                .isOne();
    }
}
