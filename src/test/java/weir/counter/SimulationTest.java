package weir.counter;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumSet;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import weir.counter.CounterSimulator.Fault;
import weir.counter.CounterSimulator.Profile;
import weir.counter.CounterSimulator.Reading;
import weir.counter.CounterSimulator.Series;
import weir.engine.EmitStrategy;
import weir.testing.Harness;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Value;

/** Simulated counters through the engine. {@code -Dweir.seeds=10} gives the figures of docs/counters.md. */
class SimulationTest {
    /** The costs were tuned on seeds below 1,000. Keep these out of any tuning. */
    private static final int FIRST_SEED = 50_000;

    private static final int SEEDS = 20 * Integer.getInteger("weir.seeds", 1);
    private static final int DAYS = 30;
    private static final String DAILY = """
            input: {key: id, time: ts}
            window: {size: 1d}
            aggregates: {grew: increase(v)}
            output: {time_format: epoch_ms}
            """;

    /** Percentages of all days. */
    private record Score(double right, double wrongUnmarked, double estimated) {}

    @ParameterizedTest
    @EnumSource
    void cleanCountersAreExactOrEstimatedAndThatHardlyEver(Profile profile) {
        Score score = score(profile, EnumSet.noneOf(Fault.class), false, 1e-9);
        assertThat(score.right()).isGreaterThan(99.9);
        assertThat(score.wrongUnmarked()).isZero();
        assertThat(score.estimated()).isLessThan(1);
    }

    @ParameterizedTest
    @CsvSource({
        "SOLAR,           97, 1.5, 8",
        "LIFETIME_METER,  96, 2,   18",
        "RAIN_GAUGE,      94, 3,   25",
        "BATCH_TOTALIZER, 91, 2.5, 35"
    })
    void daysWithEveryFaultAreWithinTwoPercentOrEstimated(
            Profile profile, double right, double wrongUnmarked, double estimated) {
        Score score = score(profile, EnumSet.allOf(Fault.class), profile.resetsDaily(), 0.02);
        assertThat(score.right()).isGreaterThan(right);
        assertThat(score.wrongUnmarked()).isLessThan(wrongUnmarked);
        assertThat(score.estimated()).isLessThan(estimated);
    }

    private static Score score(Profile profile, Set<Fault> faults, boolean cycles, double tolerance) {
        int right = 0;
        int wrongUnmarked = 0;
        int estimated = 0;
        for (int seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
            // One day more, so that the last one ends.
            Series series = CounterSimulator.simulate(profile, faults, seed, DAYS + 1);
            Map<Long, Fields> rows = rowsByDay(series, cycles);
            for (long day = 0; day < DAYS * Times.DAY; day += Times.DAY) {
                double truth = (cycles ? series.cycles() : series.days()).getOrDefault(day, 0.0);
                Fields row = rows.get(day);
                boolean isRight =
                        Math.abs(Double.parseDouble(row.get("grew").text()) - truth) <= tolerance * truth + 1e-9;
                boolean isEstimated = row.get("estimated").equals(Value.Bool.TRUE);
                right += isRight ? 1 : 0;
                wrongUnmarked += isRight || isEstimated ? 0 : 1;
                estimated += isEstimated ? 1 : 0;
            }
        }
        double days = SEEDS * DAYS;
        Score score = new Score(100 * right / days, 100 * wrongUnmarked / days, 100 * estimated / days);
        System.out.printf(
                Locale.ROOT,
                "%s with %d kinds of fault: %.2f%% right, %.2f%% wrong and not estimated, %.2f%% estimated%n",
                profile,
                faults.size(),
                score.right(),
                score.wrongUnmarked(),
                score.estimated());
        return score;
    }

    private static Map<Long, Fields> rowsByDay(Series series, boolean cycles) {
        Harness harness =
                new Harness(DAILY + (cycles ? "cycles: {field: v, drift: 3h}" : ""), EmitStrategy.AT_END).skip("100d");
        for (Reading reading : series.readings()) {
            long millis = (Harness.START + reading.time()) / Times.MILLISECOND;
            harness.send(
                    "{\"id\":1,\"ts\":" + millis + ",\"v\":" + reading.value().text() + "}");
        }
        Map<Long, Fields> rows = new HashMap<>();
        for (Fields row : harness.finish().lastRows()) {
            rows.put(Long.parseLong(row.get("window_start").text()) * Times.MILLISECOND - Harness.START, row);
        }
        return rows;
    }
}
