package weir.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static weir.http.Meters.AUTHORIZED;
import static weir.testing.Rig.eventually;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import weir.testing.LocalService;
import weir.testing.Messages;
import weir.testing.Rig;
import weir.testing.Topic;
import weir.testing.TopicView;

/** One visit to every view of the console, in Chromium, on a service with a token. */
class ConsoleIT {
    private static final String MARKUP = "<b id=made>bold</b>";
    private static final String CONFIG = Meters.QUARTER_HOURS + """
              - name: rooms
                input: {topic: @rooms, key: room, time: ts}
                window: {size: 1m, grace: 0s}
                aggregates: {"*_mean": avg(*), low: min(t), high: max(t)}
                output: {topic: @minutes, rename: {revision: version}}
              - name: lines
                input: {topic: @lines, key: line, time: ts}
                window: {size: 1h}
                cycles: {field: count, drift: 10m}
                aggregates: {made: increase(count)}
                output: {topic: @cycles}
              - name: runs
                input: {topic: @lines, key: line, time: ts}
                hold: 36500d
                window: {while: count < 300, grace: 0s}
                aggregates: {readings: count()}
                output: {topic: @runs}
                archive: {retention: 36500d}
              - name: moving
                input: {topic: @lines, key: line, time: ts}
                window: {size: 30m, every: 10m}
                aggregates: {top: max(count)}
                output: {topic: @moving}
            """;
    private static final long START = Instant.parse("2020-07-01T00:00:00Z").getEpochSecond();

    @RegisterExtension
    final Rig rig = new Rig().variable("KAFKA_NUM_STREAM_THREADS", "1");

    @TempDir
    Path folder;

    private Browser browser;
    private LocalService service;
    private Topic rooms;
    private Topic meters;

