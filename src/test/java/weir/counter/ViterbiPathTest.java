package weir.counter;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import weir.counter.CounterSimulator.Profile;
import weir.counter.CounterSimulator.Reading;
import weir.testing.Seeds;
import weir.time.Times;

/** A path leaves out the work that cannot change its answer. */
class ViterbiPathTest {
    private static final String ONE_FALL = "1000 1010 1005 1020 1030 1040 1050 1060 1070 1080";

    /** The first reading is the decided one. */
    private static ViterbiPath path(List<Reading> readings) {
        List<Run> runs = IntStream.range(0, readings.size())
                .mapToObj(at ->
                        Run.of(Judged.moment(readings, at), readings.get(at).value()))
                .toList();
        Run[] undecided = runs.subList(1, runs.size()).toArray(new Run[0]);
        return new ViterbiPath(new Anchor(runs.get(0), null), Times.NEVER, undecided, new Pace(), Judged.PLAIN);
    }

    @Test
    void itStopsWhereTooFewRunsCanBeTrueAndCanGoOnFromThere() {
        ViterbiPath path = path(Judged.parse(ONE_FALL));
        assertThat(path.trueRuns(Stretch::soFar, 9)).isEmpty();
        assertThat(path.trueRuns(Stretch::soFar, 8)).hasSize(8);
    }

    @Test
    void itWeighsNoEndingThatTakesAPlainClimbForSpikes() {
        List<Stretch> weighed = new ArrayList<>();
        path(Judged.parse(ONE_FALL)).trueRuns(ending -> weighed.add(ending) ? ending.soFar() : 0, 0);
        assertThat(weighed).isEmpty();
    }

    @Test
    void theFirstVerdictsAreTheSameHoweverManyAreAskedFor() {
        Seeds.repeat(8, random -> {
            List<Reading> readings = CounterSimulator.faulty(Seeds.pick(random, Profile.values()), random.nextLong(), 4)
                    .readings();
            for (int from = 0; from + 12 <= readings.size(); from++) {
                ViterbiPath path = path(readings.subList(from, from + 12));
                List<TrellisNode> trueRuns = path.trueRuns(Stretch::soFar, 0);
                int count = 1 + random.nextInt(10);
                assertThat(path.verdicts(trueRuns, Stretch::soFar, count))
                        .isEqualTo(path.verdicts(trueRuns, Stretch::soFar, 11).subList(0, count));
            }
        });
    }
}
