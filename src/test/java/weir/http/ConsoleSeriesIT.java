package weir.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static weir.testing.Rig.eventually;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import weir.testing.LocalService;
import weir.testing.Rig;

/** The console's views of one series and of events. */
class ConsoleSeriesIT {
    private static final String CONFIG = """
            pipelines:
              - name: rooms
                input: {topic: @rooms, key: room, time: ts}
                window: {size: 1m, grace: 20m}
                aggregates: {t: avg(t)}
                output: {topic: @minutes}
                archive: {retention: 36500d}
              - name: alarms
                input: {topic: @rooms, key: room, time: ts}
                hold: 36500d
                window: {while: t > 80, grace: 0s}
                aggregates: {peak: max(t)}
                output: {topic: @alarms}
                archive: {retention: 36500d}
              - name: days
                input: {topic: @meters, key: meter, time: ts}
                window: {size: 1d, zone: Europe/Berlin}
                aggregates: {kwh: increase(total), odd: verdicts(total)}
                output: {topic: @days}
              - name: months
                input: {topic: @meters, key: meter, time: ts}
                window: {size: 1mo, zone: Europe/Berlin}
                aggregates: {kwh: increase(total)}
                output: {topic: @months, fields: [meter, kwh]}
                archive: {retention: 36500d}
              - name: cycles
                input: {topic: @lines, key: line, time: ts}
                window: {size: 1h}
                cycles: {field: count, drift: 10m}
                aggregates: {made: increase(count)}
                output: {topic: @cycles}
              - name: moving
                input: {topic: @lines, key: line, time: ts}
                window: {size: 30m, every: 10m}
                aggregates: {readings: count()}
                output: {topic: @moving}
              - name: outages
                input: {topic: @lines, key: line, time: ts}
                window: {silent: 10m, grace: 0s}
                output: {topic: @outages}
              - name: levels
                input: {topic: @tanks, key: tank, time: ts}
                output: {topic: @levels}
                archive: {retention: 36500d}
            """;
    private static final long JULY = Instant.parse("2020-07-01T00:00:00Z").getEpochSecond();
    private static final long OCTOBER = Instant.parse("2020-09-30T22:00:00Z").getEpochSecond();

    @RegisterExtension
    final Rig rig = new Rig().variable("KAFKA_NUM_STREAM_THREADS", "1");

    @TempDir
    Path folder;

    private Browser browser;
    private LocalService service;

