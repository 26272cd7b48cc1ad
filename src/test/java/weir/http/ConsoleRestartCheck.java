package weir.http;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Rig.eventually;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import weir.testing.LocalService;
import weir.testing.Rig;
import weir.testing.Topic;
import weir.testing.WeirProcess;

/** The console of one instance while another is killed and started again. Only {@code bin/console-test} runs it. */
class ConsoleRestartCheck {
    @RegisterExtension
    final Rig rig = new Rig().variable("KAFKA_NUM_STREAM_THREADS", "1").variable("KAFKA_SESSION_TIMEOUT_MS", "10000");

    @TempDir
    Path folder;

    private Browser browser;

    /** Waits until the list is live and has that value. At no time may it lack a meter. */
    private void awaitLive(String value) {
        eventually(() -> {
            List<String> keys = browser.texts("td.key");
            if (!keys.isEmpty() && keys.size() != Meters.COUNT) {
                throw new IllegalStateException("a part of the list is shown: " + keys);
            }
            assertThat(browser.texts(".region:not(.dated) td.number")).contains(value);
        });
    }

    @Test
    void theListIsWholeOrDatedAndRecoversByItself() throws IOException {
        Topic in = rig.topic("in", 4);
        WeirProcess other = rig.serve(Meters.QUARTER_HOURS, "other");
        LocalService shown = rig.start(Meters.QUARTER_HOURS, "shown");
        eventually(() -> assertThat(shown.service().addresses()).hasSize(2));
        in.send(Meters.lines());
        Meters.awaitShare(other);
        Meters.awaitFigures(shown, "quarters");

        browser = rig.closing(new Browser(folder));
        browser.open(shown.url());
        browser.sees("h1", "needs its token");
        browser.press(Meters.TOKEN, Keys.ENTER);
        browser.sees("main", "running", "From 2 instances");
        browser.click("Devices");
        awaitLive("11.25");

        other.kill();
        browser.sees(".dated", "No answer just now", "What is shown is from", "m00", "m11");
        browser.screenshot("instance-away");
        in.send(Meters.line(11, Meters.QUARTERS, 77.5));
        WeirProcess again = rig.serve(Meters.QUARTER_HOURS, "other");
        awaitLive("77.5");
        String address = again.url().substring("http://".length());
        eventually(
                () -> assertThat(shown.service().partitions("quarters").owners().values())
                        .contains(address));
        in.send(Meters.line(0, Meters.QUARTERS, 88.5));
        awaitLive("88.5");

        browser.click("Overview");
        browser.sees("main", "running", "From 2 instances");
        again.kill();
        browser.sees("main", "Some counts are missing", address, "not ready");
        browser.sees("main", "running", "From 1 instance,");
        assertThat(browser.errors()).isEmpty();
    }
}
