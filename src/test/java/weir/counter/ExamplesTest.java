package weir.counter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Locale;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import weir.counter.Judged.Cycle;
import weir.time.Times;
import weir.value.Num;

/** Short series, in which little is known of the counter, written as {@link Judged#parse} takes them. */
class ExamplesTest {
    private static final long DRIFT = 3 * Times.HOUR;

    @ParameterizedTest(name = "{0}")
    @CsvFileSource(resources = "growth.csv", delimiter = '|')
    void growth(String what, String readings, double growth) {
        assertThat(Judged.of(Judged.parse(readings), Judged.PLAIN).total())
                .as(what)
                .isCloseTo(growth, within(1e-9));
    }

    @ParameterizedTest(name = "{0}")
    @CsvFileSource(resources = "wraps.csv", delimiter = '|')
    void wraps(String what, long wrap, String readings, double growth) {
        assertThat(Judged.of(Judged.parse(readings), Judged.rule(Num.of(wrap), null))
                        .total())
                .as(what)
                .isEqualTo(growth);
    }

    @ParameterizedTest(name = "{0}")
    @CsvFileSource(resources = "cycles.csv", delimiter = '|')
    void cycles(String what, String readings, String days) {
        Judged judged = Judged.of(Judged.parse(readings), Judged.daily(DRIFT));
        assertThat(judged.cycles(DRIFT).values().stream()
                        .map(ExamplesTest::describe)
                        .collect(Collectors.joining(" ")))
                .as(what)
                .isEqualTo(days);
    }

    private static String describe(Cycle cycle) {
        long minutes = cycle.end() / Times.MINUTE;
        String drop = cycle.reset() ? String.format(Locale.ROOT, "%d:%02d", minutes / 60, minutes % 60) : "-";
        return drop + "=" + String.format(Locale.ROOT, "%.1f", cycle.total()).replace(".0", "");
    }
}
