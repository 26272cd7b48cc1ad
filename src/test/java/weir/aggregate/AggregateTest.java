package weir.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.value.UserError;

class AggregateTest {
    /** Stored state is labelled with these spellings: to change one makes its figure null in open windows. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            n      | COUNT(*)                | count()
            x      | Average( .a.b , n )     | avg(a.b, n)
            x      | max("flow, (net)")      | max("flow, (net)")
            x      | duration(s, 'a, b')     | duration(s, "a, b")
            x      | duration(s, running)    | duration(s, "running")
            x      | integral(kw, 60m)       | integral(kw, 3600000000)
            x      | increase(c,65536)       | increase(c, 65536)
            p.*_lo | minimum(payload.*)      | min(payload.*)
            """)
    void aCallHasOneSpelling(String name, String call, String spelling) {
        assertThat(Aggregate.parse(name, call).call()).hasToString(spelling);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            x    | temperature        | not a call
            x    | summ(a)            | did you mean "sum"
            x    | median(a)          | percentile(x, 50)
            x    | sum()              | sum(x)
            x    | sum(a, b)          | sum(x)
            x    | percentile(a, 101) | from 0 to 100
            x    | integral(a, 1mo)   | unit of time
            x    | increase(a, 0)     | wraps
            x    | max(avg(a))        | derive
            x    | avg(*)             | both sides
            *_x  | avg(a)             | both sides
            x[0] | avg(a)             | cannot name a result
            """)
    void aWrongCallSaysWhatIsRight(String name, String call, String hint) {
        assertThatThrownBy(() -> Aggregate.parse(name, call))
                .isInstanceOf(UserError.class)
                .hasMessageContaining(hint);
    }
}
