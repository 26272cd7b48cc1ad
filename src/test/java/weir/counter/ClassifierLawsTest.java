package weir.counter;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.UnreadableState;
import weir.counter.CounterSimulator.Profile;
import weir.counter.CounterSimulator.Reading;
import weir.time.Moment;
import weir.time.Times;
import weir.value.Num;

class ClassifierLawsTest {
    private static final BiConsumer<Moment, Verdict> IGNORED = (at, verdict) -> {};
    private static final List<CounterRule> RULES = List.of(
            Judged.PLAIN,
            Judged.daily(CounterSimulator.DRIFT),
            Judged.rule(Num.of(256), null),
            new CounterRule(null, null, CycleSettings.DEFAULT_THRESHOLD, 1.0 / Times.SECOND, false));
    private static final String[] EXTREMES =
            "0 -0.0 -1 1e308 -1e308 4.9e-324 9223372036854775807 -9223372036854775808 99999999999999999999999 0.1"
                    .split(" ");

    private record Told(Moment at, Verdict verdict) {}

    @Property(tries = 500, seed = "1")
    void aCounterThatOnlyClimbsIsExactHoweverItIsRead(@ForAll long seed) {
        Random random = new Random(seed);
        List<Reading> readings = new ArrayList<>();
        List<Double> steps = new ArrayList<>();
        long time = 0;
        long value = random.nextInt(1000);
        for (int at = 0; at < 100; at++) {
            long step = at == 0 || (at < 96 && random.nextBoolean()) ? 0 : (long) Math.pow(1000, random.nextDouble());
            time += (long) Math.pow(1000, random.nextDouble()) * Times.SECOND;
            value += step;
            readings.add(new Reading(time, Num.of(value)));
            steps.add((double) step);
        }
        assertSteps(readings, steps);
    }

    /** Each climb has a few steps, and the first climb shows how large they can be. */
    @Property(tries = 1000, seed = "2")
    void aCounterThatClimbsAndResetsIsExact(@ForAll long seed) {
        Random random = new Random(seed);
        int largest = 1 + random.nextInt(1000);
        double resting = random.nextDouble() * 0.9;
        List<Reading> readings = new ArrayList<>(List.of(new Reading(0, Num.ZERO)));
        List<Double> steps = new ArrayList<>(List.of(0.0));
        long value = 0;
        int rises = -20;
        for (int at = 1; at < 300; at++) {
            long step = at == 1
                    ? largest
                    : random.nextDouble() < resting ? 0 : 1 + (long) (Math.pow(random.nextDouble(), 3) * largest);
            if (rises >= 3 && value > 2 * step && random.nextInt(8) == 0) {
                value = 0;
                rises = 0;
            }
            value += step;
            rises += step > 0 ? 1 : 0;
            readings.add(new Reading(at * Times.MINUTE, Num.of(value)));
            steps.add((double) step);
        }
        assertSteps(readings, steps);
    }

    private static void assertSteps(List<Reading> readings, List<Double> steps) {
        Judged judged = Judged.of(readings, Judged.PLAIN);
        List<Double> found = new ArrayList<>();
        for (int at = 0; at < readings.size(); at++) {
            found.add(judged.growth(at));
        }
        assertThat(found).isEqualTo(steps);
    }

    @Property(tries = 150, seed = "3")
    void aCheckpointAtAnyPointChangesNothing(@ForAll long seed) {
        Random random = new Random(seed);
        CounterRule rule = RULES.get(random.nextInt(RULES.size()));
        List<Reading> readings = random.nextBoolean() ? wild(random) : faulty(random, 2);
        Classifier kept = new Classifier(rule);
        Classifier restored = new Classifier(rule);
        for (int at = 0; at < readings.size(); at++) {
            assertThat(feed(restored, readings, at)).isEqualTo(feed(kept, readings, at));
            assertThat(bytes(restored)).isEqualTo(bytes(kept));
            restored = Classifier.read(new Decoder(bytes(restored)), rule);
        }
    }

    @Property(tries = 200, seed = "4")
    void anyReadingsGetOneSoundVerdictForEachRunFromASmallState(@ForAll long seed) {
        Random random = new Random(seed);
        List<Reading> readings = wild(random);
        Classifier judge = new Classifier(RULES.get(random.nextInt(RULES.size())));
        List<Moment> runs = new ArrayList<>();
        List<Told> told = new ArrayList<>();
        BiConsumer<Moment, Verdict> out = (at, verdict) -> told.add(new Told(at, verdict));
        for (int at = 0; at < readings.size(); at++) {
            if (judge.read(Judged.moment(readings, at), readings.get(at).value(), out)) {
                runs.add(Judged.moment(readings, at));
            }
            assertThat(bytes(judge).length).isLessThan(1200);
        }
        judge.provisional(out);
        assertThat(told).extracting(Told::at).isEqualTo(runs);
        assertThat(told)
                .allMatch(one -> one.verdict().growth().number() != null
                        && one.verdict().growth().toDouble() >= 0);
    }

