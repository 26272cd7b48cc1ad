package weir.counter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.time.Times;
import weir.value.Num;

/** Readings are written as {@link Judged#parse} takes them. */
class ClassifierTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            5000 5003 4 6                                | 9
            0 50 100 0 50 100 0 50 100 150               | 350
            0 50 100 0 50 0 50 100                       | 250
            0 10 20 0 25 35                              | 55
            0 10 20 30 40 50 60 70 80 90 100 3x4 0 10    | 113
            0 10 20 30 40 50 60 70 80 90 100 4           | 104
            0 10 20 30 40 50 60 70 80 90 100 25          | 125
            0 10 20 30 40 50 60 70 80 90 100 400 0 10    | 410
            0 10 20 30 40 50 60 70 80 90 100 2000        | 2000
            0 1 2 3 500 0 1 2                            | 502
            1 2 3 1000                                   | 999
            1 2 3 1000000 2000000 3000000 4000000        | 3999999
            0x4 5000                                     | 5000
            0 900 901 902                                | 902
            0 0.2x3 0.4x2 30x3 0 0 0.2                   | 30.2
            0 0.2 0.4x2 0x4 0.6 0.8                      | 1.2
            0 0.2 0.4x2 0x3 12 12.2                      | 12.6
            0 0 8x3 0x4 3 3                              | 11
            1000 1001 1002 0 500 501                     | 503
            4900 5000 @10:00 800 900 1000                | 1100
            5000 @10:00 800                              | 800
            -30 -20 -10 0 10                             | 40
            0 @0:00 5 @0:00 9 @0:00 1 @0:00 4            | 13
            """)
    void aCleanCounterGrowsByTheSumOfItsSteps(String readings, double growth) {
        Judged judged = Judged.of(Judged.parse(readings), Judged.PLAIN);
        assertThat(judged.total()).isCloseTo(growth, within(1e-9));
        assertThat(judged.glitches()).isZero();
    }

    /** Kinds are given by their first letter, and a follower by a dot. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            3.737 0 3.746                                      | 0.009 | BGC
            100 0 100                                          | 0     | BGC
            549.5 549.73 @1:00 0 @2:00 0 @3:00 0 @4:00 549.83  | 0.33  | BCG..C
            10 20 30 40 0 50                                   | 40    | BCCCGC
            0 0.2 0.4 3 5x3 0 5 5                              | 5     | BCCCC..GC.
            1000 1200 1400 1100 380 1900                       | 900   | BCCGGC
            1000 1100 1200 300 600 1500                        | 500   | BCCGGC
            1000 1010 1020 500 510 520 1060 1070               | 70    | BCCGGGCC
            1000 1200 1400 1100                                | 400   | BCCF
            215.6 215.7 215.6 215.6 215.8                      | 0.2   | BCJ.C
            215.6 215.7 215.6                                  | 0.1   | BCJ
            100 4294967295 101                                 | 1     | BGC
            100 110 120 500 130                                | 30    | BCCGC
            100 110 120 5000 5010 5020 130 140                 | 40    | BCCGGGCC
            100 110 120 65535 99999 70000 160 170              | 70    | BCCGGGCC
            100 110 120 4294967295x2                           | 20    | BCCG.
            4294967295x2 1000 1001 1002                        | 2     | G.BCC
            100 110 120 4294967295 0 10 20                     | 40    | BCCGRCC
            100 110 120 0 4294967295 10 20                     | 40    | BCCRGCC
            0x3 65535 0 0 10 20 30                             | 30    | B..GC.CCC
            100 110 120 0 65535 0 150 160                      | 60    | BCCGGGCC
            100 110 -200 -200 130                              | 30    | BCG.C
            100 110 -1                                         | 10    | BCG
            4900 5000 3000 1000 0 10                           | 110   | BCFFRC
            4900 5000 3000 1000                                | 100   | BCFF
            0 50 100 70 30 0 50                                | 150   | BCCFFRC
            60 70 80 90 100 2 60 0 10                          | 50    | BCCCCFFRC
            4900 5000 @10:00 800 900                           | 1000  | BCHC
            900050 900060 900070 40000 40010 65535x2 40040     | 60    | BCCNCG.C
            900050 900060 900070 40000                         | 20    | BCCN
            900050 900060 900070 0x3 40000 40010               | 30    | BCCG..NC
            5000 5010 5020 800 810                             | 30    | BCCNC
            """)
    void faultsAreNoGrowth(String readings, double growth, String kinds) {
        Judged judged = Judged.of(Judged.parse(readings), Judged.PLAIN);
        assertThat(letters(judged)).isEqualTo(kinds);
        assertThat(judged.total()).isCloseTo(growth, within(1e-9));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            65500 65530 5 20             | 56 | BCWC
            65530 5                      | 11 | BW
            65500 65510 0 65530 4        | 40 | BCGCW
            30000 30010 30020 5 15       | 35 | BCCRC
            """)
    void aWrapIsAStep(String readings, double growth, String kinds) {
        Judged judged = Judged.of(Judged.parse(readings), Judged.rule(Num.of(65536), null));
        assertThat(letters(judged)).isEqualTo(kinds);
        assertThat(judged.total()).isEqualTo(growth);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            3.737 3.746                                      | 0.009
            1000000000.0 1000000000.1                        | 0.1
            7 7.3                                            | 0.3
            1e-9 3e-9                                        | 2e-9
            9007199254740992 9007199254740993                | 1
            18446744073709551615 18446744073709551618        | 3
            -9223372036854775807 9223372036854775807         | 18446744073709551614
            -1.7e308 1.7e308                                 | 1.7976931348623157e308
            """)
    void growthIsExact(String readings, String growth) {
        assertThat(Judged.of(Judged.parse(readings), Judged.PLAIN)
                        .verdicts()
                        .get(1)
                        .growth())
                .isEqualTo(Num.parse(growth));
    }

    @Test
    void aFallThatOutlastsItsDeadlineIsAReset() {
        String readings = "1000 @23:00 1010 @24:00 0 @35:00 0 1011";
        assertThat(letters(Judged.of(Judged.parse(readings), Judged.PLAIN))).isEqualTo("BCG.C");
        Judged scheduled = Judged.of(Judged.parse(readings), Judged.daily(3 * Times.HOUR));
        assertThat(letters(scheduled)).isEqualTo("BCR.C");
        assertThat(scheduled.total()).isEqualTo(1021);
    }

    @Test
    void aResetThatOnlyItsDeadlineDecidesIsDoubtful() {
        String readings = "@25:00 1000 1010 1020 1030 1040 1050 1060 1070 1080 1090 1100 0x3 1140 1150";
        Judged judged = Judged.of(Judged.parse(readings), Judged.daily(3 * Times.HOUR));
        assertThat(judged.resets()).isOne();
        assertThat(judged.isDoubtful()).isTrue();
    }

    @Test
    void aCloseCallIsMarkedWholeThoughItIsDecidedInParts() {
        String readings = "10 20 30 40 50 60 70 80 90 100 110 120 130 0 10 20 30 0 45 55 65 75 85 95 105 115 125 135";
        List<Verdict> verdicts = Judged.of(Judged.parse(readings), Judged.PLAIN).verdicts();
        assertThat(IntStream.range(0, verdicts.size())
                        .filter(at -> verdicts.get(at).doubtful()))
                .containsExactly(17, 18);
    }

    @Test
    void aLeapOutOfAllProportionIsASwapToAHigherMeter() {
        String climb = "1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 ";
        assertThat(Judged.of(Judged.parse(climb + "1100 1101 1102"), Judged.PLAIN)
                        .total())
                .isEqualTo(21);
        assertThat(Judged.of(Judged.parse(climb + "900 901 902"), Judged.PLAIN).total())
                .isEqualTo(901);
    }

    /** Readings are ten minutes apart, so a rate of 60 an hour allows a step of 10. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            60    | 10 15 20 320 325 330          | 20   | BCCNCC
            60    | 10 15 20 31 36 41             | 20   | BCCNCC
            60    | 10 20 30 40                   | 30   | BCCC
            60    | 10 15 20 @6:00 320 325        | 315  | BCCCC
            60    | 10 15 20 320 30 35            | 25   | BCCGCC
            60    | 10 15 20x50 320 325 330       | 20   |
            60    | 80 90 100 15 25               | 30   | BCCNC
            60    | 80 90 100 5 15                | 35   | BCCRC
            3     | 7x3 8x3 9x3 10x3 11           | 4    | B..C..C..C..C
            60000 | 1 2 3 5000 5001 5002 5003     | 5002 | BCCCCCC
            60000 | 1 2 3 5000x2                  | 4999 | BCCC.
            60000 | 1 2 3 5000x2 0 1              | 5000 | BCCC.RC
            60000 | 1 2 3 5000 5 6                | 5    | BCCGCC
            """)
    void maxRateDecidesWhatIsGrowth(double perHour, String readings, double growth, String kinds) {
        CounterRule rule = new CounterRule(null, null, CycleSettings.DEFAULT_THRESHOLD, perHour / Times.HOUR, true);
        Judged judged = Judged.of(Judged.parse(readings), rule);
        assertThat(judged.total()).isEqualTo(growth);
        if (kinds != null) {
            assertThat(letters(judged)).isEqualTo(kinds);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            10 30 35 60 22 40 45 50       | 78 | BCCCNCCC
            100 110 120 5 15 25           | 40 | BCCNCC
            100 110 120 0 10 20           | 40 | BCCNCC
            10 20 30 0 40                 | 30 | BCCGC
            10 20 30 0 @9:00 0 40 50      | 40 | BCCG.CC
            100 110 120 0                 | 20 | BCCG
            """)
    void aLifetimeRegisterNeverRestarts(String readings, double growth, String kinds) {
        CounterRule rule =
                new CounterRule(null, null, CycleSettings.DEFAULT_THRESHOLD, Double.POSITIVE_INFINITY, false);
        Judged judged = Judged.of(Judged.parse(readings), rule);
        assertThat(letters(judged)).isEqualTo(kinds);
        assertThat(judged.total()).isEqualTo(growth);
    }

    /** A doubtful verdict is a question mark, and any other a dash. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 66 78 0 91                                          | ---??
            10 20 30 0 40 50                                      | ---??-
            0 1 2 3 800 801 802                                   | ----?--
            1 2 3 1000000 1002001                                 | ---??
            0 1 2 3 5000                                          | ----?
            0 50 100 0 50 100                                     | ------
            100 110 120 0 130 140 5 15 25                         | ---------
            549.5 @0:30 549.7 @1:00 0 @2:00 0 @3:00 0 @4:30 550.5 | ---..-
            215.6 215.7 215.6 215.8                               | ----
            100 101 102 65535                                     | ----
            0 1 2 3 50 51 52                                      | -------
            """)
    void aCloseCallIsDoubtfulUntilItsExplanationsMeet(String readings, String marks) {
        assertThat(Judged.of(Judged.parse(readings), Judged.PLAIN).verdicts().stream()
                        .map(verdict -> verdict == null ? "." : verdict.doubtful() ? "?" : "-")
                        .collect(Collectors.joining()))
                .isEqualTo(marks);
    }

    private static String letters(Judged judged) {
        return judged.verdicts().stream()
                .map(verdict -> verdict == null ? "." : verdict.kind().name().substring(0, 1))
                .collect(Collectors.joining());
    }
}
