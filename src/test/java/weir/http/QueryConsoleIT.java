package weir.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static weir.testing.Rig.eventually;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import weir.testing.LocalService;
import weir.testing.Rig;
import weir.testing.Topic;

/** The console's Query view and its times, for meters in Berlin and a browser in Kathmandu. */
class QueryConsoleIT {
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
    private static final String USE = "\"Verbrauch (kWh)\"";
    private static final String CONFIG = """
            http: {port: 0}
            pipelines:
              - name: hours
                input: {topic: @in, key: [Zähler], time: start, interval: 1h, zone: Europe/Berlin}
                output: {time_format: epoch_ms}
                archive: {retention: 36500d}
              - name: days
                input: {pipeline: hours}
                window: {size: 1d, grace: 0s}
                aggregates: {kwh: 'sum("Verbrauch (kWh)")', peak_at: 'time_of_max("Verbrauch (kWh)")'}
                archive: {retention: 36500d}
              - name: gas
                input: {pipeline: hours}
                window: {size: 1d, offset: 6h, grace: 0s}
                aggregates: {kwh: 'sum("Verbrauch (kWh)")', peak_at: 'time_of_max("Verbrauch (kWh)")'}
                output: {time_format: epoch_ms, rename: {peak_at: peak}}
                archive: {retention: 36500d}
              - name: notes
                input: {topic: @notes, key: id, time: ts}
                output: {zone: "+05:30"}
                archive: {retention: 36500d}
            """;

    @RegisterExtension
    final Rig rig = new Rig().variable("KAFKA_NUM_STREAM_THREADS", "1");

    @TempDir
    Path folder;

    private Browser browser;
    private LocalService service;
    private Topic meters;

    private static String hour(String meter, Instant start, double kwh) {
        return "{\"Zähler\":\"%s\",\"start\":\"%s\",%s:%s}\n".formatted(meter, start, USE, kwh);
    }

    /** From 1 October 2020, which has 745 hours, to 2 November, without the hours that start so. */
    private static String hours(String meter, double kwh, String... holes) {
        return Stream.iterate(Instant.parse("2020-09-30T22:00:00Z"), time -> time.plus(Duration.ofHours(1)))
                .limit(745 + 48)
                .filter(time -> Stream.of(holes).noneMatch(time.toString()::startsWith))
                .map(time -> hour(meter, time, kwh))
                .collect(Collectors.joining());
    }

    @Test
    void aResultSaysWhatItIsFor() throws IOException {
        assumeTrue(Browser.isInstalled(), "chromium and chromedriver are not on PATH");
        meters = rig.topic("in", 1).send(hours("Küche", 0.5) + hours("Süd", 1, "2020-10-25T01", "2020-10-07T1"));
        rig.topic("notes", 1).send("{\"id\":\"=a;b\",\"ts\":\"2020-10-01T00:00:00Z\",\"m\":{\"a.b, c\":-2.5}}\n");
        service = rig.start(CONFIG);
        browser = rig.closing(new Browser(folder));
        awaitAnswer("days", "{aggregates: count(), from: 2020-10-01, to: 2020-11-01}", "\"count\":62");
        awaitAnswer("notes", "{aggregates: count()}", "\"count\":1");
        awaitAnswer("hours", "{aggregates: count()}", "\"count\":1575");
        suggestions();
        holes();
        markedGaps();
        download();
        periods();
        gasDays();
        times();
        assertThat(browser.errors()).isEmpty();
    }

    private void awaitAnswer(String pipeline, String query, String part) {
        eventually(() -> assertThat(Meters.ask(service, pipeline, query).body()).contains(part));
    }

    private void open(String view) {
        browser.open(service.url() + "/#/" + view);
    }

    private String valueOf(String name) {
        return browser.find("[name=" + name + "]").getDomProperty("value");
    }

    private void seesRows(String... rows) {
        eventually(() -> assertThat(browser.texts("tbody tr")).containsExactly(rows));
    }

