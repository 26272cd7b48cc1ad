package weir.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.counter.Verdict;
import weir.testing.Seeds;
import weir.testing.Values;
import weir.time.Moment;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

/** The laws of {@link Accumulator}, for every function. */
class AccumulatorTest {
    static Stream<String> calls() {
        return Stream.concat(
                Stream.of("avg(x, weight)"),
                Stream.of(Function.values())
                        .map(function -> function.label()
                                + switch (function) {
                                    case PERCENTILE -> "(x, 90)";
                                    case INTEGRAL -> "(x, 1h)";
                                    case DURATION -> "(x, 1)";
                                    default -> "(x)";
                                }));
    }

    @ParameterizedTest
    @MethodSource("calls")
    void anyOrderAnySplitAndStorageGiveTheSameResult(String text) {
        Call call = Call.parse(text);
        Seeds.repeat(150, random -> {
            List<Consumer<Accumulator>> feed = new ArrayList<>();
            boolean decimals = random.nextBoolean();
            for (int at = random.nextInt(30); at > 0; at--) {
                Value value = decimals ? Num.of(random.nextInt(100_000) / 100.0) : Values.any(random);
                feed.add(step(random, call, value.isNull() ? Num.ZERO : value, at));
            }
            Accumulator plain = Accumulator.of(call);
            feed.forEach(step -> step.accept(plain));
            if (call.function() != Function.COLLECT) {
                Collections.shuffle(feed, random);
            }
            assertThat(inParts(random, call, feed).result()).isEqualTo(plain.result());
        });
    }

    private static Consumer<Accumulator> step(Random random, Call call, Value value, int offset) {
        Fields record = Fields.EMPTY.with("weight", random.nextInt(5) == 0 ? Value.NULL : Num.of(random.nextInt(9)));
        Moment moment = new Moment(random.nextInt(5), 0, 0, offset, 0);
        long micros = 1 + random.nextInt(90_000_000);
        Verdict verdict = new Verdict(Seeds.pick(random, Verdict.Kind.values()), Values.number(random));
        return switch (call.function().feed()) {
            case READINGS -> accumulator -> accumulator.add(value, record, moment);
            case HELD_VALUES -> accumulator -> accumulator.hold(value, micros);
            case VERDICTS -> accumulator -> accumulator.judged(verdict, 0, Num.ZERO);
        };
    }

    private static Accumulator inParts(Random random, Call call, List<Consumer<Accumulator>> feed) {
        int cut = random.nextInt(feed.size() + 1);
        Accumulator first = feed.size() < 2 ? Accumulator.of(call) : inParts(random, call, feed.subList(0, cut));
        List<Consumer<Accumulator>> rest = feed.size() < 2 ? feed : feed.subList(cut, feed.size());
        if (feed.size() < 2 || random.nextBoolean()) {
            rest.forEach(step -> step.accept(first));
        } else {
            first.merge(inParts(random, call, rest));
        }
        Encoder out = new Encoder();
        first.write(out);
        Decoder in = new Decoder(out.toBytes());
        Accumulator restored = Accumulator.of(call);
        restored.read(in);
        assertThat(in.hasMore()).isFalse();
        return random.nextBoolean() ? restored : first;
    }

    private static double resultOf(String call, List<Num> numbers) {
        Accumulator accumulator = Accumulator.of(Call.parse(call));
        numbers.forEach(number -> accumulator.add(number, Fields.EMPTY, Moment.startOf(0)));
        return accumulator.result().number().toDouble();
    }

    private static List<Num> numbers(Random random) {
        return IntStream.range(0, 1 + random.nextInt(300))
                .mapToObj(at -> Values.number(random))
                .sorted()
                .toList();
    }

    @Test
    void aSumIsTheExactOneToFifteenDigits() {
        Seeds.repeat(100, random -> {
            List<Num> numbers = numbers(random);
            BigDecimal exact = numbers.stream().map(Num::toDecimal).reduce(BigDecimal.ZERO, BigDecimal::add);
            boolean integers = numbers.stream().noneMatch(Num.Real.class::isInstance);
            MathContext digits = integers ? MathContext.UNLIMITED : new MathContext(15, RoundingMode.HALF_EVEN);
            assertThat(resultOf("sum(x)", numbers))
                    .isEqualTo(new BigDecimal(exact.doubleValue(), digits).doubleValue());
        });
    }

    @Test
    void aPercentileIsWithinOnePercentOfTheNearestRank() {
        Seeds.repeat(200, random -> {
            List<Num> sorted = numbers(random);
            int rank = random.nextInt(101);
            double exact = sorted.get(Math.max(0, (rank * sorted.size() + 99) / 100 - 1))
                    .toDouble();
            assertThat(resultOf("percentile(x, " + rank + ")", sorted)).isCloseTo(exact, within(Math.abs(exact) / 100));
        });
    }
}
