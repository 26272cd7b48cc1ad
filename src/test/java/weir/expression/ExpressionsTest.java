package weir.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.json.Json;
import weir.time.TimeFormat;
import weir.time.Times;
import weir.value.JsonText;
import weir.value.Num;
import weir.value.Path;
import weir.value.UserError;
import weir.value.Value;

class ExpressionsTest {
    private static final String RECORD = """
            {"a": 3, "zero": 0, "half": 0.5, "digits": "2.5", "on": true, "word": "TRUE", "state": "running", "id": "007",
             "big": 9007199254740993, "p": {"flow.rate": 4, "66": 6}, "xs": [1, 2, {"v": 7}], "asset-id": 5, "CO(GT)": 2,
             "température": 20, "at": "2026-07-01T10:00:00+02:00", "none": null, "huge": 1e999}""";

    /** In Berlin it is Monday, 00:30. */
    private static final long TIME = Times.of(Instant.parse("2026-05-31T22:30:00Z"));

    private static Expression parse(String text) {
        return Expressions.parse(
                text,
                new Conventions(
                        ZoneId.of("Europe/Berlin"),
                        ZoneId.of("Asia/Kolkata"),
                        TimeFormat.of("dd/MM/yyyy HH:mm"),
                        List.of(),
                        null));
    }

