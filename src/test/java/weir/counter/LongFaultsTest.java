package weir.counter;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;
import weir.counter.CounterSimulator.Reading;
import weir.time.Times;
import weir.value.Num;

/** Faults of far more readings than can stay undecided, on a counter that is read each second and climbs by 100. */
class LongFaultsTest {
    private static final int START = 5000;
    private static final int LENGTH = 3000;
    private static final int END = 10_000;
    private static final double WHOLE = 100.0 * END;

    private final Random random = new Random(1);

    private static Judged withFault(LongUnaryOperator during, LongUnaryOperator after) {
        List<Reading> readings = new ArrayList<>();
        for (long second = 0; second <= END; second++) {
            LongUnaryOperator shown = second < START ? value -> value : second < START + LENGTH ? during : after;
            readings.add(new Reading(second * Times.SECOND, Num.of(shown.applyAsLong(100 * second))));
        }
        return Judged.of(readings, Judged.PLAIN);
    }

    private static void assertAllFalse(LongUnaryOperator during) {
        Judged judged = withFault(during, value -> value);
        assertThat(judged.total()).isEqualTo(WHOLE);
        assertThat(judged.resets()).isZero();
        assertThat(judged.glitches()).isEqualTo(LENGTH);
    }

    @Test
    void dropout() {
        assertAllFalse(value -> 0);
    }

    @Test
    void dropoutWithNoise() {
        assertAllFalse(value -> random.nextInt(4));
    }

    @Test
    void errorCode() {
        assertAllFalse(value -> 0xFFFF_FFFFL);
    }

    @Test
    void aDozenReadingsOfGarbage() {
        for (int round = 0; round < 20; round++) {
            LongUnaryOperator garbage =
                    value -> value < 100 * (START + 12) ? 10_000_000 + random.nextInt(1_000_000_000) : value;
            assertThat(withFault(garbage, value -> value).total()).isEqualTo(WHOLE);
        }
    }

    @Test
    void jitterWhileItRests() {
        Judged judged = withFault(value -> 100 * START - random.nextInt(300), value -> value - 100 * LENGTH);
        assertThat(judged.total()).isEqualTo(WHOLE - 100 * LENGTH);
        assertThat(judged.resets() + judged.glitches()).isZero();
    }

    @Test
    void dipThatWanders() {
        assertThat(withFault(value -> 200_000 + random.nextInt(100), value -> value)
                        .total())
                .isEqualTo(WHOLE);
    }

    @Test
    void dipThatJumpsAbout() {
        assertThat(withFault(value -> random.nextInt(400_000), value -> value).total())
                .isEqualTo(WHOLE);
    }

    @Test
    void dipThatClimbs() {
        assertThat(withFault(value -> value / 2, value -> value).total()).isEqualTo(WHOLE);
    }

    @Test
    void slowDeclineIntoAReset() {
        long end = 100L * (START + LENGTH);
        Judged judged = withFault(value -> (end - value) * START / LENGTH - 101, value -> value - end);
        assertThat(judged.total()).isEqualTo(100.0 * (START - 1) + WHOLE - (double) end);
        assertThat(judged.resets()).isOne();
    }

    @Test
    void resetIntoNoise() {
        long end = 100L * (START + LENGTH);
        Judged judged = withFault(value -> random.nextInt(4), value -> value - end + 100);
        double truth = 100.0 * START + WHOLE - (double) end;
        assertThat(judged.total()).isBetween(truth, truth + 10);
        assertThat(judged.resets()).isBetween(1L, 3L);
    }
}