    private void suggestions() {
        open("query?pipeline=notes");
        seesRows("=a;b -2.5 1");
        assertThat(valueOf("aggregates")).isEqualTo("sum(m.\"a.b, c\"), count()");
        browser.sees(".range", "From 2020-10-01 05:30:00 to the last row, +05:30");
        browser.click("CSV with decimal commas");
        seesFile("notes_2020-10-01T0530_until_last_+0530.csv", "id;\"m.\"\"a.b, c\"\"\";count\n\"'=a;b\";-2,5;1\n");

        open("query?pipeline=hours");
        seesRows("Küche 5 10", "Süd 10 10");
        assertThat(List.of(valueOf("from"), valueOf("zone"))).containsExactly("2020-11-02T13:00", "Europe/Berlin");
        browser.type("aggregates", "percentile(" + USE + ", 95), time_of_max(" + USE + ")" + Keys.ENTER);
        seesRows("Küche 0.5 2020-11-02 13:00:00", "Süd 1 2020-11-02 13:00:00");
    }

    private void holes() throws IOException {
        browser.type("aggregates", "sum(" + USE + ")");
        browser.type("from", "2020-10-01");
        browser.type("to", "2020-11-01" + Keys.ENTER);
        browser.sees(".range", "October 2020, Europe/Berlin");
        assertThat(browser.texts(".stretches li"))
                .containsExactly("2020-10-07 12:00:00 – 22:00:00 10h", "2020-10-25 02:00:00 +01:00 – 03:00:00 1h");
        browser.screenshot("query-holes");
    }

    private void markedGaps() throws IOException {
        browser.find("[name=mark_gaps]").click();
        assertThat(browser.find("[name=guard]").isSelected()).isFalse();
        browser.type("every", "1d");
        browser.type("order_by", "missing desc, " + USE + " desc");
        browser.type("limit", "3" + Keys.ENTER);
        seesRows(
                "Süd Wednesday 7 October 2020 14 36000 lacks 10h",
                "Süd Sunday 25 October 2020 24 3600 lacks 1h",
                "Süd Thursday 1 October 2020 24 0");
        browser.sees(".pager", "3 rows, which is the limit", "2 with gaps");
        browser.screenshot("query-marked");
        open("query?pipeline=hours&aggregates=count()&every=1mo&from=2020-10-01&to=2020-11-02");
        seesRows("October 2020 1479", "November 2020only a part 48");
        browser.sees(".caution", "the window that holds 2020-11-02T00:00:00+01:00");
    }

    private void download() throws IOException {
        open("query?pipeline=hours&aggregates=sum(" + USE + ")&group_by=Zähler&every=1mo&from=2020-10-01&to=2020-11-01"
                + "&guard=on&field=Zähler&op=eq&value=Küche");
        seesRows("Küche October 2020 372.5");
        assertThat(browser.texts(".changed")).containsExactly("");
        browser.click("Remove");
        browser.sees(".changed", "The form has changed");
        browser.click("Add a condition");
        browser.press("Zähler", Keys.TAB, Keys.TAB, "Küche");
        assertThat(browser.texts(".changed")).containsExactly("");

        meters.send(hour("Küche", Instant.parse("2020-10-31T22:00:00Z"), 100.5));
        awaitAnswer("hours", "{aggregates: 'max(" + USE + ")'}", "100.5");
        browser.type("from", "2020-11-01");
        browser.type("to", "2020-12-01");
        browser.sees(".changed", "The form has changed");
        browser.sees(".outdated .range", "October 2020, Europe/Berlin");
        browser.screenshot("query-changed");
        browser.click("Download CSV");
        seesFile("hours_2020-10-01_until_2020-11-01_Europe-Berlin.csv", """
                Zähler,window_start,window_end,Verbrauch (kWh)
                Küche,2020-10-01T00:00:00+02:00,2020-11-01T00:00:00+01:00,372.5
                """);

        browser.find("#zone").sendKeys(Keys.END);
        seesRows("Küche 2020-09-30 22:00:00 – 2020-10-31 23:00:00 372.5");
        assertThat(valueOf("to")).isEqualTo("2020-12-01");
        browser.find("#zone").sendKeys(Keys.HOME);
    }

