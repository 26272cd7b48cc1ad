package weir.http;

import io.javalin.Javalin;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.javalin.util.JavalinException;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.config.HttpSettings;
import weir.kafka.Health;
import weir.kafka.Service;
import weir.value.Fields;
import weir.value.Json;
import weir.value.Mistake;
import weir.value.Value;

/** A service's health and metrics over HTTP. */
public final class HttpServer implements AutoCloseable {
    private final Service service;
    private final Javalin server;
    private @Nullable PrometheusMeterRegistry registry;

    /** @throws Mistake if it cannot listen there */
    public HttpServer(HttpSettings settings, Service service) {
        this.service = service;
        server = Javalin.create(config -> {
            config.startup.showJavalinBanner = false;
            config.startup.showOldJavalinVersionWarning = false;
            config.routes.get("/health/live", context -> json(context, Fields.EMPTY.with("live", Value.Bool.TRUE)));
            config.routes.get("/health/ready", this::ready);
            config.routes.get(
                    "/metrics",
                    context -> context.contentType("text/plain; version=0.0.4; charset=utf-8")
                            .result(scrape()));
        });
        try {
            server.start(settings.host(), settings.port());
        } catch (JavalinException e) {
            throw new Mistake("cannot listen on " + settings.host() + ":" + settings.port()
                    + ": the port is in use, or the address is not this machine's; set http.host and http.port");
        }
    }

    public int port() {
        return server.port();
    }

    private void ready(Context context) {
        List<Health> all = service.health();
        Fields.Builder pipelines = new Fields.Builder();
        all.forEach(health -> pipelines.put(health.pipeline(), new Value.Text(health.detail())));
        boolean ready = all.stream().allMatch(Health::ready);
        context.status(ready ? HttpStatus.OK : HttpStatus.SERVICE_UNAVAILABLE);
        json(context, Fields.EMPTY.with("ready", Value.Bool.of(ready)).with("pipelines", pipelines.build()));
    }

    private static void json(Context context, Value body) {
        context.contentType("application/json").result(Json.bytes(body));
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