    private static Value evaluate(String text) throws Exception {
        Value record = Json.parse(RECORD.getBytes(StandardCharsets.UTF_8));
        Expression expression = parse(text);
        return expression.evaluate(
                expression.inputs().stream().map(path -> path.in(record)).toArray(Value[]::new), TIME);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            7 / 2 => 3.5
            8 / 2 => 4
            2 * 2.5 => 5.0
            (212 - 32) / 1.8 => 100.0
            1 + 2 * 3 - 4 - 1 => 2
            -2 ^ 2 => -4
            2 ^ 3 ** 2 => 512
            2 ^ -1 => 0.5
            (-1) ^ 9007199254740993 => -1
            0 ^ 0 => 1
            -7 % 3 => -1
            5.5 % 2 => 1.5
            big + 2 => 9007199254740995
            big * big / big => 9007199254740993
            big - 9007199254740992 => 1
            -9223372036854775808 / -1 => 9223372036854775808
            2 ^ 64 % 10 => 6
            -half * 0 => 0.0
            digits * 2 + on => 6.0
            a > 1 ? 'high' : 'low' => "high"
            a > 5 ? 1 : a > 2 ? 2 : 3 => 2
            IF(a > 5, 1, half) => 0.5
            zero > 0 ? a / zero : 0 => 0
            a > 5 ? a : null => null
            a > 1 && a < 5 and not a == 4 => true
            a < 1 || !on OR zero => false
            on or on and zero => true
            word and word == true => true
            state == "running" => true
            'running' <> state => false
            state < 'stopped' => true
            state == 5 => false
            digits = 2.50 => true
            id == '7' => false
            id == 7 => true
            big > 9007199254740992 => true
            at < '2026-07-01T09:00:00Z' => true
            p."flow.rate" + p.66 + .a => 13
            xs[-1].v - xs[0] + ["asset-id"] => 11
            "CO(GT)" * température => 40
            "CO(GT)" == 2 => true
            abs(-a) + sign(-half) => 2
            sqrt(16) + pow(2, 3) + exp(0) + log(1) => 13.0
            round(2.675, 2) => 2.68
            round(-2.5) => -3
            round(1250, -2) => 1300
            round(half, 1e18) => 0.5
            round(a, -1e18) => 0
            floor(-half) + ceil(half) + trunc(-1.9) => -1
            floor(log(1000, 10)) + log2(8) + log10(100) => 8.0
            min(a, half, 7) + max(a, digits) => 3.5
            clamp(120, 0, 100) + mod(7, 4) + hypot(3, 4) => 108.0
            round(degrees(atan2(1, 1)) + cos(pi())) => 44
            a / 0 => null
            a % 0 => null
            sqrt(-1) => null
            log(0) => null
            9 ^ 9 ^ 9 => null
            10 ^ 308 * 10 => null
            huge => null
            missing + 1 => null
            on ? 1 : none => null
            state * 2 => null
            state > a => null
            state ? 1 : 2 => null
            0.1 + 0.2 == 0.3 => true
            0.1 + 0.2 > 0.3 => false
            0.30000000000000004 > 0.3 => true
            $time => "2026-05-31T22:30:00Z"
            year($time) * 10000 + month($time) * 100 + day($time) => 20260601
            weekday($time) * 10000 + hour($time) * 100 + minute($time) => 10030
            weekday('2026-06-07T12:00Z') => 7
            epoch($time) => 1780266600
            epoch(at) - epoch(1782892800500) => -0.5
            hour('01/07/2026 12:00') * 100 + minute('2026-07-01 12:00') => 830
            hour(state) => null
            $time == '2026-06-01T00:30+02:00' and $time != at => true
            $time >= '2026-06-01T04:00' and $time < '2026-06-01T04:01' => true
            ["$time"] => null
            coalesce(missing, none, a, 7) => 3
            coalesce(missing * 2, a / 0, huge, state * 2, 'x') => "x"
            coalesce(on ? 1 : none, 2) => 2
            coalesce(missing, none) => null
            coalesce(missing, 1) + missing => null
            coalesce(zero, 1) => 0
            number('21.5 °C') => 21.5
            number(' -3e2x4') + number(a) + number(digits) => -294.5
            number('9,5 bar (low)') => 9.5
            number('1,200 m3/h') => 1200
            number('1.2.3') => 1.2
            number('10 20') => 10
            number('T 21') => null
            number(xs) => null
            hex('ff') + hex('0x0100') + hex('01 00') + hex(10) => 783
            hex('FFFFFFFFFFFFFFFFFF') => 4722366482869645213695
            hex('-1F') => null
            hex('0x') => null
            hex(state) => null
            bits(hex('01E2FF9C'), 16, 16) => 482
            bits(hex('AB0000000000000001'), 64, 8) => 171
            bits(-1, 60, 8) + bits(6.0, 1, 1) => 256
            bits(half, 0, 1) => null
            bits(a, -1, 1) => null
            bits(a, 0, 1e18) => null
            signed(hex('FF9C'), 16) => -100
            signed(127, 8) + signed(128, 8) + signed(-100, 16) => -101
            signed(hex('FFFFFFFFFFFFFFFF'), 64) => -1
            signed(a, 0) => null
            round(distance(0, 179.5, 0, -179.5), 2) => 111195.08
            round(distance(90, 0, -90, 0)) => 20015114
            round(distance(60, 0, 60, 90)) => 4604546
            distance(52.5, 13.4, 52.5, 13.4) => 0.0
            distance(91, 0, 0, 0) => null
            state == 'running' ? 0 : state * 2 => 0
            """)
    void computes(String text, String json) throws Exception {
        assertThat(JsonText.of(evaluate(text))).isEqualTo(json);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            a + => at the end of "a +", a field or a value is missing
            a + * 2 => at character 5
            (a + 1 => ")" is missing
            sqr(a) => did you mean "sqrt"
            Math.floor(a) => did you mean "floor"
            avg(a) => belong under aggregates
            round(a, 1, 2) => round(x, places)
            if(a, 1) => if(condition, then, otherwise)
            1 < a < 5 => do not chain
            lag(a) => prev(x)
            increase(a) * 0.3 => under compute
            prev(a * 2) => takes a field
            $time - 60 => epoch($time)
            $time > '22:00' => hour($time)
            hour() => hour($time)
            bits(a, 1) => bits(x, from, count)
            a & 1 => &&
            a * 1,8 => with a point
            energy kWh * 2 => ["its name"]
            'a' + 1 => needs a number
            "run state" == "on" => ["its name"]
            a == null => merge.defaults
            a == 'on => never closed
            xs[a] => brackets hold an index
            1e999 => too large
            state.getClass() => no function
            """)
    void refuses(String text, String cause) {
        assertThatThrownBy(() -> parse(text)).isInstanceOf(UserError.class).hasMessageContaining(cause);
    }

