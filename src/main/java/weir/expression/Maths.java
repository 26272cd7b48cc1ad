package weir.expression;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.DoubleUnaryOperator;
import weir.expression.Term.Constant;
import weir.expression.Term.OneNumber;
import weir.expression.Term.TwoNumbers;
import weir.value.Num;
import weir.value.Value;

/** The functions of numbers. They use {@link StrictMath}, so that a replay on another machine gives the same rows. */
enum Maths {
    ABS,
    SIGN,
    FLOOR,
    CEIL,
    TRUNC,
    SQRT,
    CBRT,
    EXP,
    LN,
    LOG10,
    LOG2,
    SIN,
    COS,
    TAN,
    ASIN,
    ACOS,
    ATAN,
    DEGREES,
    RADIANS,
    ROUND(1, 2, "(x) or round(x, places)"),
    LOG(1, 2, "(x) or log(x, base)"),
    POW(2, 2, "(x, y)"),
    MOD(2, 2, "(x, y)"),
    HYPOT(2, 2, "(x, y)"),
    ATAN2(2, 2, "(y, x)"),
    MIN(2, Integer.MAX_VALUE, "(x, y, ...); the least over time is an aggregate"),
    MAX(2, Integer.MAX_VALUE, "(x, y, ...); the most over time is an aggregate"),
    CLAMP(3, 3, "(x, low, high)"),
    PI(0, 0, "()");

    private final int least;
    private final int most;
    private final String arguments;

    Maths() {
        this(1, 1, "(x)");
    }

    Maths(int least, int most, String arguments) {
        this.least = least;
        this.most = most;
        this.arguments = arguments;
    }

    static List<String> labels() {
        return Arrays.stream(values())
                .map(function -> function.name().toLowerCase(Locale.ROOT))
                .toList();
    }

    boolean takes(int count) {
        return count >= least && count <= most;
    }

    String usage() {
        return name().toLowerCase(Locale.ROOT) + arguments;
    }

    Term of(List<Term> terms) {
        Term x = terms.isEmpty() ? new Constant(Num.of(Math.PI)) : terms.get(0);
        return switch (this) {
            case PI -> x;
            case ABS -> new OneNumber(n -> n.toDouble() <= 0 ? Arithmetic.negate(n) : n, x);
            case SIGN -> new OneNumber(n -> Num.of((long) Math.signum(n.toDouble())), x);
            case FLOOR -> new OneNumber(Arithmetic::floor, x);
            case CEIL -> new OneNumber(Arithmetic::ceiling, x);
            case TRUNC -> new OneNumber(n -> n.toDouble() < 0 ? Arithmetic.ceiling(n) : Arithmetic.floor(n), x);
            case SQRT -> real(Math::sqrt, x);
            case CBRT -> real(StrictMath::cbrt, x);
            case EXP -> real(StrictMath::exp, x);
            case LN -> real(StrictMath::log, x);
            case LOG10 -> real(StrictMath::log10, x);
            case LOG2 -> new TwoNumbers(Maths::logarithm, x, new Constant(Num.of(2)));
            case SIN -> real(StrictMath::sin, x);
            case COS -> real(StrictMath::cos, x);
            case TAN -> real(StrictMath::tan, x);
            case ASIN -> real(StrictMath::asin, x);
            case ACOS -> real(StrictMath::acos, x);
            case ATAN -> real(StrictMath::atan, x);
            case DEGREES -> real(StrictMath::toDegrees, x);
            case RADIANS -> real(StrictMath::toRadians, x);
            case ROUND ->
                new TwoNumbers(Arithmetic::round, x, terms.size() > 1 ? terms.get(1) : new Constant(Num.ZERO));
            case LOG -> terms.size() > 1 ? folded(Maths::logarithm, terms) : LN.of(terms);
            case POW -> folded(Arithmetic::power, terms);
            case MOD -> folded(Arithmetic::remainder, terms);
            case HYPOT -> folded((a, b) -> Arithmetic.real(StrictMath.hypot(a.toDouble(), b.toDouble())), terms);
            case ATAN2 -> folded((a, b) -> Arithmetic.real(StrictMath.atan2(a.toDouble(), b.toDouble())), terms);
            case MIN -> folded((a, b) -> a.compareTo(b) <= 0 ? a : b, terms);
            case MAX -> folded((a, b) -> a.compareTo(b) >= 0 ? a : b, terms);
            case CLAMP -> MIN.of(List.of(MAX.of(terms.subList(0, 2)), terms.get(2)));
        };
    }

    private static Term real(DoubleUnaryOperator function, Term operand) {
        return new OneNumber(number -> Arithmetic.real(function.applyAsDouble(number.toDouble())), operand);
    }

    private static Term folded(BiFunction<Num, Num, Value> operation, List<Term> terms) {
        return terms.stream()
                .reduce((left, right) -> new TwoNumbers(operation, left, right))
                .orElseThrow();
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
