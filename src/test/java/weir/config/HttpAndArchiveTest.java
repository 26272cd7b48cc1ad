package weir.config;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.config.Configs.only;
import static weir.config.Configs.parse;
import static weir.config.Configs.problems;

import java.util.List;
import org.junit.jupiter.api.Test;
import weir.time.CalendarDuration;

class HttpAndArchiveTest {
    private static final String SERVED = "\npipelines: {name: p, input: {topic: in, key: id, time: ts}, archive: {}}";

    @Test
    void aTokenIsReadWithoutItsLineBreakAndNeverShown() {
        ServiceSettings service = parse("http: {token: \"s3cret\\n\"}" + SERVED);
        assertThat(service.http().token()).isEqualTo("s3cret");
        assertThat(service.toString()).doesNotContain("s3cret");
        assertThat(problems("http: {token: s3cret word}" + SERVED))
                .singleElement()
                .asString()
                .contains("http.token")
                .doesNotContain("s3cret");
        assertThat(problems("http: {token: ''}" + SERVED))
                .singleElement()
                .asString()
                .contains("http.token");
    }

    @Test
    void anAdvertisedAddressIsOneThatOthersCanCall() {
        assertThat(parse("http: {advertise: 'http://weir-0.weir:80/'}" + SERVED)
                        .http()
                        .advertise())
                .isEqualTo("weir-0.weir:80");
        for (String wrong : List.of("0.0.0.0", "[::]:80", "fd00::7", "a:70000", "a/b", "https://a")) {
            assertThat(problems("http: {advertise: '" + wrong + "'}" + SERVED))
                    .singleElement()
                    .asString()
                    .contains("http.advertise");
        }
    }

    @Test
    void anArchiveKeepsRowsFor400DaysUnlessToldOtherwise() {
        assertThat(only("merge: {}").archive()).isNull();
        assertThat(only("archive:").archive()).isEqualTo(CalendarDuration.parse("400d"));
        assertThat(only("archive: {retention: 2y}").archive()).isEqualTo(CalendarDuration.parse("2y"));
    }
}
