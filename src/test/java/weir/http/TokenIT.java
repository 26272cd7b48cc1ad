package weir.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import weir.testing.LocalService;
import weir.testing.Rig;

/** A proxy sends many users' requests over one connection, so none may be judged by another's headers. */
class TokenIT {
    private static final String RIGHT = "Right-Token-0123456789";

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void eachRequestOfAConnectionIsJudgedByItsOwnToken() throws IOException {
        LocalService service = rig.start("""
                http: {port: 0, token: %s}
                pipelines: [{name: copy, input: {topic: @in, key: id, time: ts}, output: {topic: @out}}]
                """.formatted(RIGHT));
        String wrong = RIGHT.replace('R', 'r');
        assertThat(statuses(service, wrong, RIGHT, wrong)).containsExactly("401", "200", "401");
        assertThat(statuses(service, RIGHT, wrong, RIGHT)).containsExactly("200", "401", "200");
    }

    private static List<String> statuses(LocalService service, String... tokens) throws IOException {
        StringBuilder requests = new StringBuilder();
        for (int at = 0; at < tokens.length; at++) {
            requests.append("GET /api/openapi.yaml HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer " + tokens[at])
                    .append(at == tokens.length - 1 ? "\r\nConnection: close\r\n\r\n" : "\r\n\r\n");
        }
        try (Socket socket = new Socket("127.0.0.1", service.http().port())) {
            socket.getOutputStream().write(requests.toString().getBytes(StandardCharsets.UTF_8));
            String answers = new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            return Pattern.compile("HTTP/1\\.1 (\\d{3})")
                    .matcher(answers)
                    .results()
                    .map(found -> found.group(1))
                    .toList();
        }
    }
}