    @Property(tries = 20, seed = "5")
    void aCleanCounterLeavesLittleUndecided(@ForAll long seed) {
        List<Reading> readings = CounterSimulator.clean(Profile.SOLAR, seed, 3).readings();
        Classifier judge = new Classifier(Judged.PLAIN);
        for (int at = 0; at < readings.size() * 7 / 8; at++) {
            feed(judge, readings, at);
        }
        List<Moment> undecided = new ArrayList<>();
        judge.provisional((at, verdict) -> undecided.add(at));
        assertThat(undecided).hasSize(1);
        assertThat(bytes(judge).length).isLessThan(150);
    }

    /** The exceptions are readings that set the fastest rate, or the level before the last restart. */
    @Property(tries = 8, seed = "6")
    void mostLateReadingsAreSoonForgotten(@ForAll Profile profile, @ForAll long seed) {
        Random random = new Random(seed);
        List<Reading> readings = CounterSimulator.faulty(profile, seed, 8).readings();
        List<byte[]> states = states(readings, -1);
        int forgotten = 0;
        for (int round = 0; round < 30; round++) {
            int late = readings.size() / 2 + random.nextInt(readings.size() / 4);
            int dayLater = late + readings.size() / 8;
            forgotten += Arrays.equals(states(readings, late).get(dayLater), states.get(dayLater)) ? 1 : 0;
        }
        assertThat(forgotten).isGreaterThanOrEqualTo(profile == Profile.RAIN_GAUGE ? 22 : 27);
    }

    @Property(tries = 3000, seed = "7")
    void damagedBytesAreRefusedOrUsable(@ForAll long seed) {
        Random random = new Random(seed);
        List<Reading> readings = wild(random);
        CounterRule rule = RULES.get(random.nextInt(RULES.size()));
        Classifier judge = new Classifier(rule);
        for (int at = random.nextInt(30); at < 30; at++) {
            judge.read(Judged.moment(readings, at), readings.get(at).value(), IGNORED);
        }
        byte[] damaged = bytes(judge);
        for (int left = random.nextInt(3); left >= 0; left--) {
            damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
        }
        try {
            judge = Classifier.read(new Decoder(damaged), rule);
        } catch (UnreadableState refused) {
            assertThat(refused).hasMessageStartingWith("stored state cannot be read");
            return;
        }
        BiConsumer<Moment, Verdict> sound =
                (at, verdict) -> assertThat(verdict.growth().toDouble()).isBetween(0.0, Double.MAX_VALUE);
        judge.provisional(sound);
        for (int at = 30; at < 45; at++) {
            judge.read(Judged.moment(readings, at), readings.get(at).value(), sound);
        }
        assertThat(bytes(Classifier.read(new Decoder(bytes(judge)), rule))).isEqualTo(bytes(judge));
    }

    /** After each reading, with one left out. */
    private static List<byte[]> states(List<Reading> readings, int missing) {
        Classifier judge = new Classifier(Judged.PLAIN);
        List<byte[]> states = new ArrayList<>();
        for (int at = 0; at < readings.size(); at++) {
            if (at != missing) {
                judge.read(Judged.moment(readings, at), readings.get(at).value(), IGNORED);
            }
            states.add(bytes(judge));
        }
        return states;
    }

    /** The final verdicts that a reading brings, then the provisional ones. */
    private static List<Told> feed(Classifier judge, List<Reading> readings, int index) {
        List<Told> told = new ArrayList<>();
        BiConsumer<Moment, Verdict> out = (at, verdict) -> told.add(new Told(at, verdict));
        judge.read(Judged.moment(readings, index), readings.get(index).value(), out);
        judge.provisional(out);
        return told;
    }

    private static byte[] bytes(Classifier judge) {
        Encoder out = new Encoder();
        judge.write(out);
        return out.toBytes();
    }

    private static List<Reading> faulty(Random random, int days) {
        Profile profile = Profile.values()[random.nextInt(Profile.values().length)];
        return CounterSimulator.faulty(profile, random.nextLong(), days).readings();
    }

    /** No counter at all: climbs, noise and extremes, at any intervals. */
    private static List<Reading> wild(Random random) {
        List<Reading> readings = new ArrayList<>();
        long time = random.nextLong() % Times.EARLIEST;
        int mood = 0;
        for (int at = 0; at < 200; at++) {
            time += random.nextInt(4) == 0 ? 0 : (long) Math.pow(1e11, random.nextDouble());
            mood = random.nextInt(10) == 0 ? random.nextInt(5) : mood;
            Num value = switch (mood) {
                case 0 -> Num.of(at * 7L);
                case 1 -> Num.of(random.nextInt(3));
                case 2 -> Num.of(random.nextGaussian() * 1000);
                case 3 -> Num.of(5000L - at);
                default -> Num.parse(EXTREMES[random.nextInt(EXTREMES.length)]);
            };
            readings.add(new Reading(time, value));
        }
        return readings;
    }
}
