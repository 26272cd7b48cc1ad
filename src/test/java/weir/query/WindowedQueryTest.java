package weir.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weir.query.Archived.line;
import static weir.query.Archived.minute;
import static weir.query.Archived.range;
import static weir.query.QueryTest.SPANS;

import java.time.Instant;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.testing.Harness;
import weir.value.UserError;

/** {@code every}, {@code order_by} and {@code limit}, and the times in results. */
class WindowedQueryTest {
    private static final Archived METERS = new Archived(
            SPANS,
            line("a", 0, 30, "'kwh':1,'site':'x'")
                    + line("a", 30, 60, "'kwh':9,'site':'x'")
                    + line("a", 120, 150, "'kwh':2,'site':'x'")
                    + line("b", 0, 60, "'kwh':9,'site':'y'")
                    + line("c", 0, 60, "'site':'y'")
                    + line("d", 60, 120, "'kwh':12,'site':'y'"));

    @Test
    void daysFollowTheZoneThroughAChangeOfClocks() {
        Instant midnight = Instant.parse("2025-10-24T22:00:00Z");
        String hours = IntStream.range(0, 24 + 25 + 24)
                .mapToObj(hour -> "{\"id\":1,\"ts\":\"%s\"}\n".formatted(midnight.plusSeconds(3600L * hour)))
                .collect(Collectors.joining());
        Archived rows = new Archived("input: {key: id, time: ts, interval: 1h}", hours);
        assertThat(rows.rows("{aggregates: count(), every: 1d, zone: Europe/Berlin}"))
                .containsExactly(
                        "{window_start:2025-10-24T22:00:00Z,window_end:2025-10-25T22:00:00Z,count:24}",
                        "{window_start:2025-10-25T22:00:00Z,window_end:2025-10-26T23:00:00Z,count:25}",
                        "{window_start:2025-10-26T23:00:00Z,window_end:2025-10-27T23:00:00Z,count:24}");
    }

    @Test
    void timesAreWrittenAsTheRowsAre() {
        Archived rows = new Archived(
                SPANS + "output: {time_format: epoch_ms}",
                line("a", 30, 45, "'v':7") + line("b", 15, 30, "'v':7.0") + line("c", 45, 60, "'v':1"));
        long start = Harness.START / 1000;
        assertThat(rows.rows("{aggregates: [time_of_max(v), time_of_min(v)], every: 1h}"))
                .containsExactly("{window_start:%d,window_end:%d,v (Time of maximum):%d,v (Time of minimum):%d}"
                        .formatted(start, start + 3_600_000, start + 900_000, start + 2_700_000));
    }

    @Test
    void timesHaveTheOffsetOfTheOutputsZoneAndSortAsInstants() {
        Archived rows = new Archived("input: {key: id, time: ts, interval: 30m}\noutput: {zone: Europe/Berlin}", """
                {"id":1,"ts":"2025-10-26T00:30:00Z","v":1}
                {"id":1,"ts":"2025-10-26T01:00:00Z","v":2}
                """);
        assertThat(rows.rows("{aggregates: {at: time_of_max(v)}, every: 1h, order_by: at desc}"))
                .containsExactly(
                        "{window_start:2025-10-26T02:00:00+01:00,window_end:2025-10-26T03:00:00+01:00,at:2025-10-26T02:00:00+01:00}",
                        "{window_start:2025-10-26T02:00:00+02:00,window_end:2025-10-26T02:00:00+01:00,at:2025-10-26T02:30:00+02:00}");
    }

    @Test
    void aRowThatAnEdgeCutsIsToldAndTheGuardRefusesIt() {
        String halves = "aggregates: sum(kwh)\nevery: 30m\nfilter: {field: meter, op: eq, value: b}\n" + range(0, 60);
        assertThat(METERS.ask(halves).notes()).singleElement().asString().contains("cuts the row of meter \"b\"");
        assertThatThrownBy(() -> METERS.ask(halves + "require_gap_free: true"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("a window of every cuts");
        assertThat(METERS.ask(halves.replace("30m", "1h") + "require_gap_free: true")
                        .notes())
                .isEmpty();
        assertThat(METERS.ask(halves.replace("30m", "1d")).notes())
                .containsExactly("the range has only a part of the window that holds " + minute(60));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "order_by: total kwh                   | b a d c",
                "order_by: total kwh DESC              | a d b c",
                "order_by: sum(kwh) desc, limit: 2     | a d",
                "order_by: [total kwh desc, meter desc] | d a b c",
                "order_by: [site desc, total kwh asc]  | b d c a",
                "limit: 3                              | a b c"
            })
    void resultsAreOrderedWithNullsLastAndThenCut(String settings, String meters) {
        assertThat(METERS.ask("{aggregates: {total kwh: sum(kwh)}, group_by: [meter, site], " + settings + "}")
                        .rows())
                .map(row -> row.get("meter").text())
                .containsExactly(meters.split(" "));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "order_by: kwhh desc | query:1: order_by: the result has no column \"kwhh\"; did you mean \"kwh\"?",
                "order_by: missing | no column \"missing\"",
                "limit: 0 | limit: \"0\" is not a whole number",
                "every: 15 | needs a unit",
                "every: 1mo1d | whole months or a fixed length",
                "every: 1d, group_by: window_start | would be called \"window_start\"",
                "mark_gaps: true, from: 2026-07-01 | mark_gaps: the guard needs both ends",
                "mark_gaps: true, every: 1ms, from: 2026-07-01, to: 2026-07-02 | the range has 86400000 such windows",
                "mark_gaps: true, every: 1s, from: 2026-07-01, to: 2026-07-02, group_by: meter | too many groups"
            })
    void aMistakeIsRefusedWithItsCause(String settings, String cause) {
        assertThatThrownBy(() -> METERS.ask("{aggregates: sum(kwh), " + settings + "}"))
                .isInstanceOf(UserError.class)
                .hasMessageContaining(cause);
    }
}
