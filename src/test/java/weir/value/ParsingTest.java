package weir.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weir.filter.Condition;
import weir.testing.Messages;
import weir.testing.Seeds;
import weir.testing.Values;
import weir.time.CalendarDuration;
import weir.time.TimeFormat;
import weir.time.Times;
import weir.time.WrittenTime;

/** What paths, durations, times and numbers mean, and that each reads back as it is written. */
class ParsingTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            .a.b       | 1
            a."c.d"    | 2
            ["x-y"][0] | 3
            x-y[-1].z  | 4
            x-y[2]     | null
            x-y[-3]    | null
            a.b.c      | null
            """)
    void aPathFindsItsValue(String path, String value) {
        Value record = Messages.json("{\"a\":{\"b\":1,\"c.d\":2},\"x-y\":[3,{\"z\":4}]}");
        assertThat(Path.parse(path).in(record).text()).isEqualTo(value);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ".", "a..b", "a[", "a[x]", "[0]", "a.*", "$.a", "$header", "\"a", "a[0]b"})
    void someTextIsNoPath(String text) {
        assertThatThrownBy(() -> Path.parse(text)).isInstanceOf(UserError.class).hasMessageContaining("is not a path");
    }

    @Test
    void pathsDurationsAndNumbersReadBack() {
        Seeds.repeat(1000, random -> {
            Path path = Path.of(Values.text(random));
            while (random.nextBoolean()) {
                path = random.nextInt(3) == 0
                        ? path.then(Path.Step.item(random.nextInt(9) - 4))
                        : path.then(Values.text(random));
            }
            assertThat(Path.parse(path.toString())).isEqualTo(path);
            CalendarDuration length =
                    new CalendarDuration(random.nextInt(3), random.nextLong(1L << random.nextInt(50)));
            assertThat(CalendarDuration.parse(length.toString())).isEqualTo(length);
            Num number = Values.number(random);
            assertThat(Num.parse(number.text())).isEqualTo(number);
        });
    }

    @ParameterizedTest
    @CsvSource({"90 Minutes, 1h30m", "1.5s, 1s500ms", "2w, 14d", "PT2M, 2m", "P2M, 2mo", "P1DT12H, 1d12h", "1y, 12mo"})
    void aDurationHasManySpellings(String text, String usual) {
        assertThat(CalendarDuration.parse(text)).hasToString(usual);
    }

    @ParameterizedTest
    @CsvSource({
        "60, needs a unit",
        "1M, mo for months",
        "-1s, write it like",
        "1 fortnight, the units",
        "0.5mo, whole months",
        "2000y, thousand"
    })
    void aWrongDurationSaysWhy(String text, String cause) {
        assertThatThrownBy(() -> CalendarDuration.parse(text))
                .isInstanceOf(UserError.class)
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-", ".", "1e", "e1", "NaN", "Infinity", "1e999", "0x10", "1,5", "1_000", "1d", "١"})
    void someTextIsNoNumber(String text) {
        assertThat(Num.parse(text)).isNull();
    }

    @Test
    void aTimeReadsBackInEverySpelling() {
        Seeds.repeat(500, random -> {
            long time = random.nextLong(1_000_000_000, 4_000_000_000L) * Times.SECOND + random.nextInt(1000) * 1000;
            OffsetDateTime clock =
                    Times.instant(time).atOffset(ZoneOffset.ofTotalSeconds(900 * random.nextInt(-48, 56)));
            String pattern = Seeds.pick(
                    random, "yyyy-MM-dd'T'HH:mm:ss.SSSXXX", "yyyy-MM-dd H:mm:ss,SSSSSSSSS Z", "yyyyMMdd'T'HHmmss.SSSX");
            Value text = new Value.Text(clock.format(DateTimeFormatter.ofPattern(pattern, Locale.ROOT)));
            assertThat(TimeFormat.of(pattern).read(text)).isEqualTo(new WrittenTime(time, false));
            for (Value written : new Value[] {
                text, Num.of(time / 1e6), Num.of(time / 1000), Num.of(time), new Value.Text(time + "999")
            }) {
                assertThat(TimeFormat.AUTOMATIC.read(written))
                        .as("%s", written)
                        .isEqualTo(new WrittenTime(time, false));
            }
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2025-02-29",
                "2025-13-01",
                "2025-01-01T24:01",
                "2025-01-01T10:60",
                "2025-01-01T10:00+25",
                "01/02/2025",
                "1e30"
            })
    void someTextIsNoTime(String text) {
        assertThat(TimeFormat.AUTOMATIC.read(new Value.Text(text))).isNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "epoch_millis",
                "YYYY-MM-DD",
                "yyyy-mm-dd",
                "yyyy-MM-dd hh:mm",
                "HH:mm",
                "yyyy-MM-dd pHmm",
                "yyyyyyyyyyyy-MM-dd"
            })
    void aPatternThatWouldMisreadIsRefused(String pattern) {
        assertThatThrownBy(() -> TimeFormat.of(pattern)).isInstanceOf(UserError.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            EQ      | 5         | 5.0,"5"   | 6,"five",null
            EQ      | "007"     | "007"     | 7,"7"
            NE      | 5         | 6,null    | 5
            LT      | 10        | 9,"9.5"   | 10,"ERR",null
            LE      | "b"       | "a","b"   | "c",null
            GT      | "2025-01-01T01:00+01:00" | "2025-01-01T00:01Z" | "2025-01-01T00:00Z",null
            GE      | 10        | 10,"100"  | "9",null
            IN      | [1,"a"]   | "1","a"   | 2,null
            NOT_IN  | [1,"a"]   | 2,null    | 1,"a"
            LIKE    | "a_.%"    | "ab.","ab.c" | "abc","xab.",null
            MATCHES | "[0-9]+$" | "p12",3   | "1p",null
            EXISTS  | null      | 0,"",false | null
            MISSING | null      | null      | 0
            """)
    void aConditionTellsValuesApart(Condition.Op op, String value, String passing, String failing) {
        Condition condition = new Condition(Path.of("x"), op, Messages.json(value));
        assertThat(((Value.Items) Messages.json("[" + passing + "]")).items())
                .allMatch(x -> condition.holdsFor(Fields.EMPTY.with("x", x)));
        assertThat(((Value.Items) Messages.json("[" + failing + "]")).items())
                .noneMatch(x -> condition.holdsFor(Fields.EMPTY.with("x", x)));
    }
}
