package weir.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static weir.testing.Rig.eventually;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import weir.http.FaultyProxy.Fault;
import weir.testing.LocalService;
import weir.testing.Rig;
import weir.testing.Topic;
import weir.testing.TopicView;
import weir.value.Fields;
import weir.value.Value;

/** The console while its service fails, and the views in which one looks for something: devices, dead letters and Try. */
class LiveConsoleIT {
    private static final String CONFIG = """
            pipelines:
              - name: hours
                input: {topic: @in, key: [site, id], time: ts}
                window: {size: 1h, grace: 0s}
                aggregates: {kwh: sum(kwh)}
                output: {topic: @hourly}
              - name: days
                input: {pipeline: hours}
                window: {size: 1d}
                aggregates: {kwh: sum(kwh)}
                output: {topic: @daily}
            """;
    private static final String LONG = "urn:dev:" + "0123456789".repeat(6) + ":End";
    private static final String DATE = "What is shown is from 20";

    /** The page's own waits pass ten times as fast. */
    private static final String HURRY = """
            const usual = setTimeout;
            window.setTimeout = (action, length) => usual(action, length / 10);
            """;

    @RegisterExtension
    final Rig rig = new Rig().variable("KAFKA_NUM_STREAM_THREADS", "1");

    @TempDir
    Path folder;

    private final long began = Instant.now().getEpochSecond();
    private Browser browser;
    private LocalService service;
    private FaultyProxy proxy;
    private Topic in;

    private String reading(String site, String id, long age) {
        return "{\"site\":\"%s\",\"id\":\"%s\",\"ts\":%d,\"kwh\":1}".formatted(site, id, began - age);
    }

    private void open(String view) {
        browser.open(proxy.url() + "/#/" + view);
    }

    private void enter(String selector) {
        browser.find(selector).sendKeys(Keys.ENTER);
    }

    private void lists(String selector, String... texts) {
        eventually(() -> assertThat(browser.texts(selector)).containsExactly(texts));
    }

    @Test
    void itSaysWhatIsOldAndFindsWhatIsThere() throws IOException {
        assumeTrue(Browser.isInstalled(), "chromium and chromedriver are not on PATH");
        String good = reading("a / b", "c", 0);
        in = rig.topic("in", 2)
                .sendTo(
                        1,
                        String.join(
                                "\n",
                                reading("hall", "live", 3600),
                                reading("hall", "live", 0),
                                reading("hall", "dead", 5 * 3600)))
                .sendTo(
                        1,
                        String.join(
                                "\n",
                                reading("a", "b / c", 0),
                                reading("Hall", LONG, 0),
                                reading("all", "live", 0),
                                reading("al", "all live", 0)))
                .sendTo(1, "[%s,7,%s,%s]".formatted(good, good, good.replace(":1}", ":\"E04\"}")))
                .sendTo(1, "quiet" + "x".repeat(3000) + "its end");
        IntStream.range(0, 2).forEach(partition -> in.sendTo(partition, noise(partition)));
        service = rig.start(CONFIG);
        proxy = rig.closing(new FaultyProxy(service));
        browser = rig.closing(new Browser(folder));
        drafts();
        browser.script(HURRY);
        devices();
        deadLetters();
        pagesOfLetters();
        open("series?pipeline=hours&key.site=hall&key.id=live");
        pauseAndFaults();
        stopAndLoss();
        assertThat(browser.errors()).isEmpty();
    }

    private static String noise(int partition) {
        return IntStream.range(0, 60)
                .mapToObj(at -> "noisy " + partition + " " + at)
                .collect(Collectors.joining("\n"));
    }

    private Object config() {
        return browser.script("return document.querySelector('#config')?.value");
    }

    private void drafts() {
        open("try");
        browser.type("config", "mine");
        browser.find("[name=example]").sendKeys(Keys.HOME);
        browser.sees("main", "3 rows from 6 messages");
        browser.type("messages", "[{\"device\":1,\"ts\":1782864000},{}]");
        browser.sees(".rejections", "record 2:");
        browser.reload();
        browser.sees(".rejections", "record 2:");
        browser.find("[name=example]").sendKeys(Keys.ARROW_UP);
        eventually(() -> assertThat(config()).isEqualTo("mine"));
    }

