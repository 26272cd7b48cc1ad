package weir.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.openqa.selenium.Keys;
import org.openqa.selenium.NoSuchElementException;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.json.Json;
import org.openqa.selenium.remote.Command;
import org.openqa.selenium.remote.CommandExecutor;
import org.openqa.selenium.remote.Dialect;
import org.openqa.selenium.remote.DriverCommand;
import org.openqa.selenium.remote.Response;
import org.openqa.selenium.remote.SessionId;
import weir.testing.Rig;

/** Runs the commands that the tests use in Debian's Firefox, over WebDriver BiDi, since Debian has no geckodriver. */
final class Firefox implements CommandExecutor {
    private static final String ELEMENT = Dialect.W3C.getEncodedElementKey();
    private static final String MODIFIERS = "" + Keys.SHIFT + Keys.CONTROL + Keys.ALT;

    /** Without names to look up, it reaches nothing but the test's own addresses. */
    private static final String PREFERENCES = """
            user_pref("network.dns.disabled", true);
            user_pref("network.captive-portal-service.enabled", false);
            user_pref("network.connectivity-service.enabled", false);
            user_pref("browser.download.folderList", 2);
            user_pref("browser.download.alwaysOpenPanel", false);
            user_pref("browser.download.dir", %s);
            """;

    private final BlockingQueue<String> errors = new LinkedBlockingQueue<>();
    private final Process process;
    private final BidiConnection connection;
    private final Object tab;