    private void seesFile(String name, String text) {
        eventually(() -> {
            assertThat(folder.resolve(name)).exists();
            assertThat(Files.readString(folder.resolve(name))).isEqualTo("\ufeff" + text);
        });
    }

    /** Typing its name would fail if a busy machine paused between two letters. */
    private void chooseLastMonth() {
        browser.find("[name=period]").sendKeys(Keys.END, Keys.ARROW_UP, Keys.ARROW_UP);
        assertThat(valueOf("period")).isEqualTo("last month");
    }

    private void periods() {
        LocalDate before = LocalDate.now(BERLIN).withDayOfMonth(1);
        chooseLastMonth();
        LocalDate end = LocalDate.parse(valueOf("to"));
        assertThat(end).isIn(before, LocalDate.now(BERLIN).withDayOfMonth(1));
        assertThat(valueOf("from")).isEqualTo(end.minusMonths(1).toString());
        browser.type("from", "2020-10-01T00:00Z");
        browser.sees("form .caution", "2020-10-01T00:00Z is not read in Europe/Berlin");
        assertThat(valueOf("period")).isEmpty();
    }

    private static LocalDateTime startOfGasMonth() {
        return LocalDateTime.now(BERLIN)
                .minusHours(6)
                .toLocalDate()
                .withDayOfMonth(1)
                .atTime(6, 0);
    }

    /** These days start at 06:00, and their times are written in milliseconds. */
    private void gasDays() {
        awaitAnswer("gas", "{aggregates: count(), from: 2020-10-01, to: 2020-11-01}", "\"count\":62");
        String range = "&from=2020-10-25T06:00&to=2020-10-26T06:00";
        open("query?pipeline=gas&aggregates=max(peak),sum(kwh)" + range);
        seesRows("2020-10-25 06:00:00 36");
        LocalDateTime before = startOfGasMonth();
        chooseLastMonth();
        LocalDateTime end = LocalDateTime.parse(valueOf("to"));
        assertThat(end).isIn(before, startOfGasMonth());
        assertThat(valueOf("from")).isEqualTo(end.minusMonths(1).toString());

        open("series?pipeline=gas&key.Zähler=Küche" + range);
        browser.sees("tbody tr", "2020-10-26 06:00:00 12 2020-10-25 06:00:00");
        assertThat(browser.texts(".chart figcaption > b")).containsExactly("kwh");
        open("devices?pipeline=gas");
        browser.sees("tbody tr:first-child", "9 2020-11-02 06:00:00", "partly covered");
    }

    private void times() {
        open("series?pipeline=days&key.Zähler=Küche&from=2020-10-25T00:00&to=2020-10-26T00:00");
        browser.sees("tbody tr", "Sunday 25 October 2020 12.5 2020-10-25 00:00:00");
        browser.find("#zone").sendKeys(Keys.END);
        browser.sees("tbody tr", "2020-10-24 22:00:00 – 2020-10-25 23:00:00 12.5 2020-10-24 22:00:00");
        // Neither the browser's zone nor the choice of UTC changes what an address means.
        assertThat(browser.script("""
                return import('./console/time.js').then(({ addressTime }) =>
                  ['2020-10-25T00:00', '2020-10-25T02:30 01:00', '2020-03-29T02:30', '2020-02-30']
                    .map((text) => String(new Date(addressTime(text)).toJSON())))"""))
                .isEqualTo(List.of(
                        "2020-10-24T22:00:00.000Z", "2020-10-25T01:30:00.000Z", "2020-03-29T01:30:00.000Z", "null"));
    }
}
