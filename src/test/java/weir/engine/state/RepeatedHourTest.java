package weir.engine.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.engine.EmitStrategy;
import weir.testing.Harness;

class RepeatedHourTest {
    /** A message is its local time and a letter for each field; no aggregate reads x. Berlin showed 02:00 twice that night. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            hourly                     | 01:00 a, 02:00 a, 02:00 a, 03:00 a                      | 1 1 1 1
            from the first message     | 02:00 a, 02:00 a, 03:00 a                               | 0 1 1 1
            at half past               | 01:30 a, 02:30 a, 02:30 a, 03:30 a                      | 1 1 1 1
            a field a message          | 01:00 a, 02:00 a, 02:00 b, 02:00 a, 02:00 b             | 1 2 2 0
            a label on each            | 01:00 as, 02:00 as, 02:00 bs, 02:00 as                  | 1 2 1 0
            fields that are not read   | 01:00 a, 02:00 x, 02:00 x, 02:00 a, 02:00 a             | 1 3 1 0
            with jitter                | 00:00:01 a, 01:00:03 a, 02:00:02 a, 02:00:04 a          | 1 1 1 0
            after a lost report        | 00:00 a, 01:00 a, 03:00 a, 02:00 a, 02:00 a             | 1 1 1 1
            newest first               | 03:00 a, 02:00 a, 02:00 a, 01:00 a                      | 1 1 1 1
            quarters with a duplicate  | 01:45 a, 02:00 a, 02:00 a, 02:15 a, 02:45 a, 02:00 a    | 1 4 1 0
            the same after an outage   | 00:45 a, 01:00 a, 02:00 a, 02:00 a                      | 1 2 0 0
            every second hour          | 00:00 a, 02:00 a, 02:00 a                               | 0 2 0 0
            """)
    void countsEachHourOfTheNight(String name, String messages, String counts) {
        for (boolean restarts : new boolean[] {false, true}) {
            Harness harness = new Harness("""
                    input: {key: id, time: ts, zone: Europe/Berlin}
                    window: {size: 1h}
                    aggregates: {n: count(), a: sum(a), b: sum(b), s: last(s)}
                    """, EmitStrategy.AT_END);
            for (String message : messages.split(", ", -1)) {
                String[] parts = message.split(" ", -1);
                harness.send("{\"id\":1,\"ts\":\"2025-10-26 " + parts[0] + "\"" + parts[1].replaceAll(".", ",\"$0\":1")
                        + "}");
                if (restarts) {
                    harness.restart();
                }
            }
            Map<String, String> byHour = harness.finish().lastRows().stream()
                    .collect(Collectors.toMap(
                            row -> row.get("window_start").text().substring(11, 13),
                            row -> row.get("n").text()));
            assertThat(Stream.of("23", "00", "01", "02").map(hour -> byHour.getOrDefault(hour, "0")))
                    .containsExactly(counts.split(" "));
        }
    }
}