    private static String lines(int count, IntFunction<String> line) {
        return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining());
    }

    private static String room(String name, long time, Object temperature) {
        return "{\"room\":\"%s\",\"ts\":%d,\"t\":%s}\n".formatted(name, time, temperature);
    }

    private void start() {
        long now = Instant.now().getEpochSecond();
        rig.topic("rooms", 1)
                .send(lines(90, at -> room("healthy", now - 60L * (89 - at), 20)))
                .send(lines(90, at -> at > 10 && at < 60 ? "" : room("back", now - 60L * (89 - at), 20)))
                .send(lines(40, at -> room("dead", now - 60L * (79 - at), 20)))
                .send(lines(250, at -> room("oven", JULY + 60L * at, at / 10 == 22 ? 90 : 20.123456789)))
                .send(room("kiln ", JULY - 3600, 95));
        rig.topic("meters", 1)
                .send(lines(
                        61 * 24,
                        at -> "{\"meter\":\"m\",\"ts\":%d,\"total\":%d}\n"
                                .formatted(OCTOBER + 3600L * at, at == 60 * 24 - 12 ? 0 : 1000 + at)));
        rig.topic("lines", 1)
                .send(lines(
                        190,
                        at -> "{\"line\":1,\"ts\":%d,\"count\":%d}\n"
                                .formatted(JULY + 60L * (at + 4), 10 * (at % 60))));
        rig.topic("tanks", 1)
                .send(lines(20_100, at -> "{\"tank\":1,\"ts\":%d,\"litres\":%d}\n".formatted(JULY + 60L * at, at)));
        service = rig.start(CONFIG);
        browser = rig.closing(new Browser(folder));
        service.awaitReady();
    }

    private void open(String view) {
        browser.open(service.url() + "/#/" + view);
    }

    @Test
    void aSeriesShowsItsTrueGapsAndAllItsRowsAndEventsListsEpisodes() throws IOException {
        assumeTrue(Browser.isInstalled(), "there is no browser on PATH");
        start();
        noFalseGaps();
        noHiddenGaps();
        noLostRows();
        estimatesAndVerdicts();
        withoutAMouse();
        events();
        assertThat(browser.errors()).isEmpty();
        Described described = new Described(service.get("/api/openapi.yaml").body());
        eventually(() -> assertThat(described
                        .check(service.get("/api/pipelines/months/history?limit=1"))
                        .text())
                .contains("\"whole\":false"));
    }

    private void hasNoGap(String... row) {
        browser.sees(".rows tbody", row);
        assertThat(browser.texts("tr.gap, .legend .gap")).isEmpty();
    }

    private void noFalseGaps() {
        open("series?pipeline=rooms&key.room=healthy&last=6h");
        eventually(() -> assertThat(browser.texts(".rows tbody tr")).hasSize(90));
        hasNoGap("20 open");
        open("series?pipeline=days&key.meter=m&from=2020-10-25T23:30&to=2020-10-26T01:00");
        hasNoGap("Sunday 25 October 2020 25", "Monday 26 October 2020 24");
        open("series?pipeline=months&key.meter=m&from=2020-10-31T23:30&to=2020-11-02");
        hasNoGap("October 2020 745", "November 2020");
        open("series?pipeline=moving&key.line=1&from=2020-07-01T01:05:00Z&to=2020-07-01T01:25:00Z");
        hasNoGap("00:40:00 – 01:10:00 30", "01:00:00 – 01:30:00 30");
    }

    private void noHiddenGaps() throws IOException {
        open("series?pipeline=rooms&key.room=back&last=1h");
        browser.sees(".rows tr.gap:last-child", "no rows for");
        browser.screenshot("series-outage");
        open("series?pipeline=rooms&key.room=dead&last=1h");
        browser.sees(".rows tr.gap:first-child", "no rows for");
    }

    private void noLostRows() {
        open("series?pipeline=cycles&key.line=1&from=2020-07-01T02:01:00Z&to=2020-07-01T02:10:00Z");
        hasNoGap("01:04:00 – 02:04:00 590 reset 4m late", "02:04:00 – 03:04:00");
        open("series?pipeline=levels&key.tank=1&from=2020-07-01&to=2020-07-15");
        browser.sees(".rows tbody tr:first-child", "20,099");
        browser.sees(".caution", "newest 20,000 rows", "2020-07-01 00:00:00 – 01:40:00 is left out");
    }

    private void estimatesAndVerdicts() throws IOException {
        open("series?pipeline=days&key.meter=m");
        browser.sees(".verdicts tbody", "2020-11-29 11:00:00 total 0 glitch");
        browser.sees(".rows tbody", "29 November 2020 24 1 glitch");
        browser.sees(".rows tbody tr:first-child", "estimated");
        browser.sees(".legend", "1 estimated", "1 verdict");
        browser.screenshot("series-verdicts");
        browser.click("months");
        browser.sees("main", "November 2020", "estimated", "add the aggregate verdicts(total)");
        open("devices?pipeline=days");
        browser.sees("tr:has(.key) .rest", "Monday 30 November 2020", "estimated");
    }

    private void withoutAMouse() {
        open("series?pipeline=rooms&key.room=oven");
        browser.sees(".rows", "04:09:00");
        browser.type("from", "2020-02-30" + Keys.ENTER);
        browser.sees(".problem", "“2020-02-30” is no time");
        browser.type("from", "2020-07-01");
        browser.type("to", "2020-07-01 04:00" + Keys.ENTER);
        browser.sees(".rows .pager", "1 to 100 of 240");
        // A lane that came later would make the chart anew under the keys.
        browser.sees(".legend", "1 episode");
        browser.click("Next");
        browser.sees(".rows tbody tr:first-child", "02:19:00 – 02:20:00 20.12");
        browser.find("[name=digits]").sendKeys(Keys.SPACE);
        browser.sees(".rows tbody tr:first-child", "20.123456789");

        browser.find(".canvas").sendKeys(Keys.HOME, Keys.ARROW_RIGHT);
        browser.sees(".readout", "00:01:00 – 00:02:00 20.123456789");
        browser.press("+");
        browser.sees(".note", "no row of this series from before 2020-07-01 00:00:00");
        assertThat(browser.script("return document.activeElement.className")).isEqualTo("canvas");
        browser.script("history.back()");
        browser.sees(".rows .pager", "of 240");
        browser.click("Zoom in");
        browser.sees(".rows .pager", "of 120");
        browser.script("""
                const over = document.querySelector('.u-over');
                const { left, width } = over.getBoundingClientRect();
                for (const [type, share] of [['pointerdown', 0.502], ['pointermove', 0.6], ['pointerup', 0.748]]) {
                  over.dispatchEvent(new PointerEvent(type, { pointerType: 'touch', isPrimary: true, clientX: left + share * width }));
                }
                """);
        eventually(() -> assertThat(browser.texts(".rows tbody tr")).hasSize(30));
    }

    private void events() throws IOException {
        browser.click("Events");
        browser.sees("main", "2 open now, and 0 closed");
        browser.type("from", "2020-07-01" + Keys.ENTER);
        browser.sees("tbody tr:first-child", "outages line 1 2020-07-01 03:13:00 open");
        browser.sees("tbody tr:nth-child(2)", "alarms room \"kiln \" 2020-06-30 23:00:00 open", "so far peak 95");
        browser.sees("tbody tr:nth-child(3)", "room oven 2020-07-01 03:40:00 2020-07-01 03:50:00 10m peak 90");
        browser.screenshot("events");
        browser.find("tbody tr:nth-child(3) a").click();
        browser.sees(".legend", "1 episode");
        browser.screenshot("series-of-episodes");
        browser.click("rooms");
        browser.sees(".episodes tbody", "alarms room oven 2020-07-01 03:40:00");
        browser.find(".canvas").sendKeys(Keys.HOME, Keys.ARROW_RIGHT.toString().repeat(12));
        browser.sees(".readout", "alarms 2020-07-01 03:40:00 – 03:50:00", "03:42:00 – 03:43:00 90");
        browser.screenshot("series-episodes");
        open("series?pipeline=outages&key.line=1");
        browser.sees(".rows tbody", "since 2020-07-01 03:13:00", "open");
        browser.sees(".chart", "Episodes");
        browser.screenshot("series-silence");
    }
}
