package weir.config;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import weir.value.UserError;

class OwnTopicsTest {
    @Test
    void aTopicThatAResetWouldDeleteIsRefused() {
        assertThatThrownBy(() -> weir.testing.Configs.parse("""
                pipelines:
                  - name: hourly
                    input: {topic: in, key: id, time: ts}
                    output: {topic: weir-hourly-rows}
                """))
                .isInstanceOf(UserError.class)
                .hasMessageContainingAll(":4:", "a topic of its own");
    }
}
