package weir.fold;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Random;
import org.junit.jupiter.api.Test;
import weir.testing.Seeds;
import weir.time.Interval;
import weir.value.Num;

/** A share is what decimal arithmetic gives, to the last bit, at every size of step and of time. */
class CounterStepTest {
    private static final int STEPS = 2000;

    @Test
    void aFractionIsTheNearestDouble() {
        Seeds.repeat(5, random -> {
            for (int left = STEPS; left > 0; left--) {
                // Short lengths give shares that lie halfway between two doubles.
                long length = 2 + sized(random, random.nextBoolean() ? 4 : 56);
                Num growth = Seeds.pick(
                        random,
                        Num.of(signed(random, 20) / 1000.0),
                        Num.of(Math.scalb(random.nextGaussian(), random.nextInt(2000) - 1074)),
                        Num.of(signed(random, 62)));
                long edge = 1 + random.nextLong(length - 1);
                BigDecimal exact = times(growth, edge).divide(BigDecimal.valueOf(length), MathContext.DECIMAL128);
                assertThat(new CounterStep(0, length, growth, false).shareOf(new Interval(-1, edge)))
                        .isEqualTo(Num.of(exact.doubleValue()));
            }
        });
    }

    @Test
    void aWholeShareIsCutTowardsTheEarlierReading() {
        Seeds.repeat(5, random -> {
            for (int left = STEPS; left > 0; left--) {
                long length = 2 + sized(random, 56);
                Num growth = Num.of(signed(random, 62));
                long edge = 1 + random.nextLong(length - 1);
                BigDecimal before = times(growth, edge).divideToIntegralValue(BigDecimal.valueOf(length));
                assertThat(new CounterStep(0, length, growth, true).shareOf(new Interval(edge, length)))
                        .isEqualTo(Num.of(growth.toDecimal().subtract(before).toBigInteger()));
            }
        });
    }

    private static BigDecimal times(Num growth, long micros) {
        return growth.toDecimal().multiply(BigDecimal.valueOf(micros));
    }

    private static long sized(Random random, int mostBits) {
        return random.nextLong(2L << random.nextInt(mostBits));
    }

    private static long signed(Random random, int mostBits) {
        return sized(random, mostBits) * (random.nextBoolean() ? 1 : -1);
    }
}
