package weir.cli;

import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import weir.file.print.PrintFormat;
import weir.file.print.RowWriter;
import weir.file.print.StandardOutput;
import weir.http.Client;
import weir.value.Fields;
import weir.value.UserError;
import weir.value.Value;

@Command(
        name = "query",
        description = "Asks a running service for key figures over a time range.",
        footer = "If the service has an http.token, put it in the environment variable WEIR_TOKEN.")
final class QueryCommand extends Subcommand {
    /** Longer than the service takes to give up. */
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @Option(
            names = "--url",
            paramLabel = "URL",
            description = "Any instance of the service. Default: ${DEFAULT-VALUE}.")
    private String url = "http://127.0.0.1:8080";

    @Parameters(index = "0", paramLabel = "PIPELINE", description = "A pipeline that has an archive.")
    private String pipeline;

    @Parameters(index = "1", paramLabel = "QUERY", description = QueryText.DESCRIPTION)
    private String query;

    @Option(names = "--format", paramLabel = "FORMAT", description = "json (the default), csv, markdown or table.")
    private PrintFormat format = PrintFormat.JSON;

    @Override
    int run() throws InterruptedException {
        QueryText given = QueryText.of(query);
        URI address = address();
        HttpResponse<byte[]> response;
        try {
            response = new Client(token())
                    .post(address, given.text().getBytes(StandardCharsets.UTF_8), PATIENCE)
                    .get(2 * PATIENCE.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException e) {
            notes.say("cannot ask " + url + ": " + Client.cause(e));
            return Exit.FAILED;
        }
        Fields answer = Client.json(response);
        if (response.statusCode() == 200 && answer != null && answer.get("rows") instanceof Value.Items rows) {
            if (answer.get("notes") instanceof Value.Items said) {
                said.items().forEach(note -> notes.say(note.text()));
            }
            return print(rows.items());
        }
        // The service does not know what the query's file is called.
        for (String line : Client.error(response).lines().toList()) {
            notes.say(line.startsWith("query:") ? given.name() + line.substring("query".length()) : line);
        }
        if (response.statusCode() == 401) {
            notes.say("weir query takes the token from the environment variable WEIR_TOKEN");
        }
        if (response.statusCode() == 409) {
            return Exit.REFUSED;
        }
        return response.statusCode() / 100 == 4 ? Exit.USER_ERROR : Exit.FAILED;
    }

    private int print(List<Value> rows) {
        try (RowWriter out = format.writer(new StandardOutput(notes), false)) {
            rows.stream().filter(Fields.class::isInstance).forEach(row -> out.write((Fields) row));
            out.finish();
            return Exit.DONE;
        }
    }

    private URI address() {
        String base = (url.contains("://") ? url : "http://" + url).replaceFirst("/+$", "");
        UserError error = new UserError("--url is not a service's address, such as http://127.0.0.1:8080");
        try {
            URI address =
                    new URI(base + "/api/pipelines/" + URLEncoder.encode(pipeline, StandardCharsets.UTF_8) + "/query");
            if (!base.matches("(?i)https?://[^?#@]*") || address.getHost() == null || address.getPort() > 65_535) {
                throw error;
            }
            return address;
        } catch (URISyntaxException e) {
            throw error;
        }
    }

    private static @Nullable String token() {
        String token = System.getenv().getOrDefault("WEIR_TOKEN", "").strip();
        if (!token.matches("\\p{Graph}*")) {
            throw new UserError("WEIR_TOKEN may have only ASCII letters, digits and punctuation");
        }
        return token.isEmpty() ? null : token;
    }
}