    private static String lines(int count, IntFunction<String> line) {
        return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining());
    }

    private static String room(String name, long second, Object temperature) {
        return "{\"room\":\"%s\",\"ts\":%d,\"t\":%s}\n".formatted(name, START + second, temperature);
    }

    private void start() {
        meters = rig.topic("in", 1).send(lines(16, at -> at == 5 ? "" : Meters.line(at % 2, at / 2, 1.5)));
        meters.send(lines(8, at -> Meters.line(2, at, 1).replace("m02", "=1+1")));
        rooms = rig.topic("rooms", 2)
                .send("hall", lines(40, at -> at / 2 == 7 ? "" : room("hall", 30L * at, 20 + at % 5)))
                .send(lines(60, at -> room("shed-%02d".formatted(at), 0, 1)))
                .send(room(MARKUP, 0, 1) + room("hall-now", Instant.now().getEpochSecond() - START + 3600, 1))
                .send(MARKUP, MARKUP + "\n" + "x".repeat(5000))
                .send(lines(150, at -> "{\"ts\":1}\n"));
        rig.topic("lines", 1)
                .send(lines(
                        190,
                        at -> "{\"line\":1,\"ts\":%d,\"count\":%d}\n"
                                .formatted(START + 60L * (at + 4), 10 * (at % 60))));
        service = rig.start(CONFIG);
        browser = rig.closing(new Browser(folder));
    }

    @Test
    void everyViewShowsWhatTheServiceHolds() throws IOException {
        if (!Browser.isInstalled()) {
            System.err.println("The console's tests are skipped: chromium and chromedriver are not on PATH.");
        }
        assumeTrue(Browser.isInstalled(), "chromium and chromedriver are not on PATH");
        start();
        token();
        overview();
        deadLetters();
        devices();
        series();
        episodesAndSlidingWindows();
        query();
        trial();
        looks();
        assertThat(browser.errors()).isEmpty();
        browser.click("Overview");
        browser.sees("main", "running");
        service.http().close();
        browser.sees(".stale", "The service does not answer", "What is shown is from", "rooms");
    }

    private void open(String view) {
        browser.open(service.url() + "/#/" + view);
    }

    private void token() throws IOException {
        open("");
        browser.sees("h1", "needs its token");
        browser.press("wrong", Keys.ENTER);
        browser.sees(".problem", "refused");
        browser.screenshot("token");
        browser.press(Meters.TOKEN, Keys.ENTER);
        browser.sees("h1", "Overview");
        assertThat(browser.address()).doesNotContain(Meters.TOKEN);
    }

    private void overview() throws IOException {
        service.awaitReady();
        browser.sees(".pipeline:nth-child(2)", "running", "window1m", "Read 252", "2 malformed", "150 no_key");
        browser.screenshot("overview");
    }

    private void deadLetters() throws IOException {
        TopicView written = rig.deadLetters();
        eventually(() -> assertThat(written.messages()).hasSize(152));
        browser.click("2 malformed");
        browser.sees(".letter", MARKUP, rooms.name() + ", partition", "holds 5,000 bytes");
        assertThat(browser.texts(".letter")).hasSize(2);
        assertThat(browser.texts("#made")).isEmpty();
        browser.screenshot("dead-letters");
        open("dead-letters");
        eventually(() -> assertThat(browser.texts(".letter")).hasSize(100));
        open("dead-letters?pipeline=lines");
        browser.sees(".empty", "No such dead letters");
    }

    private void devices() throws IOException {
        open("devices?pipeline=rooms");
        browser.sees("main", MARKUP, "50 series on this page");
        assertThat(browser.texts("#made")).isEmpty();
        browser.screenshot("devices");
        browser.click("Next");
        browser.sees("main", "shed-59", "13 series on this page");
        browser.press("/");
        browser.press("hal");
        eventually(() -> assertThat(browser.texts("td.key")).containsExactly("hall", "hall-now"));
        browser.press(Keys.TAB, Keys.TAB, Keys.SPACE);
        eventually(() -> assertThat(browser.texts("td.key")).containsExactly("hall"));
        browser.reload();
        eventually(() -> assertThat(browser.texts("td.key")).containsExactly("hall"));
        browser.sees("td.age", "silent");
    }

    private void series() throws IOException {
        browser.find("td.key a").sendKeys(Keys.ENTER);
        browser.sees("main", "19 rows", "1 gap", "avg(t) with min and max", "has no archive");
        browser.sees("tr.gap", "2020-07-01 00:07:00 – 00:08:00");
        assertThat(browser.texts(".chart")).hasSize(1);
        rooms.send("hall", room("hall", 10, 39));
        browser.sees("tbody tr:last-child", "26.67 20 39 corrected, revision 1");
        browser.find(".canvas").sendKeys(Keys.HOME, Keys.ARROW_RIGHT);
        browser.sees(".readout", "00:01:00 – 00:02:00 22.5 22 to 23");
        browser.screenshot("series");
        open("series?pipeline=lines&key.line=1");
        browser.sees("tbody tr", "2020-07-01 01:04:00 – 02:04:00 590 reset 4m late");
        browser.screenshot("cycles");
        open("series?pipeline=rooms&key.room=nobody");
        browser.sees(".empty", "No such series");
        open("series?pipeline=nothing");
        browser.sees(".problem", "has no pipeline");
    }

    private void episodesAndSlidingWindows() throws IOException {
        open("devices?pipeline=runs");
        browser.sees("tbody tr", "2020-07-01 03:04:00 open");
        open("query?pipeline=runs");
        browser.sees("main", "1 90 3", "has been open since");
        open("overview");
        browser.sees("main", "windowepisodes", "30m every 10m");
    }

    private void query() throws IOException {
        browser.click("Query");
        browser.type("aggregates", "sum(kwhh)" + Keys.ENTER);
        browser.sees(".problem", "kwhh", "kwh\"");
        browser.type("aggregates", "sum(kwh)" + Keys.ENTER);
        browser.sees(".holes", "2020-07-01 01:45:00", "m01 15m in 1 hole 2020-07-01 00:30:00 – 00:45:00");
        browser.type("to", "2020-07-01T02:00" + Keys.ENTER);
        eventually(() -> assertThat(browser.script("return document.querySelector('.hole')?.style.cssText"))
                .isEqualTo("left: 25%; width: 12.5%;"));
        browser.screenshot("holes");
        meters.send(Meters.line(1, 2, 1.5));
        eventually(() -> {
            browser.reload();
            browser.find(".holes, tbody");
            assertThat(browser.texts("tbody tr")).containsExactly("=1+1 8", "m00 12", "m01 12");
        });
        browser.click("Add a condition");
        browser.press("meter", Keys.TAB, Keys.ARROW_DOWN, Keys.TAB, "m00", Keys.ENTER);
        browser.sees(".pager", "2 rows", "gap-free");
        browser.screenshot("query");
        browser.click("Download CSV");
        eventually(() -> assertThat(folder.resolve("quarters_2020-07-01_until_2020-07-01T0200_UTC.csv"))
                .content(StandardCharsets.UTF_8)
                .isEqualTo("\ufeffmeter,kwh\n'=1+1,8\nm01,12\n"));
        browser.type("every", "1h");
        browser.type("order_by", "kwh desc");
        browser.type("limit", "3" + Keys.ENTER);
        browser.sees(".pager", "3 rows", "gap-free");
    }

    private void trial() throws IOException {
        browser.click("Try");
        browser.sees("main", "3 rows from 6 messages", "messages:6", "bad_value", "08:01:00Z 1 81 23 3");
        browser.screenshot("try");
        browser.find("[name=example]").sendKeys(Keys.ARROW_DOWN);
        browser.sees("tbody tr", "09:00:00Z 0 40 0 1 false", "10:00:00Z 0 28 1 0 false");
        browser.press(Keys.ARROW_DOWN);
        browser.sees("tbody tr", "09:00:00Z 0 3 4");
        browser.type("config", "pipelines:\n- name: p\n  input: {key: k, time: t}\n  merg: {}");
        browser.sees(".problem", "config:4", "merge");
        browser.click("config:4");
        browser.press(Keys.DELETE);
        browser.type("messages", "{\"k\":1,\"t\":1782864000,\"n\":12345678901234567891}");
        browser.sees("tbody", "12345678901234567891");
        browser.click("Put in the address");
        browser.reload();
        browser.click("Run it");
        browser.sees("tbody", "12345678901234567891");
    }

    private void looks() throws IOException {
        String background = "return getComputedStyle(document.body).backgroundColor";
        Object before = browser.script(background);
        browser.find("#theme").click();
        assertThat(browser.script(background)).isNotEqualTo(before);
        browser.resize(380);
        for (String view : List.of(
                "overview",
                "devices?pipeline=rooms",
                "series?pipeline=rooms&key.room=hall",
                "query",
                "dead-letters",
                "try")) {
            open(view);
            browser.find(".pipeline, tbody, .letter");
            browser.screenshot("narrow-" + view.replaceFirst("\\?.*", ""));
            assertThat(browser.script("return document.documentElement.scrollWidth <= innerWidth"))
                    .as(view)
                    .isEqualTo(true);
        }
    }

    @Test
    void itsRequestsAreGuardedAndAsDescribed() {
        Topic in = rig.topic("in", 3);
        service = rig.start(Meters.QUARTER_HOURS);
        HttpResponse<String> page = service.get("/");
        assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
                .contains("default-src 'none'", "frame-ancestors 'none'")
                .doesNotContain("unsafe");
        assertThat(service.get("/console/nothing.js").statusCode()).isEqualTo(404);
        assertThat(service.get("/console/..%2Fweir%2Fhttp%2Fopenapi.yaml").statusCode())
                .isIn(400, 404);
        String trial = "{\"config\":\"pipelines: {name: p, input: {key: k, time: t}}\",\"messages\":\"{}\"}";
        assertThat(service.post("/api/try", trial).statusCode()).isEqualTo(401);
        assertThat(service.get("/api/dead-letters").statusCode()).isEqualTo(401);

        Described described =
                new Described(service.get("/api/openapi.yaml", AUTHORIZED).body());
        assertThat(described.check(service.post("/api/try", trial, AUTHORIZED)).text())
                .contains("no_key");
        assertThat(described
                        .check(service.get("/api/dead-letters?reason=no_kye", AUTHORIZED))
                        .text())
                .contains("is not one of");
        in.sendTo(0, "first").sendTo(1, "{}\n".repeat(300));
        String oldest = "/api/dead-letters?reason=malformed";
        eventually(() -> assertThat(
                        described.check(service.get(oldest, AUTHORIZED)).text())
                .contains("\"message\":\"first\"", "\"searched\":301", "\"complete\":true"));
        in.sendTo(2, "last");
        eventually(() -> assertThat(
                        service.get("/api/dead-letters?limit=1", AUTHORIZED).body())
                .contains("\"message\":\"last\"")
                .doesNotContain("no_key", "\"searched\":302"));

        ProducerRecord<String, String> foreign = new ProducerRecord<>(rig.id() + "-dead-letters", "another service's");
        foreign.headers().add("weir.pipeline", Messages.utf8("quarters")).add("weir.topic", Messages.utf8("elsewhere"));
        in.send(List.of(foreign));
        assertThat(service.get("/api/dead-letters?limit=1", AUTHORIZED).body()).contains("\"message\":\"last\"");
    }
}
