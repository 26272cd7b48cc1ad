package weir.time;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weir.value.Value;

class CommonDatesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2026/07/13 08:00                                | 06:00:00
            2026.7.13 8:00:01.5                             | 06:00:01.500
            2026-7-13 8:00 PM                               | 18:00:00
            13.07.2026 08:00                                | 06:00:00
            13. 7. 2026, 08:00:05                           | 06:00:05
            14.07.2026                                      | 22:00:00
            13.07.2026 24:00                                | 22:00:00
            13 Jul 2026 08:00                               | 06:00:00
            13-JUL-2026 12:30 pm                            | 10:30:00
            July 14, 2026 at 12:30 AM                       | 22:30:00
            Mon, 13 Jul 2026 08:00:00 GMT                   | 08:00:00
            Mon, 13 Jul 2026 08:00:00 -0330                 | 11:30:00
            Mon Jul 13 08:00:00 UTC 2026                    | 08:00:00
            Mon Jul 13 08:00:00 2026                        | 06:00:00
            Mon Jul 13 2026 08:00:00 GMT+0100 (Summer Time) | 07:00:00
            2026-07-13 08:00:00 +0000 UTC                   | 08:00:00
            2026-07-13 08:00:00.25 +0300 +03 m=+0.012       | 05:00:00.250
            /Date(1783929600000)/                           | 08:00:00
            /Date(1783929600000+0200)/                      | 08:00:00
            """)
    void readsWhatCanMeanOnlyOneTime(String text, String utc) {
        long time = TimeFormat.AUTOMATIC.read(new Value.Text(text)).in(ZoneId.of("Europe/Berlin"));
        assertThat(Times.iso(time)).isEqualTo("2026-07-13T" + utc + "Z");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "07/08/2026 08:00",
                "13/07/2026",
                "07-08-2026",
                "13.07.26",
                "31.04.2026",
                "07.13.2026",
                "13 Jux 2026",
                "2026/07-13",
                "13 Jul 2026 08:00 CST",
                "13 Jul 2026 13:00 PM",
                "13.07.2026 25:00",
                "Jul 13 08:00:00"
            })
    void guessesNothing(String text) {
        assertThat(TimeFormat.AUTOMATIC.read(new Value.Text(text))).isNull();
    }
}
