package weir.testing;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

/** A schema registry in this JVM, on loopback, with the calls that weir makes. Avro subjects are backward compatible. */
public final class LocalRegistry implements AutoCloseable {
    private record Answer(int status, Value body) {}

    private final Map<Integer, Fields> schemas = new HashMap<>();
    private final Map<String, List<Integer>> subjects = new LinkedHashMap<>();
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final SSLContext tls;
    private volatile String login;
    private volatile Predicate<HttpExchange> interceptor = exchange -> false;
    private HttpServer server;
    private int port;
    private int nextId = 1;

    static {
        // Or each answer waits 40 ms for an acknowledgement.
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    public LocalRegistry() {
        this(null);
    }

    public LocalRegistry(SSLContext tls) {
        this.tls = tls;
        start();
    }

    /** On the port that it had before. */
    public void start() {
        try {
            InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
            server = tls == null ? HttpServer.create(address, 0) : HttpsServer.create(address, 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (server instanceof HttpsServer secure) {
            secure.setHttpsConfigurator(new HttpsConfigurator(tls));
        }
        port = server.getAddress().getPort();
        server.createContext("/", this::handle);
        server.start();
    }

    public void stop() {
        server.stop(0);
    }

    public String url() {
        return (tls == null ? "http" : "https") + "://127.0.0.1:" + port;
    }

    /** @param header what {@code Authorization} must be */
    public LocalRegistry requireLogin(String header) {
        login = header;
        return this;
    }

    /** @param handler returns whether it has dealt with the request */
    public void intercept(Predicate<HttpExchange> handler) {
        interceptor = handler;
    }

    /** The path of each so far. */
    public List<String> requests() {
        return requests;
    }

    public synchronized LocalRegistry nextId(int id) {
        nextId = id;
        return this;
    }

    /** @param references each is both the name in the schema and a subject, whose first version is meant */
    public synchronized int register(String subject, String type, String text, String... references) {
        List<Integer> versions = subjects.computeIfAbsent(subject, name -> new ArrayList<>());
        for (int id : versions) {
            if (schema(id).equals(text)) {
                return id;
            }
        }
        Fields schema = Fields.EMPTY
                .with("schema", new Value.Text(text))
                .with(
                        "references",
                        Value.Items.of(
                                List.of(references),
                                name -> Fields.EMPTY
                                        .with("name", new Value.Text(name))
                                        .with("subject", new Value.Text(name))
                                        .with("version", Num.of(1))));
        schemas.put(nextId, type.equals("AVRO") ? schema : schema.with("schemaType", new Value.Text(type)));
        versions.add(nextId);
        return nextId++;
    }

    public synchronized String schema(int id) {
        return schemas.get(id).get("schema").text();
    }

    /** The ids of each one's versions. */
    public synchronized Map<String, List<Integer>> subjects() {
        return new LinkedHashMap<>(subjects);
    }

    public static UUID guidOf(int id) {
        return new UUID(0x0123456789ABCDEFL, id);
    }

    private void handle(HttpExchange exchange) throws IOException {
        requests.add(exchange.getRequestURI().getRawPath());
        if (interceptor.test(exchange)) {
            return;
        }
        String given = exchange.getRequestHeaders().getFirst("Authorization");
        String body = new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
        List<String> path = Stream.of(
                        exchange.getRequestURI().getRawPath().substring(1).split("/"))
                .map(step -> URLDecoder.decode(step, StandardCharsets.UTF_8))
                .toList();
        Answer answer = login != null && !login.equals(given)
                ? error(401, 401, "no access for " + given)
                : answer(
                        path,
                        body.isEmpty()
                                ? null
                                : ((Fields) Messages.json(body)).get("schema").text());
        reply(exchange, answer.status, answer.body.text());
    }

    /** Returns true, for {@link #intercept}. */
    public static boolean reply(HttpExchange exchange, int status, String body) {
        try (exchange) {
            exchange.sendResponseHeaders(status, Messages.utf8(body).length);
            exchange.getResponseBody().write(Messages.utf8(body));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return true;
    }

    private synchronized Answer answer(List<String> path, String posted) {
        if (path.equals(List.of("schemas", "types"))) {
            return new Answer(200, Messages.json("[\"AVRO\",\"JSON\",\"PROTOBUF\"]"));
        }
        if (path.size() == 3 && path.get(0).equals("schemas")) {
            Fields schema = schemas.get(
                    path.get(1).equals("ids")
                            ? Integer.parseInt(path.get(2))
                            : (int) UUID.fromString(path.get(2)).getLeastSignificantBits());
            return schema == null ? error(404, 40403, "Schema not found") : new Answer(200, schema);
        }
        if (path.size() > 2 && path.get(0).equals("compatibility")) {
            List<String> reasons = incompatibilities(path.get(2), posted);
            return new Answer(
                    200,
                    Fields.EMPTY
                            .with("is_compatible", Value.Bool.of(reasons.isEmpty()))
                            .with("messages", Value.Items.of(reasons, Value.Text::new)));
        }
        if (path.size() < 3 || !path.get(0).equals("subjects")) {
            return error(404, 404, "HTTP 404 Not Found");
        }
        if (posted == null) {
            return versions(path.get(1), path.size() > 3 ? path.get(3) : null);
        }
        List<String> reasons = incompatibilities(path.get(1), posted);
        return reasons.isEmpty()
                ? new Answer(200, Fields.EMPTY.with("id", Num.of(register(path.get(1), "AVRO", posted))))
                : error(409, 409, "Schema being registered is incompatible with an earlier schema: " + reasons);
    }

    private Answer versions(String subject, String which) {
        List<Integer> ids = subjects.get(subject);
        if (ids == null) {
            return error(404, 40401, "Subject not found");
        }
        if (which == null) {
            return new Answer(200, Value.Items.of(ids, id -> Num.of(ids.indexOf(id) + 1)));
        }
        int version = which.equals("latest") ? ids.size() : Integer.parseInt(which);
        int id = ids.get(version - 1);
        return new Answer(200, schemas.get(id).with("id", Num.of(id)).with("version", Num.of(version)));
    }

    private List<String> incompatibilities(String subject, String text) {
        List<Integer> ids = subjects.get(subject);
        if (ids == null) {
            return List.of();
        }
        Schema latest = new Schema.Parser().parse(schema(ids.get(ids.size() - 1)));
        return SchemaCompatibility.checkReaderWriterCompatibility(new Schema.Parser().parse(text), latest)
                .getResult()
                .getIncompatibilities()
                .stream()
                .map(one -> one.getType() + " at " + one.getLocation() + ": " + one.getMessage())
                .toList();
    }

    private static Answer error(int status, int code, String message) {
        return new Answer(
                status, Fields.EMPTY.with("error_code", Num.of(code)).with("message", new Value.Text(message)));
    }

    @Override
    public void close() {
        stop();
    }
}