    private void devices() throws IOException {
        open("devices?pipeline=hours");
        lists(
                "td.key",
                "Hall",
                LONG,
                "a",
                "b / c",
                "a / b",
                "c",
                "al",
                "all live",
                "all",
                "live",
                "hall",
                "dead",
                "hall",
                "live");
        assertThat(
                        browser.script(
                                "return [...document.querySelectorAll('td.key, td.key a')].some(e => e.scrollWidth > e.clientWidth)"))
                .isEqualTo(false);
        browser.screenshot("keys");
        browser.type("text", ":end");
        lists("td.key", "Hall", LONG);
        browser.type("text", "hall / live");
        lists("td.key", "hall", "live");
        browser.type("text", "a / \"b / c\"");
        lists("td.key", "a", "b / c");
        // The whole key comes before the others that have its words.
        browser.type("text", "all / live");
        lists("td.key", "all", "live", "al", "all live", "hall", "live");
        browser.type("text", "\"a / b\" / c");
        lists("td.key", "a / b", "c");
        enter("td.key a");
        lists("h1", "\"a / b\" / c");

        open("devices?pipeline=days&silent=15m&prefix=hall");
        lists("tbody .key + .key", "dead", "live");
        lists("tr:has(.age .bad) .key + .key", "dead");
        browser.sees("main", "Newest row of hours", "beyond the 2h");
    }

    private void deadLetters() throws IOException {
        TopicView written = rig.deadLetters();
        eventually(() -> assertThat(written.messages()).hasSize(123));
        open("dead-letters");
        browser.sees(".pager", "100 letters on this page", "goes on");
        enter(".pager button:last-child");
        browser.sees(".pager", "on this last page");
        browser.type("without", "NOISY");
        browser.sees(".pager", "3 letters.");
        browser.sees(".record", "Record 2 of the batch was the first to fail: 7", "Record 4 of the batch", "E04");
        enter(".letter button");
        browser.sees(".whole", "xits end");

        List<String> read = browser.texts(".letter");
        in.sendTo(0, "another");
        browser.sees("button", "Show 1 new");
        assertThat(browser.texts(".letter")).isEqualTo(read);
        browser.screenshot("letters");
        enter(".pager .held");
        browser.sees(".letter:first-child", "another");
        browser.type("search", "\"its end\"");
        browser.sees(".pager", "1 letter.");
    }

    private void pagesOfLetters() {
        Described described = new Described(service.get("/api/openapi.yaml").body());
        List<Fields> letters = new ArrayList<>();
        for (String page = ""; page != null; ) {
            Fields answer = described.check(service.get("/api/dead-letters?search=noisy&limit=37" + page));
            ((Value.Items) answer.get("letters")).items().forEach(letter -> letters.add((Fields) letter));
            page = answer.get("next").isNull()
                    ? null
                    : "&page=" + answer.get("next").text();
        }
        assertThat(letters.stream().map(letter -> letter.get("message").text()))
                .containsExactlyInAnyOrderElementsOf(
                        (noise(0) + "\n" + noise(1)).lines().toList());
        assertThat(described.check(service.get(
                        "/api/dead-letters/" + letters.get(0).get("id").text())))
                .isEqualTo(letters.get(0));
        assertThat(Stream.of("/0-999999", "/99-0", "/x", "?page=x")
                        .map(end -> service.get("/api/dead-letters" + end).statusCode()))
                .containsExactly(404, 404, 404, 400);
    }

    private void isDated(String why) {
        browser.sees(".dated", why, DATE);
        browser.sees(".heading", "Last reading 20");
    }

    private void isLive() {
        browser.sees(".heading", " ago");
    }

    private void pauseAndFaults() throws IOException {
        isLive();
        String top = "return document.querySelector('.content').offsetTop";
        Object usualTop = browser.script(top);
        browser.click("Pause");
        isDated("Paused");
        assertThat(browser.script(top)).as("the notice moves nothing").isEqualTo(usualTop);
        browser.click("Paused: resume");
        isLive();

        proxy.set(Fault.STATUS_500);
        isDated("The service has failed");
        proxy.set(Fault.NONE);
        isLive();

        // No request can run into its time limit, so it is the probe that gets the page going again.
        browser.script(
                "const usual = AbortSignal.timeout; AbortSignal.timeout = (length) => usual.call(AbortSignal, length > 10000 ? 1e9 : length)");
        proxy.set(Fault.HANG);
        // A probe from before the first request that hangs may be that of one which was still answered.
        eventually(() -> assertThat(proxy.unanswered().stream().dropWhile(path -> !path.startsWith("/api/")))
                .contains("/health/live"));
        isDated(DATE);
        browser.screenshot("hung");
        proxy.set(Fault.NONE);
        isLive();
    }

    private void stopAndLoss() throws IOException {
        proxy.set(Fault.DOWN);
        service.close();
        isDated("The service does not answer");
        in.sendTo(0, reading("hall", "live", 2) + "\n" + reading("hall", "live", 1))
                .deleteBefore(0, 62);
        service = rig.start(CONFIG);
        proxy.leadTo(service);
        proxy.set(Fault.NONE);
        isLive();

        open("");
        browser.sees(
                ".pipeline:first-child",
                "input lost",
                "Input is lost",
                "Any time up to 20",
                in.name() + ", partition 0");
        new Described(service.get("/api/openapi.yaml").body()).check(service.get("/api/pipelines"));
        browser.screenshot("lost");
        enter(".losses a");
        browser.sees(".letter", "offsets 61 to 61 were deleted");
    }
}