    @Test
    void tellsWhichInputsMustBeNumbers() {
        Expression expression = parse("mode == 'off' or t > 5 ? mode * \"a b\" : label");
        assertThat(expression.inputs()).map(Path::lastName).containsExactly("mode", "t", "a b", "label");
        assertThat(expression.numericInputs()).map(Path::lastName).containsExactly("t", "a b");
    }

    @Test
    void aPreviousValueMustBeANumberOnlyWhereItIsUsedAsOne() {
        Expression expression = parse("(v - prev(v)) / since(v) + since(state) + (prev(mode) == 'on')");

        assertThat(expression.recalled()).map(Path::lastName).containsExactly("v", "state", "mode");
        assertThat(expression.numericInputs()).map(Path::lastName).containsExactly("v");
    }

    @Test
    void boundsLengthAndNesting() throws Exception {
        assertThat(evaluate("a" + "+a".repeat(1999))).isEqualTo(Num.of(6000));
        assertThatThrownBy(() -> parse("a" + "+a".repeat(2000))).hasMessageContaining("4000 characters");
        for (String opening : List.of("(", "-", "not ", "2^", "abs(", "a?1:")) {
            assertThatThrownBy(() -> parse(opening.repeat(900))).hasMessageContaining("levels deep");
        }
    }

    /** Written with only the parentheses that precedence needs. */
    record Sum(String text, int precedence, BigInteger value) {
        String within(int needed) {
            return precedence < needed ? "(" + text + ")" : text;
        }

        Sum with(char operator, Sum right) {
            int level = operator == '*' ? 2 : 1;
            BigInteger result = operator == '*'
                    ? value.multiply(right.value)
                    : value.add(operator == '+' ? right.value : right.value.negate());
            return new Sum(within(level) + operator + right.within(level + 1), level, result);
        }
    }

    @Provide
    Arbitrary<Sum> sums() {
        Arbitrary<Sum> leaf = Arbitraries.oneOf(
                        Arbitraries.longs(),
                        Arbitraries.longs().between(-9, 9),
                        Arbitraries.longs().between((1L << 53) - 3, (1L << 53) + 3))
                .map(number -> new Sum(number.toString(), 3, BigInteger.valueOf(number)));
        return Arbitraries.recursive(
                () -> leaf,
                inner -> Combinators.combine(inner, Arbitraries.of('+', '-', '*'), inner)
                        .as(Sum::with),
                1,
                3);
    }

    @Property(seed = "11", tries = 500)
    void integersLoseNoDigits(@ForAll("sums") Sum sum) throws Exception {
        assertThat(evaluate(sum.text())).isEqualTo(Num.of(sum.value()));
    }

    @Provide
    Arbitrary<String> soup() {
        return Arbitraries.of(
                        "a zero big huge state xs p 0 9 .5 1e308 + - * / % ^ ( ) ) , ? : < == ! and round( log( min( if( ' \" [ ] . \\ $key 😀"
                                .split(" "))
                .list()
                .ofMaxSize(7)
                .map(parts -> String.join("", parts));
    }

    @Property(seed = "12", tries = 5000)
    void anyTextGivesAFiniteValueOrAMistake(@ForAll("soup") String text) throws Exception {
        try {
            Value value = evaluate(text);
            assertThat(!(value instanceof Num number) || Double.isFinite(number.toDouble()))
                    .isTrue();
        } catch (UserError e) {
            assertThat(e).hasMessageStartingWith("at ");
        }
    }
}
