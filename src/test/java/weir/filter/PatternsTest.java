package weir.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import weir.value.UserError;

class PatternsTest {
    @Test
    void nestedCountsAreRefusedBeforeTheyAreWrittenOut() {
        assertThatThrownBy(() -> Patterns.regular("((a{1000}){1000}){1000}"))
                .isInstanceOf(UserError.class)
                .hasMessageContaining("repeats too much");
        assertThat(Patterns.regular("^([0-9a-f]{2}:){5}[0-9a-f]{2}$").matches("00:1b:44:11:3a:b7"))
                .isTrue();
    }

    @Test
    void aLikePatternHasTheSameLimitOfLength() {
        assertThat(Patterns.like("_".repeat(4000)).matches("x".repeat(4000))).isTrue();
        assertThatThrownBy(() -> Patterns.like("_".repeat(4001)))
                .isInstanceOf(UserError.class)
                .hasMessageContaining("at most 4000 characters");
    }
}
