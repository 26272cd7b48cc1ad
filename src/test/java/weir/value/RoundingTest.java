package weir.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import org.junit.jupiter.api.Test;
import weir.testing.Seeds;

class RoundingTest {
    private static void check(double value) {
        double expected = new BigDecimal(value)
                .round(new MathContext(15, RoundingMode.HALF_EVEN))
                .doubleValue();
        assertThat(Rounding.round(value)).as("%s", value).isEqualTo(expected);
    }

    @Test
    void agreesWithDecimalArithmeticAlsoNextToTies() {
        Seeds.repeat(20, random -> {
            for (int left = 1000; left > 0; left--) {
                check(random.nextGaussian() * Math.pow(10, random.nextInt(40) - 20));
                check(Double.parseDouble(random.nextLong(100_000_000_000_000L, 1_000_000_000_000_000L) + ".5e"
                        + (random.nextInt(28) - 25)));
            }
        });
    }

    @Test
    void agreesAroundEveryPowerOfTwoAndTen() {
        for (int power = -60; power <= 60; power++) {
            for (double edge : new double[] {Math.scalb(1.0, power), Double.parseDouble("1e" + power)}) {
                for (int steps = -50; steps <= 50; steps++) {
                    check(edge + steps * Math.ulp(edge) / 2);
                }
            }
        }
    }

    @Test
    void neverOverflows() {
        assertThat(Rounding.round(Double.MAX_VALUE)).isEqualTo(Double.MAX_VALUE);
        assertThat(Rounding.figure(Double.NaN)).isEqualTo(Value.NULL);
    }
}
