package weir.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Rig.eventually;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;
import weir.value.Fields;

/** A running service, as seen over HTTP. */
public interface Endpoint {
    HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** Such as {@code http://127.0.0.1:4711}. */
    String url();

    /** @param headers names and values in turn */
    default HttpResponse<String> get(String path, String... headers) {
        return request("GET", path, HttpRequest.BodyPublishers.noBody(), headers);
    }

    default HttpResponse<String> post(String path, String body, String... headers) {
        return request("POST", path, HttpRequest.BodyPublishers.ofString(body), headers);
    }

    /** The answer to a query, once the service has one: its figures or its refusal. */
    default Fields query(String pipeline, String query) {
        AtomicReference<HttpResponse<String>> answer = new AtomicReference<>();
        eventually(() -> {
            answer.set(post("/api/pipelines/" + pipeline + "/query", query));
            assertThat(answer.get().statusCode()).as(answer.get().body()).isIn(200, 409);
        });
        return (Fields) Messages.json(answer.get().body());
    }

    default void awaitReady() {
        eventually(() -> {
            HttpResponse<String> ready = get("/health/ready");
            assertThat(ready.statusCode()).as(ready.body()).isEqualTo(200);
        });
    }

    /** The sum of the samples of that name that have all of the labels, each given as {@code name="value"}. */
    default double metric(String name, String... labels) {
        return get("/metrics")
                .body()
                .lines()
                .filter(line ->
                        line.startsWith(name + "{") && Arrays.stream(labels).allMatch(line::contains))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }

    private HttpResponse<String> request(
            String method, String path, HttpRequest.BodyPublisher body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url() + path))
                .method(method, body)
                .timeout(Rig.PATIENCE);
        if (headers.length > 0) {
            request.headers(headers);
        }
        return CLIENT.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }
}
