package weir.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.javalin.Javalin;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import weir.config.HttpSettings;

/** The server is on loopback in every case; only what {@link Access} is told differs. */
class AccessTest {
    private static final String LOCAL = "Host: localhost:1";

    private static List<Integer> statuses(String token, boolean loopback, String... pathsAndHeaders)
            throws IOException {
        Access access = new Access(new HttpSettings("127.0.0.1", 0, token, "weir-0.test:80"), loopback);
        Javalin server = Javalin.create(config -> {
                    config.routes.before(access::admit);
                    config.routes.get("/api", access::authorize);
                    List.of("/", "/metrics", "/health/ready", "/health/serving")
                            .forEach(path -> config.routes.get(path, context -> {}));
                    config.routes.exception(Refused.class, (refused, context) -> context.status(refused.status()));
                })
                .start("127.0.0.1", 0);
        List<Integer> statuses = new ArrayList<>();
        try {
            for (String request : pathsAndHeaders) {
                try (Socket socket = new Socket("127.0.0.1", server.port())) {
                    String text =
                            "GET " + request.replaceFirst(" ", " HTTP/1.1\r\n").replace(" | ", "\r\n") + "\r\n\r\n";
                    socket.getOutputStream().write(text.getBytes(StandardCharsets.UTF_8));
                    statuses.add(Integer.valueOf(
                            new String(socket.getInputStream().readNBytes(12), StandardCharsets.UTF_8).substring(9)));
                }
            }
        } finally {
            server.stop();
        }
        return statuses;
    }

    @Test
    void onLoopbackThisMachinesProgramsAndPagesAreServed() throws IOException {
        assertThat(statuses(
                        null,
                        true,
                        "/api " + LOCAL,
                        "/api Host: [::1]:8080",
                        "/api Host: weir-0.test:80",
                        "/api " + LOCAL + " | Origin: http://localhost:1 | Sec-Fetch-Site: same-origin",
                        "/ " + LOCAL + " | Sec-Fetch-Site: cross-site",
                        "/health/serving Host: other.test",
                        "/health/ready Host: other.test"))
                .containsOnly(200);
    }

    @Test
    void onLoopbackOtherSitesAreNot() throws IOException {
        assertThat(statuses(
                        null,
                        true,
                        "/api Host: other.test",
                        "/ Host: 127.0.0.1.other.test",
                        "/metrics Host: other.test",
                        "/api " + LOCAL + " | Origin: http://localhost:2",
                        "/api " + LOCAL + " | Origin: null",
                        "/api " + LOCAL + " | Sec-Fetch-Site: cross-site"))
                .containsOnly(403);
    }

    @Test
    void elsewhereWithoutATokenOnlyHealthAndMetricsAreServed() throws IOException {
        assertThat(statuses(
                        null,
                        false,
                        "/health/ready Host: a.test",
                        "/metrics Host: a.test",
                        "/api " + LOCAL,
                        "/ " + LOCAL))
                .containsExactly(200, 200, 403, 403);
    }

    @Test
    void aTokenIsNeededForAllData() throws IOException {
        String api = "/api Host: a.test | Authorization: ";
        assertThat(statuses(
                        "s3cret",
                        true,
                        api + "Bearer s3cret",
                        api + "bearer s3cret",
                        "/ " + LOCAL,
                        "/metrics " + LOCAL,
                        "/api " + LOCAL,
                        api + "Bearer s3cre",
                        api + "Bearer s3crets",
                        api + "s3cret"))
                .containsExactly(200, 200, 200, 200, 401, 401, 401, 401);
    }
}