    /** @param folder for its profile and its downloads */
    Firefox(Path folder, String zone) {
        Path profile = folder.resolve("profile");
        Path server = profile.resolve("WebDriverBiDiServer.json");
        try {
            Files.writeString(
                    Files.createDirectories(profile).resolve("user.js"),
                    PREFERENCES.formatted(BidiConnection.JSON.toJson(folder.toString())));
            ProcessBuilder command = new ProcessBuilder(
                            "firefox-esr",
                            "--headless",
                            "--no-remote",
                            "--remote-debugging-port=0",
                            "--profile",
                            profile.toString())
                    .redirectErrorStream(true)
                    .redirectOutput(profile.resolve("log.txt").toFile());
            command.environment().putAll(Map.of("TZ", zone, "HOME", profile.toString()));
            process = command.start();
            Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
            Rig.eventually(() -> assertThat(server).exists().content().contains("}"));
            Map<?, ?> address = BidiConnection.JSON.toType(Files.readString(server), Json.MAP_TYPE);
            connection =
                    new BidiConnection(URI.create("ws://127.0.0.1:" + address.get("ws_port") + "/session"), this::log);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        connection.call("session.new", Map.of("capabilities", Map.of()));
        tab = connection.call("browsingContext.create", Map.of("type", "tab")).get("context");
        connection.call("session.subscribe", Map.of("events", List.of("log.entryAdded"), "contexts", List.of(tab)));
        // Firefox logs no breach of the page's policy by itself.
        connection.call(
                "script.addPreloadScript",
                Map.of(
                        "functionDeclaration",
                        "() => addEventListener('securitypolicyviolation', (e) => console.error(e.violatedDirective))"));
    }

    private void log(Map<?, ?> entry) {
        if ("error".equals(entry.get("level"))) {
            errors.add(String.valueOf(entry.get("text")));
        }
    }

    List<String> takeErrors() {
        List<String> taken = new ArrayList<>();
        errors.drainTo(taken);
        return taken;
    }

    void resize(int width, int height) {
        inTab("browsingContext.setViewport", Map.of("viewport", Map.of("width", width, "height", height)));
    }

    @Override
    public Response execute(Command command) {
        Response response = new Response(new SessionId("firefox"));
        response.setState("success");
        response.setValue(run(command.getName(), command.getParameters()));
        return response;
    }

    private Object run(String command, Map<String, ?> given) {
        return switch (command) {
            case DriverCommand.NEW_SESSION -> Map.of("browserName", "firefox");
            case DriverCommand.GET ->
                inTab("browsingContext.navigate", Map.of("url", given.get("url"), "wait", "complete"));
            case DriverCommand.REFRESH -> inTab("browsingContext.reload", Map.of("wait", "complete"));
            case DriverCommand.GET_CURRENT_URL -> script("return location.href", List.of());
            case DriverCommand.EXECUTE_SCRIPT -> script(given.get("script"), (Collection<?>) given.get("args"));
            case DriverCommand.FIND_ELEMENT ->
                find(given.get("using").equals("xpath") ? "xpath" : "css", given.get("value"));
            case DriverCommand.GET_ACTIVE_ELEMENT ->
                Map.of(ELEMENT, call("() => document.activeElement", List.of()).get("sharedId"));
            case DriverCommand.CLICK_ELEMENT -> click(Map.of("sharedId", given.get("id")));
            case DriverCommand.SEND_KEYS_TO_ELEMENT ->
                type(Map.of("sharedId", given.get("id")), String.join("", (CharSequence[]) given.get("value")));
            case DriverCommand.IS_ELEMENT_SELECTED -> property(given.get("id"), "checked");
            case DriverCommand.GET_ELEMENT_DOM_PROPERTY -> property(given.get("id"), given.get("name"));
            case DriverCommand.SCREENSHOT ->
                inTab("browsingContext.captureScreenshot", Map.of()).get("data");
            case DriverCommand.QUIT -> quit();
            default -> throw new UnsupportedOperationException(command);
        };
    }

    private Map<?, ?> inTab(String method, Map<String, ?> parameters) {
        Map<String, Object> all = new HashMap<>(parameters);
        all.put("context", tab);
        return connection.call(method, all);
    }

    private Map<?, ?> call(String function, List<?> arguments) {
        Map<?, ?> outcome = connection.call(
                "script.callFunction",
                Map.of(
                        "functionDeclaration",
                        function,
                        "arguments",
                        arguments,
                        "target",
                        Map.of("context", tab),
                        "awaitPromise",
                        true));
        if (outcome.get("result") instanceof Map<?, ?> result) {
            return result;
        }
        throw new WebDriverException(String.valueOf(outcome.get("exceptionDetails")));
    }

    /** Its arguments and its result travel as JSON. */
    private Object script(Object body, Collection<?> arguments) {
        String function = "async () => JSON.stringify(await (function () {%s\n})(...%s) ?? null)"
                .formatted(body, BidiConnection.JSON.toJson(arguments));
        return BidiConnection.JSON.toType((String) call(function, List.of()).get("value"), Object.class);
    }

    private Object property(Object element, Object name) {
        String function = "(element) => element[" + BidiConnection.JSON.toJson(name) + "]";
        return call(function, List.of(Map.of("sharedId", element))).get("value");
    }

    private Object find(String type, Object selector) {
        List<?> nodes = (List<?>)
                inTab("browsingContext.locateNodes", Map.of("locator", Map.of("type", type, "value", selector)))
                        .get("nodes");
        if (nodes.isEmpty()) {
            throw new NoSuchElementException(selector.toString());
        }
        return Map.of(ELEMENT, ((Map<?, ?>) nodes.get(0)).get("sharedId"));
    }

    private Object click(Map<String, ?> element) {
        call("(element) => element.scrollIntoView({block: 'nearest', inline: 'nearest'})", List.of(element));
        return perform(
                "pointer",
                List.of(
                        Map.of(
                                "type",
                                "pointerMove",
                                "x",
                                0,
                                "y",
                                0,
                                "origin",
                                Map.of("type", "element", "element", element)),
                        Map.of("type", "pointerDown", "button", 0),
                        Map.of("type", "pointerUp", "button", 0)));
    }

    /** As in WebDriver, a modifier is held until {@link Keys#NULL} or the end. */
    private Object type(Map<String, ?> element, String keys) {
        call("(element) => element.focus()", List.of(element));
        List<Map<String, ?>> actions = new ArrayList<>();
        List<Map<String, ?>> releases = new ArrayList<>();
        keys.replace("\n", Keys.ENTER)
                .codePoints()
                .mapToObj(Character::toString)
                .forEach(key -> {
                    if (key.contentEquals(Keys.NULL)) {
                        actions.addAll(releases);
                        releases.clear();
                    } else {
                        actions.add(Map.of("type", "keyDown", "value", key));
                        (MODIFIERS.contains(key) ? releases : actions).add(Map.of("type", "keyUp", "value", key));
                    }
                });
        return perform("key", Stream.concat(actions.stream(), releases.stream()).toList());
    }

    private Object perform(String device, List<?> actions) {
        return inTab(
                "input.performActions",
                Map.of("actions", List.of(Map.of("type", device, "id", device, "actions", actions))));
    }

    private Object quit() {
        connection.call("browser.close", Map.of());
        return process.onExit().join().exitValue();
    }
}
