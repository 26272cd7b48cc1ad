package weir.registry;

import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import weir.format.SchemaText;
import weir.json.Json;
import weir.value.Fields;
import weir.value.JsonText;
import weir.value.UserError;
import weir.value.Value;

/** Makes one request of a registry, within limits of time and size. It follows no redirect, which could leak the login. */
final class RegistryHttp {
    private static final String MEDIA_TYPE = "application/vnd.schemaregistry.v1+json";

    /** A schema is a JSON string in the answer, and escaping can double it. */
    private static final int MOST_BYTES = 2 * SchemaText.MAX_BYTES;

    private static final int LONGEST_EXPLANATION = 400;

    /** @param body null if it is no JSON */
    record Reply(URI server, int status, Value body) {
        Value get(String member) {
            return body instanceof Fields fields ? fields.get(member) : Value.NULL;
        }
    }

    private final RegistrySettings settings;
    private @Nullable HttpClient client;

    /** The server that answered last. */
    private volatile int preferred;

    RegistryHttp(RegistrySettings settings) {
        this.settings = settings;
    }

    /**
     * Tries each server in turn, until one gives a success or an error that is about the request.
     *
     * @param body to post; null for a GET
     * @throws RegistryUnavailable if none does
     * @throws RegistryRefusal if the answer is too large
     */
    Reply send(String path, @Nullable Value body) {
        List<URI> servers = settings.urls();
        for (int first = preferred, tried = 1; ; tried++) {
            int at = (first + tried - 1) % servers.size();
            try {
                Reply reply = checked(exchange(servers.get(at), path, body));
                preferred = at;
                return reply;
            } catch (RegistryUnavailable e) {
                if (tried == servers.size()) {
                    throw e;
                }
            }
        }
    }

    private Reply checked(Reply reply) {
        int status = reply.status();
        if (status == 401 || status == 403) {
            String advice = authorization() == null
                    ? "asks for a login; set registry.basic_auth or registry.bearer_token"
                    : status == 401 ? "refuses the login" : "refuses a right that weir needs";
            throw unavailable(reply.server(), advice + " (status " + status + ")", false);
        }
        if (status / 100 == 3) {
            throw unavailable(
                    reply.server(), "answers with a redirect, which weir does not follow; correct registry.url", false);
        }
        if (status >= 500 || status == 407 || status == 408 || status == 429) {
            throw unavailable(reply.server(), "answers with the status " + status, true);
        }
        return reply;
    }

    private Reply exchange(URI server, String path, @Nullable Value body) {
        CompletableFuture<Integer> status = new CompletableFuture<>();
        ByteArrayOutputStream received = new ByteArrayOutputStream();
        Consumer<Optional<byte[]>> collector = chunk -> {
            if (received.size() <= MOST_BYTES) {
                chunk.ifPresent(received::writeBytes);
            } else {
                status.complete(0);
            }
        };
        CompletableFuture<HttpResponse<Void>> call = client(server)
                .sendAsync(request(server, path, body), HttpResponse.BodyHandlers.ofByteArrayConsumer(collector));
        try {
            int code = call.thenApply(HttpResponse::statusCode)
                    .applyToEither(status, same -> same)
                    .get(settings.timeout().toMillis(), TimeUnit.MILLISECONDS);
            if (received.size() > MOST_BYTES) {
                throw new RegistryRefusal("the registry's answer is " + SchemaText.TOO_LARGE);
            }
            return new Reply(server, code, json(received.toByteArray()));
        } catch (ExecutionException | TimeoutException e) {
            throw failure(server, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw unavailable(server, "was still being asked when weir was stopped", false);
        } finally {
            call.cancel(true);
        }
    }

    private HttpRequest request(URI server, String path, @Nullable Value body) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(server + path)).header("Accept", MEDIA_TYPE + ", application/json");
        String authorization = authorization();
        if (authorization != null) {
            request.header("Authorization", authorization);
        }
        if (body != null) {
            request.header("Content-Type", MEDIA_TYPE)
                    .POST(HttpRequest.BodyPublishers.ofByteArray(JsonText.bytes(body)));
        }
        return request.build();
    }

    private @Nullable String authorization() {
        String login = settings.basicAuth();
        if (login != null) {
            return "Basic " + Base64.getEncoder().encodeToString(login.getBytes(StandardCharsets.UTF_8));
        }
        return settings.bearerToken() == null ? null : "Bearer " + settings.bearerToken();
    }

    private synchronized HttpClient client(URI server) {
        if (client == null) {
            client = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .followRedirects(HttpClient.Redirect.NEVER)
                    .connectTimeout(settings.timeout())
                    .sslContext(tls(server))
                    .build();
        }
        return client;
    }

    /** A certificate that is missing says nothing about a schema, so it must not make a dead letter. */
    private SSLContext tls(URI server) {
        try {
            return RegistryTls.context(settings);
        } catch (UserError e) {
            throw unavailable(server, "cannot be called: " + e.getMessage(), false);
        }
    }

    private static Value json(byte[] bytes) {
        try {
            return Json.parse(bytes);
        } catch (Json.Unreadable e) {
            return Value.NULL;
        }
    }

    private RegistryUnavailable failure(URI server, Exception failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof GeneralSecurityException) {
                return unavailable(
                        server,
                        "has a certificate that weir does not trust; see registry.ca: " + shown(cause.getMessage()),
                        false);
            }
        }
        Throwable cause = Objects.requireNonNullElse(failure.getCause(), failure);
        if (cause instanceof SSLException) {
            return unavailable(server, "fails in TLS: " + shown(cause.getMessage()), true);
        }
        return unavailable(server, "does not answer", true);
    }

    static RegistryUnavailable unavailable(URI server, String what, boolean passing) {
        return new RegistryUnavailable("the registry at " + server + " " + what, passing);
    }

    /** A server's words as one short line. It may have echoed the request, so the secrets are taken out. */
    String shown(@Nullable String words) {
        String text = String.valueOf(words);
        String login = Objects.requireNonNullElse(settings.basicAuth(), "");
        String header = Objects.requireNonNullElse(authorization(), "");
        for (String secret :
                List.of(header.substring(header.indexOf(' ') + 1), login.substring(login.indexOf(':') + 1))) {
            text = secret.isEmpty() ? text : text.replace(secret, "***");
        }
        text = text.replaceAll("[\\p{Cc}\\v]+", " ");
        return text.length() > LONGEST_EXPLANATION ? text.substring(0, LONGEST_EXPLANATION) + "..." : text;
    }
}
