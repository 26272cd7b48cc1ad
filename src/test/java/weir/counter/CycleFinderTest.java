package weir.counter;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.counter.CounterSimulator.Profile;
import weir.counter.CounterSimulator.Reading;
import weir.counter.Verdict.Kind;
import weir.time.Times;

class CycleFinderTest {
    private static final long DRIFT = 3 * Times.HOUR;

    /** Each cycle is its end, with a star if no drop was found, and its total. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            late, then early | 0 @12:00 40 @23:00 80 @25:00 88 1 @36:00 40 @46:00 70 0 3 | 25:10 88, 46:10 70, 72:00* 3
            bounce           | 0 @12:00 40 @23:50 80 1 50 0 1 @36:00 40  | 24:20 80, 48:00* 40
            decline          | 0 @12:00 40 @23:40 80 60 20 3 0 @36:00 40 | 24:10 80, 48:00* 40
            empty            | 0 @23:00 80 @24:30 0 @47:00 0 @60:00 40   | 24:30 80, 48:00* 0, 72:00* 40
            missed           | 0 @23:00 80 @47:00 170 @48:15 0 @60:00 40 | 24:00* 80, 48:15 90, 72:00* 40
            restart at noon  | 0 @6:00 30 @12:00 60 0 @23:00 50 @24:20 1 | 24:20 110, 48:00* 1
            dropout          | 0 @12:00 40 @23:00 80 0 81 @36:00 120     | 24:00* 81, 48:00* 39
            hidden           | 0 @12:00 40 @20:00 80 @26:00 12 @30:00 30 | 26:00 80, 48:00* 30
            after the drift  | 0 @12:00 40 @20:00 80 @27:01 0 @30:00 10  | 24:00* 80, 48:00* 10
            at the drift     | 0 @12:00 40 @20:00 80 @27:00 0 @30:00 10  | 27:00 80, 48:00* 10
            left over        | 900 0 @12:00 40 @20:00 80 @24:10 0        | 24:10 80, 48:00* 0
            only a baseline  | @23:00 900 @24:10 0 5                     | 24:10 0, 48:00* 5
            next climb wins  | 0 @12:00 5 @20:00 9 @22:00 0 @25:00 6 @26:00 12 | 22:00 9, 48:00* 12
            """)
    void cyclesEndAtTheirDrops(String name, String readings, String cycles) {
        String found = Judged.of(Judged.parse(readings), Judged.daily(DRIFT)).cycles(DRIFT).values().stream()
                .map(cycle ->
                        cycle.end() / Times.HOUR + ":" + Times.iso(cycle.end()).substring(14, 16)
                                + (cycle.reset() ? " " : "* ") + Math.round(cycle.total()))
                .collect(Collectors.joining(", "));
        assertThat(found).as(name).isEqualTo(cycles);
    }

    @Test
    void aFallToAFloorIsADropOnlyUnderTheThreshold() {
        Judged judged = Judged.of(Judged.parse("0 @12:00 50 @23:50 100 12 13 14"), Judged.daily(DRIFT));
        assertThat(drop(judged, 0.05, null)).isEmpty();
        assertThat(drop(judged, 0.15, null)).hasValue(Times.DAY);
    }

    @Property(tries = 300, seed = "1")
    void steadySegmentsGiveWhatTheirReadingsGive(@ForAll Profile profile, @ForAll long seed) {
        Judged judged = Judged.of(CounterSimulator.faulty(profile, seed, 2).readings(), Judged.daily(DRIFT));
        assertThat(drop(judged, 0.05, new Random(seed))).isEqualTo(drop(judged, 0.05, null));
    }

    /** Of the first day, in segments if there is something to choose their lengths. */
    private static OptionalLong drop(Judged judged, double threshold, Random lengths) {
        CycleFinder finder = new CycleFinder(Times.DAY, DRIFT, threshold);
        List<Reading> readings = judged.readings();
        int at = 0;
        while (at < readings.size() && readings.get(at).time() <= Times.DAY + DRIFT) {
            long first = readings.get(at).time();
            long end = Math.min(
                    first < Times.DAY ? Times.DAY : Times.DAY + DRIFT + 1,
                    lengths == null ? first : first + lengths.nextInt(5) * Times.HOUR);
            double growth = 0;
            double top = -1;
            for (;
                    at < readings.size()
                            && readings.get(at).time() < end
                            && isSteady(judged.verdicts().get(at));
                    at++) {
                if (judged.verdicts().get(at) != null
                        && judged.verdicts().get(at).kind() == Kind.CLIMB) {
                    growth += judged.growth(at);
                    top = Math.max(top, readings.get(at).value().toDouble());
                }
            }
            if (top >= 0) {
                finder.steady(first, growth, top);
            }
            if (at < readings.size() && readings.get(at).time() == first) {
                if (judged.verdicts().get(at) != null) {
                    finder.reading(
                            first, readings.get(at).value(), judged.verdicts().get(at));
                }
                at++;
            }
        }
        return finder.drop();
    }

    private static boolean isSteady(Verdict verdict) {
        return verdict == null || List.of(Kind.CLIMB, Kind.JITTER, Kind.GLITCH).contains(verdict.kind());
    }
}
