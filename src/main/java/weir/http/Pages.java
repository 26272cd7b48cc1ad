package weir.http;

import io.javalin.http.Context;
import java.io.InputStream;
import java.util.Map;

/** The console's files. They hold no data, so they need no token. */
final class Pages {
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
            + " require-trusted-types-for 'script'; trusted-types 'none'";

    private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/dist/";
    private static final Map<String, String> BORROWED =
            Map.of("uplot.js", UPLOT + "uPlot.esm.js", "uplot.css", UPLOT + "uPlot.min.css");
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

    private Pages() {}

    static void send(Context request, String name) {
        InputStream content = name.matches("[a-z-]+\\.(html|css|js|svg)")
                ? Pages.class.getResourceAsStream(BORROWED.getOrDefault(name, "/console/" + name))
                : null;
        if (content == null) {
            throw new Refused(404, "the console has no such file");
        }
        request.contentType(TYPES.get(name.substring(name.indexOf('.') + 1)) + "; charset=utf-8")
                .header("Content-Security-Policy", POLICY)
                .header("Cross-Origin-Opener-Policy", "same-origin")
                .header("Cross-Origin-Resource-Policy", "same-origin")
                .header("Referrer-Policy", "no-referrer")
                .header("Cache-Control", "no-cache")
                .result(content);
    }
}
