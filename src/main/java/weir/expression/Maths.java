package weir.expression;

import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;
import weir.expression.Term.Constant;
import weir.expression.Term.OneNumber;
import weir.expression.Term.TwoNumbers;
import weir.value.Num;
import weir.value.Value;

/**
 * A function of numbers. All use {@link StrictMath}, so that a replay on another machine gives the same rows.
 *
 * @param arguments as a message about wrong use shows them
 */
record Maths(String name, int least, int most, String arguments, Function<List<Term>, Term> builder) {
    private static final int ANY = Integer.MAX_VALUE;

    /** The mean radius, in metres. */
    private static final double EARTH = 6_371_008.8;

    private static final BiFunction<Num, Num, Value> MIN = (a, b) -> a.compareTo(b) <= 0 ? a : b;
    private static final BiFunction<Num, Num, Value> MAX = (a, b) -> a.compareTo(b) >= 0 ? a : b;

    static final List<Maths> ALL = List.of(
            unary("abs", n -> n.toDouble() <= 0 ? Arithmetic.negate(n) : n),
            unary("sign", n -> Num.of((long) Math.signum(n.toDouble()))),
            unary("floor", Arithmetic::floor),
            unary("ceil", Arithmetic::ceiling),
            unary("trunc", n -> n.toDouble() < 0 ? Arithmetic.ceiling(n) : Arithmetic.floor(n)),
            unary("sqrt", real(Math::sqrt)),
            unary("cbrt", real(StrictMath::cbrt)),
            unary("exp", real(StrictMath::exp)),
            unary("ln", real(StrictMath::log)),
            unary("log10", real(StrictMath::log10)),
            unary("log2", n -> logarithm(n, Num.of(2))),
            unary("sin", real(StrictMath::sin)),
            unary("cos", real(StrictMath::cos)),
            unary("tan", real(StrictMath::tan)),
            unary("asin", real(StrictMath::asin)),
            unary("acos", real(StrictMath::acos)),
            unary("atan", real(StrictMath::atan)),
            unary("degrees", real(StrictMath::toDegrees)),
            unary("radians", real(StrictMath::toRadians)),
            unaryOrBinary("round", "(x) or round(x, places)", n -> Arithmetic.round(n, Num.ZERO), Arithmetic::round),
            unaryOrBinary("log", "(x) or log(x, base)", real(StrictMath::log), Maths::logarithm),
            folded("pow", 2, "(x, y)", Arithmetic::power),
            folded("mod", 2, "(x, y)", Arithmetic::remainder),
            folded("hypot", 2, "(x, y)", (x, y) -> Arithmetic.real(StrictMath.hypot(x.toDouble(), y.toDouble()))),
            folded("atan2", 2, "(y, x)", (y, x) -> Arithmetic.real(StrictMath.atan2(y.toDouble(), x.toDouble()))),
            folded("min", ANY, "(x, y, ...); the least over time is an aggregate", MIN),
            folded("max", ANY, "(x, y, ...); the most over time is an aggregate", MAX),
            folded("signed", 2, "(x, bits)", BitFields::signed),
            several(
                    "bits",
                    3,
                    "(x, from, count), from the lowest bit, which is 0",
                    n -> BitFields.bits(n[0], n[1], n[2])),
            several("distance", 4, "(lat1, lon1, lat2, lon2), in degrees", Maths::distance),
            new Maths("clamp", 3, 3, "(x, low, high)", Maths::clamp),
            new Maths("pi", 0, 0, "()", terms -> new Constant(Num.of(Math.PI))));

    static final Map<String, Maths> BY_NAME = ALL.stream().collect(Collectors.toMap(Maths::name, function -> function));

    private static Maths unary(String name, Function<Num, Value> operation) {
        return new Maths(name, 1, 1, "(x)", terms -> new OneNumber(operation, terms.get(0)));
    }

    private static Maths unaryOrBinary(
            String name, String arguments, Function<Num, Value> unary, BiFunction<Num, Num, Value> binary) {
        Function<List<Term>, Term> builder =
                terms -> terms.size() == 1 ? new OneNumber(unary, terms.get(0)) : fold(binary, terms);
        return new Maths(name, 1, 2, arguments, builder);
    }

    private static Maths folded(String name, int most, String arguments, BiFunction<Num, Num, Value> operation) {
        return new Maths(name, 2, most, arguments, terms -> fold(operation, terms));
    }

    private static Maths several(String name, int count, String arguments, Function<Num[], Value> operation) {
        return new Maths(name, count, count, arguments, terms -> new Term.SeveralNumbers(operation, terms));
    }

    /** By the haversine, which stays exact for points that are close. */
    private static Value distance(Num[] degrees) {
        double lat1 = degrees[0].toDouble();
        double lat2 = degrees[2].toDouble();
        if (Math.abs(lat1) > 90 || Math.abs(lat2) > 90) {
            return Value.NULL;
        }
        double north = StrictMath.sin(StrictMath.toRadians(lat2 - lat1) / 2);
        double east = StrictMath.sin(StrictMath.toRadians((degrees[3].toDouble() - degrees[1].toDouble()) % 360) / 2);
        double shrink = StrictMath.cos(StrictMath.toRadians(lat1)) * StrictMath.cos(StrictMath.toRadians(lat2));
        return Arithmetic.real(
                2 * EARTH * StrictMath.asin(Math.sqrt(Math.min(1, north * north + shrink * east * east))));
    }

    private static Term clamp(List<Term> terms) {
        return new TwoNumbers(MIN, fold(MAX, terms.subList(0, 2)), terms.get(2));
    }

    private static Term fold(BiFunction<Num, Num, Value> operation, List<Term> terms) {
        return terms.stream()
                .reduce((left, right) -> new TwoNumbers(operation, left, right))
                .orElseThrow();
    }

    private static Function<Num, Value> real(DoubleUnaryOperator function) {
        return number -> Arithmetic.real(function.applyAsDouble(number.toDouble()));
    }

    /** Exact for a whole power, or floor(log(1000, 10)) would be 2. */
    private static Value logarithm(Num number, Num base) {
        double quotient = StrictMath.log(number.toDouble()) / StrictMath.log(base.toDouble());
        double nearest = Math.rint(quotient);
        return base.toDouble() <= 0
                ? Value.NULL
                : Arithmetic.real(StrictMath.pow(base.toDouble(), nearest) == number.toDouble() ? nearest : quotient);
    }
}
