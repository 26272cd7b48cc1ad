package weir.http;

import java.net.URI;
import java.net.http.WebSocket;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.json.Json;
import weir.testing.Endpoint;
import weir.testing.Rig;

/** Commands and events of WebDriver BiDi, which are JSON on a WebSocket. */
final class BidiConnection implements WebSocket.Listener {
    static final Json JSON = new Json();

    private final Map<Object, CompletableFuture<Map<?, ?>>> waiting = new ConcurrentHashMap<>();
    private final AtomicLong ids = new AtomicLong();
    private final StringBuilder received = new StringBuilder();
    private final Consumer<Map<?, ?>> events;
    private final WebSocket socket;

    BidiConnection(URI address, Consumer<Map<?, ?>> events) {
        this.events = events;
        socket = Endpoint.CLIENT.newWebSocketBuilder().buildAsync(address, this).join();
    }

    Map<?, ?> call(String method, Map<String, ?> parameters) {
        long id = ids.incrementAndGet();
        CompletableFuture<Map<?, ?>> pending = new CompletableFuture<>();
        waiting.put(id, pending);
        socket.sendText(JSON.toJson(Map.of("id", id, "method", method, "params", parameters)), true)
                .join();
        Map<?, ?> answer =
                pending.orTimeout(Rig.PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
        if (answer.get("result") instanceof Map<?, ?> result) {
            return result;
        }
        throw new WebDriverException(method + ": " + answer.get("error") + ": " + answer.get("message"));
    }

    @Override
    public CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
        received.append(part);
        if (last) {
            Map<?, ?> message = JSON.toType(received.toString(), Json.MAP_TYPE);
            received.setLength(0);
            if (message.get("id") instanceof Long id) {
                waiting.remove(id).complete(message);
            } else {
                events.accept((Map<?, ?>) message.get("params"));
            }
        }
        from.request(1);
        return null;
    }
}
