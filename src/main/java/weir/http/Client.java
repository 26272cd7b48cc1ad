package weir.http;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import weir.json.Json;
import weir.json.Selection;
import weir.value.Fields;
import weir.value.Value;

/** Calls weir's API for the command line and other instances. It follows no redirect, which could leak the token. */
public record Client(@Nullable String token) {
    private static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(3))
            .build();

    /** @param timeout how long to wait for the answer to begin */
    public CompletableFuture<HttpResponse<byte[]>> post(URI address, byte[] body, Duration timeout) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(address).timeout(timeout).POST(HttpRequest.BodyPublishers.ofByteArray(body));
        if (token != null) {
            request.header("Authorization", "Bearer " + token);
        }
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray());
    }

    /** Null unless the body is a JSON object. */
    public static @Nullable Fields json(HttpResponse<byte[]> response) {
        try (JsonParser parser = Json.FACTORY.createParser(response.body())) {
            Value body = parser.nextToken() == null ? Value.NULL : Json.read(parser, Selection.ALL);
            return body instanceof Fields fields ? fields : null;
        } catch (IOException e) {
            return null;
        }
    }

    /** What an answer other than 200 says. */
    public static String error(HttpResponse<byte[]> response) {
        Fields body = json(response);
        return body != null && body.get("error") instanceof Value.Text error
                ? error.text()
                : "the answer has the status " + response.statusCode() + " and is not weir's";
    }

    /** Why a call has failed, in a few words. */
    public static String cause(Throwable failure) {
        Throwable cause = failure.getCause() == null ? failure : failure.getCause();
        if (cause instanceof ConnectException) {
            return "nothing answers there";
        }
        return cause instanceof TimeoutException || cause instanceof HttpTimeoutException
                ? "it does not answer in time"
                : Objects.requireNonNullElse(cause.getMessage(), "the connection broke");
    }
}
