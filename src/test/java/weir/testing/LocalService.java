package weir.testing;

import weir.config.ServiceSettings;
import weir.http.HttpServer;
import weir.kafka.runtime.Service;

/** A service in this JVM, which starts far sooner than a process does. */
public final class LocalService implements Endpoint, AutoCloseable {
    private final Service service;
    private final HttpServer http;

    LocalService(ServiceSettings settings) {
        service = new Service(settings);
        http = new HttpServer(settings.http(), service);
        service.start();
    }

    public HttpServer http() {
        return http;
    }

    public Service service() {
        return service;
    }

    @Override
    public String url() {
        return "http://127.0.0.1:" + http.port();
    }

    /** A clean stop. */
    @Override
    public void close() {
        service.close();
        http.close();
    }
}
