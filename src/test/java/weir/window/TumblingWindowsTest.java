package weir.window;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.testing.Seeds;
import weir.time.CalendarDuration;
import weir.time.Interval;
import weir.time.Times;

class TumblingWindowsTest {
    private static WindowSettings window(String size, String offset, String zone) {
        return new WindowSettings(
                CalendarDuration.parse(size),
                ZoneId.of(zone),
                CalendarDuration.parse(offset),
                null,
                null,
                null,
                null,
                null);
    }

    private static long time(String iso) {
        return Times.of(Instant.parse(iso + ":00Z"));
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            1d,  0s,  America/New_York,    2025-03-09T12:00, 2025-03-09T05:00, 2025-03-10T04:00
            1d,  0s,  America/New_York,    2025-11-02T12:00, 2025-11-02T04:00, 2025-11-03T05:00
            # A day without a midnight, one with two, and the day before one that never was.
            1d,  0s,  America/Sao_Paulo,   2018-11-04T12:00, 2018-11-04T03:00, 2018-11-05T02:00
            1d,  0s,  America/Havana,      2023-11-05T05:30, 2023-11-05T04:00, 2023-11-06T05:00
            1d,  0s,  Pacific/Apia,        2011-12-30T09:59, 2011-12-29T10:00, 2011-12-30T10:00
            1d,  0s,  Australia/Lord_Howe, 2025-10-05T01:00, 2025-10-04T13:30, 2025-10-05T13:00
            1h,  0s,  Australia/Lord_Howe, 2025-10-05T01:00, 2025-10-05T00:30, 2025-10-05T01:30
            1h,  0s,  Asia/Kathmandu,      2025-06-01T00:00, 2025-05-31T23:15, 2025-06-01T00:15
            15m, 0s,  Europe/London,       2025-10-26T01:05, 2025-10-26T01:00, 2025-10-26T01:15
            2h,  0s,  Europe/Paris,        2025-10-26T01:30, 2025-10-26T00:00, 2025-10-26T03:00
            1d,  6h,  Europe/Amsterdam,    2025-10-26T04:59, 2025-10-25T04:00, 2025-10-26T05:00
            1w,  0s,  Pacific/Auckland,    2025-04-06T11:59, 2025-03-30T11:00, 2025-04-06T12:00
            1w,  6d,  UTC,                 2025-01-01T00:00, 2024-12-29T00:00, 2025-01-05T00:00
            1mo, 0s,  Asia/Tokyo,          2025-02-28T15:00, 2025-02-28T15:00, 2025-03-31T15:00
            1mo, 14d, UTC,                 2025-03-01T00:00, 2025-02-15T00:00, 2025-03-15T00:00
            3mo, 0s,  UTC,                 1969-08-01T00:00, 1969-07-01T00:00, 1969-10-01T00:00
            1y,  3mo, UTC,                 2025-02-01T00:00, 2024-04-01T00:00, 2025-04-01T00:00
            7m,  0s,  UTC,                 1969-12-31T23:59, 1969-12-31T23:53, 1970-01-01T00:00
            1d,  0s,  +05:30,              2025-01-01T00:00, 2024-12-31T18:30, 2025-01-01T18:30
            """)
    void findsTheWindow(String size, String offset, String zone, String time, String start, String end) {
        assertThat(new TumblingWindows(window(size, offset, zone)).windowOf(time(time)))
                .isEqualTo(new Interval(time(start), time(end)));
    }

    @Test
    void windowsTileTimeAroundEveryKindOfChange() {
        String[] zones = ZoneId.getAvailableZoneIds().stream().sorted().toArray(String[]::new);
        Seeds.repeat(1500, random -> {
            WindowSettings settings = window(
                    Seeds.pick(random, "7m", "1h", "61m", "90m", "2h", "8h", "1d", "36h", "1w", "1mo", "5mo"),
                    Seeds.pick(random, "0s", "5m", "150m", "30d"),
                    Seeds.pick(random, zones));
            Instant some = Instant.ofEpochSecond(random.nextLong(-2_500_000_000L, 2_000_000_000L));
            ZoneOffsetTransition change = settings.zone().getRules().nextTransition(some);
            long near = Times.of(change == null ? some : change.getInstant()) - random.nextLong(3 * Times.HOUR);
            TumblingWindows grid = new TumblingWindows(settings);
            Interval window = grid.windowOf(Seeds.pick(random, near, near, near, Times.EARLIEST, Times.LATEST));
            for (int step = 0; step < 5; step++) {
                assertThat(grid.windowOf(window.start())).isEqualTo(window).isEqualTo(grid.windowOf(window.end() - 1));
                assertThat(grid.windowOf(window.end()).start()).isEqualTo(window.end());
                if (settings.size().longest() <= Times.HOUR) {
                    assertThat(window.length()).isEqualTo(settings.size().micros());
                }
                window = grid.windowOf(window.end());
            }
        });
    }

    @ParameterizedTest
    @CsvSource({"100ms, 10ms, 10m", "10s, 1s, 4h", "1m, 6s, 1d", "1h, 1m, 1d", "1d, 1m, 3d", "1mo, 1m, 93d"})
    void graceAndCorrectionsFollowTheSize(String size, String grace, String corrections) {
        WindowSettings window = window(size, "0s", "UTC");
        assertThat(CalendarDuration.of(window.graceOrDefault())).hasToString(grace);
        assertThat(CalendarDuration.of(window.correctionsOrDefault(false))).hasToString(corrections);
        assertThat(CalendarDuration.of(window.correctionsOrDefault(true)))
                .hasToString(size.equals("1mo") ? "93d" : "35d");
    }
}
