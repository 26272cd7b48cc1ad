package weir.counter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import weir.counter.CounterSimulator.Profile;
import weir.counter.CounterSimulator.Series;
import weir.time.Times;

class SimulationTest {
    private static final int SEEDS = 100;
    private static final int DAYS = 30;

    @ParameterizedTest
    @EnumSource
    void cleanCountersAreExact(Profile profile) {
        for (int seed = 0; seed < SEEDS; seed++) {
            Series series = CounterSimulator.clean(profile, seed, DAYS);
            TreeMap<Long, Double> days =
                    Judged.of(series.readings(), rule(profile)).windows(Times.DAY);
            for (Map.Entry<Long, Double> day : series.days().entrySet()) {
                assertThat(days.get(day.getKey()))
                        .as("seed %d, day %d", seed, day.getKey() / Times.DAY)
                        .isCloseTo(day.getValue(), within(1e-6));
            }
        }
    }

    @Test
    void daysWithEveryFaultAreWithinTwoPercent() {
        Map<Profile, Double> shares = new TreeMap<>();
        for (Profile profile : Profile.values()) {
            shares.put(profile, shareOfRightDays(profile));
        }
        System.out.println("Share of days within 2%: " + shares);
        assertThat(shares.get(Profile.SOLAR)).isGreaterThan(0.99);
        assertThat(shares.get(Profile.LIFETIME_METER)).isGreaterThan(0.99);
        assertThat(shares.get(Profile.RAIN_GAUGE)).isGreaterThan(0.96);
        assertThat(shares.get(Profile.BATCH_TOTALIZER)).isGreaterThan(0.94);
        assertThat(shares.values().stream()
                        .mapToDouble(share -> share)
                        .average()
                        .orElseThrow())
                .isGreaterThan(0.97);
    }

    private static double shareOfRightDays(Profile profile) {
        int right = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            // One day more, so that the last cycle ends.
            Series series = CounterSimulator.faulty(profile, seed, DAYS + 1);
            Judged judged = Judged.of(series.readings(), rule(profile));
            TreeMap<Long, Double> totals = judged.windows(Times.DAY);
            if (profile.resetsDaily()) {
                judged.cycles(CounterSimulator.DRIFT).forEach((day, cycle) -> totals.put(day, cycle.total()));
            }
            for (long day = 0; day < DAYS * Times.DAY; day += Times.DAY) {
                double truth = series.cycles().get(day);
                right += Math.abs(totals.get(day) - truth) <= 0.02 * truth ? 1 : 0;
            }
        }
        return (double) right / (SEEDS * DAYS);
    }

    private static CounterRule rule(Profile profile) {
        return profile.resetsDaily() ? Judged.daily(CounterSimulator.DRIFT) : Judged.PLAIN;
    }
}
