package weir.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.security.auth.module.UnixSystem;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.openqa.selenium.By;
import org.openqa.selenium.ImmutableCapabilities;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.remote.RemoteWebDriver;
import weir.testing.Rig;

/** Headless Chromium, or Firefox with {@code -Dweir.browser=firefox}. Its screenshots go to target/screenshots. */
final class Browser implements AutoCloseable {
    private static final String ZONE = "Asia/Kathmandu";
    private static final boolean IS_FIREFOX = "firefox".equals(System.getProperty("weir.browser"));

    private final RemoteWebDriver driver;

    /** @param folder for its profile and its downloads */
    Browser(Path folder) {
        driver = IS_FIREFOX
                ? new RemoteWebDriver(new Firefox(folder, ZONE), new ImmutableCapabilities())
                : chromium(folder);
        resize(1280);
    }

    private static ChromeDriver chromium(Path folder) {
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium").orElseThrow())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--disable-dev-shm-usage",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--user-data-dir=" + folder.resolve("profile"));
        if (new UnixSystem().getUid() == 0) {
            options.addArguments("--no-sandbox");
        }
        options.setExperimentalOption("prefs", Map.of("download.default_directory", folder.toString()));
        options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "ALL"));
        ChromeDriver chromium = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver").orElseThrow())
                        .withTimeout(Rig.PATIENCE)
                        .build(),
                options);
        chromium.executeCdpCommand("Emulation.setTimezoneOverride", Map.of("timezoneId", ZONE));
        return chromium;
    }

    static boolean isInstalled() {
        return IS_FIREFOX
                || (onPath("chromium").isPresent() && onPath("chromedriver").isPresent());
    }

    private static Optional<File> onPath(String program) {
        return Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> new File(folder, program))
                .filter(File::canExecute)
                .findFirst();
    }

    void open(String address) {
        driver.get(address);
    }

    void reload() {
        driver.navigate().refresh();
    }

    String address() {
        return driver.getCurrentUrl();
    }

    void resize(int width) {
        if (driver.getCommandExecutor() instanceof Firefox firefox) {
            firefox.resize(width, 860);
            return;
        }
        ((ChromeDriver) driver)
                .executeCdpCommand(
                        "Emulation.setDeviceMetricsOverride",
                        Map.of("width", width, "height", 860, "deviceScaleFactor", 1, "mobile", false));
    }

    Object script(String code, Object... arguments) {
        return driver.executeScript(code, arguments);
    }

    /** Of each element that matches, with its white space made single spaces. */
    List<String> texts(String selector) {
        return ((List<?>) script("return [...document.querySelectorAll(arguments[0])].map(e => e.innerText)", selector))
                .stream()
                        .map(text -> text.toString().replaceAll("\\s+", " ").strip())
                        .toList();
    }

    /** Waits until the elements that match hold all of these between them. */
    void sees(String selector, String... parts) {
        Rig.eventually(() -> assertThat(String.join("\n", texts(selector)))
                .as("%s in %s", selector, texts("main"))
                .contains(parts));
    }

    WebElement find(String selector) {
        Rig.eventually(() -> assertThat(texts(selector)).as(selector).isNotEmpty());
        return driver.findElement(By.cssSelector(selector));
    }

    void click(String label) {
        Rig.eventually(() -> assertThat(texts("a, button")).contains(label));
        driver.findElement(By.xpath("(//a | //button)[. = '" + label + "']")).click();
    }

    /** In place of what the field holds. */
    void type(String name, String keys) {
        find("[name=" + name + "]").sendKeys(Keys.chord(Keys.CONTROL, "a"), Keys.DELETE, keys);
    }

    /** On whatever has the focus. */
    void press(CharSequence... keys) {
        driver.switchTo().activeElement().sendKeys(keys);
    }

    /** Exceptions and breaches of the page's policy since the last call, but not the statuses of its requests. */
    List<String> errors() {
        if (driver.getCommandExecutor() instanceof Firefox firefox) {
            return firefox.takeErrors();
        }
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .filter(message -> !message.matches("\\S+/(api|health)/\\S+ - Failed to load resource.*"))
                .toList();
    }

    void screenshot(String name) throws IOException {
        Path folder = Files.createDirectories(Path.of("target", "screenshots"));
        Files.write(folder.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
    }

    @Override
    public void close() {
        driver.quit();
    }
}
