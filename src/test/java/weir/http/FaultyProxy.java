package weir.http;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import weir.testing.Endpoint;

/** Stands between a browser and a service, and fails as it is told to. */
final class FaultyProxy implements Endpoint, AutoCloseable {
    enum Fault {
        NONE,
        /** Requests are taken and never answered, not even after the fault is over. */
        HANG,
        STATUS_500,
        /** Connections are closed. */
        DOWN
    }

    private final com.sun.net.httpserver.HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<String> unanswered = new CopyOnWriteArrayList<>();
    private volatile Endpoint service;
    private volatile Fault fault = Fault.NONE;

    FaultyProxy(Endpoint service) throws IOException {
        this.service = service;
        server = com.sun.net.httpserver.HttpServer.create(
                new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
        server.createContext("/", this::handle);
        server.setExecutor(threads);
        server.start();
    }

    void leadTo(Endpoint other) {
        service = other;
    }

    void set(Fault next) {
        fault = next;
    }

    /** The paths of the requests that hang. */
    List<String> unanswered() {
        return unanswered;
    }

    private void handle(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().toString();
        switch (fault) {
            case HANG -> unanswered.add(path);
            case DOWN -> exchange.close();
            case STATUS_500 -> answer(exchange, 500, "failed");
            case NONE -> {
                String body = new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
                HttpResponse<String> answer = body.isEmpty() ? service.get(path) : service.post(path, body);
                for (String name : List.of("Content-Type", "Content-Security-Policy")) {
                    answer.headers()
                            .firstValue(name)
                            .ifPresent(value -> exchange.getResponseHeaders().set(name, value));
                }
                answer(exchange, answer.statusCode(), answer.body());
            }
        }
    }

    private static void answer(HttpExchange exchange, int status, String body) throws IOException {
        try (exchange) {
            byte[] bytes = body.getBytes(StandardCharsets.UTF_8);
            exchange.sendResponseHeaders(status, bytes.length);
            exchange.getResponseBody().write(bytes);
        }
    }

    @Override
    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
