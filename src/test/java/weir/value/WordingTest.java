package weir.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.json.Json;

class WordingTest {
    @Test
    void suggestsOnlyANameThatHasSomethingInCommon() {
        assertThat(Wording.nearest("v", List.of("id", "ts", "w"))).isEmpty();
        assertThat(Wording.nearest("v", List.of("id", "V"))).contains("V");
        assertThat(Wording.nearest("kw", List.of("ts", "kwh"))).contains("kwh");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{/* c */}", "{\"a\":+1}", "{\"a\":1]", "}", "{\"a\":[1", "{\"a\":\u001E1}", "{'a':1}"})
    void brokenJsonIsDescribedWithoutTheParsersSettings(String text) {
        assertThatThrownBy(() -> Json.parse(text.getBytes(StandardCharsets.UTF_8)))
                .hasMessageStartingWith("not JSON")
                .message()
                .doesNotContain("Feature", "ALLOW_", "Source", "`");
    }
}
