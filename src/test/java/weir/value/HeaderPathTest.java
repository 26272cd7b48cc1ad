package weir.value;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class HeaderPathTest {
    @Test
    void aPathIntoAHeaderIsRefused() {
        assertThatThrownBy(() -> Path.parse("$header[\"a\"].b")).hasMessageContaining("has no members");
    }
}
