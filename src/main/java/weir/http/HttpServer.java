package weir.http;

import io.javalin.Javalin;
import io.javalin.config.JavalinConfig;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.javalin.util.JavalinException;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import weir.config.HttpSettings;
import weir.kafka.runtime.Health;
import weir.kafka.runtime.Service;
import weir.query.Refusal;
import weir.query.Unavailable;
import weir.value.Fields;
import weir.value.JsonText;
import weir.value.UserError;
import weir.value.Value;

/** A service's health, metrics, API and console over HTTP. */
public final class HttpServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HttpServer.class);
    private static final String PIPELINE = "/api/pipelines/{name}";
    private static final String PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";

    /** For "All" Grafana lists every key in the address, and a page's position holds a whole key. */
    private static final int HEADER_BYTES = 64 << 10;

    private final HttpSettings settings;
    private final Service service;
    private final Access access;
    final Javalin server;
    private @Nullable PrometheusMeterRegistry registry;
    private @Nullable Api api;

    /**
     * Also tells the service where it can be reached, so create it before the service starts.
     *
     * @throws UserError if it cannot listen there
     */
    public HttpServer(HttpSettings settings, Service service) {
        this.settings = settings;
        this.service = service;
        try {
            InetAddress host = InetAddress.getByName(settings.host());
            access = new Access(settings, host.isLoopbackAddress());
            server = Javalin.create(this::configure).start(host.getHostAddress(), settings.port());
            service.advertise(advertised(host));
            if (!host.isLoopbackAddress() && settings.token() == null) {
                LOG.warn(
                        "only health and metrics are served: beyond loopback, the API and the console need http.token");
            }
        } catch (JavalinException | UnknownHostException e) {
            throw new UserError("cannot listen on " + settings.host() + ":" + settings.port()
                    + ": the port is in use, or the address is not this machine's; set http.host and http.port");
        }
    }

    private void configure(JavalinConfig config) {
        config.startup.showJavalinBanner = false;
        config.startup.showOldJavalinVersionWarning = false;
        // Jetty would give a request the value of an earlier one's header that differs only in case, such as its token.
        config.jetty.modifyHttpConfiguration(http -> http.setHeaderCacheCaseSensitive(true));
        config.jetty.modifyHttpConfiguration(http -> {
            http.setRequestHeaderSize(HEADER_BYTES);
            http.setMaxResponseHeaderSize(HEADER_BYTES);
        });
        config.routes.before(access::admit);
        addRoutes(config.routes);
        config.routes.exception(Exception.class, HttpServer::fail);
    }

    private void addRoutes(RoutesConfig routes) {
        routes.get("/", request -> Pages.send(request, "index.html"));
        routes.get("/console/{file}", request -> Pages.send(request, request.pathParam("file")));
        routes.get("/health/live", request -> json(request, Fields.EMPTY.with("live", Value.Bool.TRUE)));
        routes.get("/health/ready", request -> health(request, all -> all.allMatch(Health::ready)));
        routes.get("/health/serving", request -> health(request, all -> all.anyMatch(Health::ready)));
        routes.get("/metrics", request -> request.contentType(PROMETHEUS_TEXT).result(scrape()));
        routes.get("/api/openapi.yaml", request -> api(request).description(request));
        routes.get("/api/pipelines", request -> api(request).pipelines(request));
        routes.get(PIPELINE + "/latest", request -> api(request).page(request, PeerRequest.RequestKind.LATEST));
        routes.get(PIPELINE + "/rows", request -> api(request).page(request, PeerRequest.RequestKind.ROWS));
        routes.get(PIPELINE + "/history", request -> api(request).page(request, PeerRequest.RequestKind.HISTORY));
        routes.get(PIPELINE + "/gaps", request -> api(request).page(request, PeerRequest.RequestKind.GAPS));
        routes.post(PIPELINE + "/query", request -> api(request).query(request));
        routes.get("/api/dead-letters", request -> api(request).deadLetters(request));
        routes.get("/api/dead-letters/{id}", request -> api(request).deadLetter(request));
        routes.post("/api/try", request -> api(request).trial(request));
        routes.post(ScatterGather.PATH, request -> api(request).partForPeer(request));
        routes.post(Overview.PATH, request -> api(request).statusForPeer(request));
    }

    /** Every request for data is authorized here. The API's classes load only at the first one. */
    private Api api(Context request) {
        access.authorize(request);
        synchronized (access) {
            if (api == null) {
                api = new Api(service, settings.token());
            }
            return api;
        }
    }

    private String advertised(InetAddress host) {
        String address = settings.advertise();
        if (address == null) {
            InetAddress reachable = host.isAnyLocalAddress() ? thisMachine() : host;
            String own = reachable.getHostAddress().replaceFirst("%.*", "");
            address = own.contains(":") ? "[" + own + "]" : own;
        }
        return address.matches(".*:[0-9]+") ? address : address + ":" + port();
    }

    /** Falls back to loopback, which is enough for a single instance. */
    private static InetAddress thisMachine() {
        try {
            return InetAddress.getLocalHost();
        } catch (UnknownHostException e) {
            return InetAddress.getLoopbackAddress();
        }
    }

    private static void fail(Exception failure, Context context) {
        Fields body = Fields.EMPTY.with("error", new Value.Text(String.valueOf(failure.getMessage())));
        if (failure instanceof Refused refused) {
            context.status(refused.status());
        } else if (failure instanceof UserError || failure instanceof IOException) {
            context.status(HttpStatus.BAD_REQUEST);
        } else if (failure instanceof Refusal refusal) {
            context.status(HttpStatus.CONFLICT);
            body = new Fields.Builder().putAll(body).putAll(refusal.details()).build();
        } else if (failure instanceof Unavailable) {
            context.status(HttpStatus.SERVICE_UNAVAILABLE).header("Retry-After", "1");
        } else {
            LOG.error("a request failed; this is a fault in weir", failure);
            context.status(HttpStatus.INTERNAL_SERVER_ERROR);
            body = body.with("error", new Value.Text("this is a fault in weir; its log has the details"));
        }
        json(context, body);
    }

    public int port() {
        return server.port();
    }

    private void health(Context context, Predicate<Stream<Health>> rule) {
        List<Health> all = service.health();
        Fields.Builder pipelines = new Fields.Builder();
        all.forEach(health -> pipelines.put(health.pipeline(), new Value.Text(health.detail())));
        boolean ready = rule.test(all.stream());
        context.status(ready ? HttpStatus.OK : HttpStatus.SERVICE_UNAVAILABLE);
        json(context, Fields.EMPTY.with("ready", Value.Bool.of(ready)).with("pipelines", pipelines.build()));
    }

    static void json(Context context, Value body) {
        context.contentType("application/json").result(JsonText.bytes(body));
    }

    private synchronized String scrape() {
        if (registry == null) {
            registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
            new JvmMemoryMetrics().bindTo(registry);
            new ProcessorMetrics().bindTo(registry);
            service.bindMetrics(registry);
        }
        service.refreshMetrics(registry);
        return registry.scrape();
    }

    @Override
    public void close() {
        server.stop();
    }
}
