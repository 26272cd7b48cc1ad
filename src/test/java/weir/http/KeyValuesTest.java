package weir.http;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyValuesTest {
    @ParameterizedTest
    @CsvSource(delimiterString = "=>", textBlock = """
            {a,b,007}            => a|b|007
            {Hall 1, east,Hall 2} => Hall 1, east|Hall 2
            {{1-2},{3-4}}        => {1-2}|{3-4}
            ["a,b","{c}",7]      => a,b|{c}|7
            a,b                  => a,b
            {1-2}                => {1-2}
            {a,b                 => {a,b
            [A1] pump            => [A1] pump
            [1] pump             => [1] pump
            """)
    void onlyAListIsSplit(String text, String values) {
        assertThat(String.join("|", KeyValues.of(text))).isEqualTo(values);
    }
}
