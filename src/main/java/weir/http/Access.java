package weir.http;

import io.javalin.http.Context;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import weir.config.HttpSettings;

/** Who may use more than health and metrics: anybody with the token or, where there is none, programs on this machine. */
record Access(HttpSettings settings, boolean loopback) {
    private static final Pattern LOOPBACK_NAME = Pattern.compile("localhost|127(\\.[0-9]{1,3}){3}|\\[::1]");
    private static final Pattern PORT = Pattern.compile(":[0-9]*$");
    private static final Set<String> HEALTH = Set.of("/health/live", "/health/ready", "/health/serving");
    private static final String BEARER = "Bearer ";

    /** For every request. A page's own files need no token, or it could not ask for one. */
    void admit(Context request) {
        request.header("X-Content-Type-Options", "nosniff");
        String path = request.path();
        if (settings.token() != null || HEALTH.contains(path)) {
            return;
        }
        if (!loopback && !path.equals("/metrics")) {
            throw new Refused(
                    403,
                    "weir listens beyond this machine, where it serves only health and metrics until http.token is set");
        }
        // Guards against DNS rebinding: a site that resolves its name to 127.0.0.1 could otherwise read the answers.
        if (loopback && !isOwnName(Objects.requireNonNullElse(request.header("Host"), ""))) {
            throw new Refused(
                    403, "without http.token, weir answers only under the names localhost and 127.0.0.1, and its own");
        }
    }

    private boolean isOwnName(String authority) {
        String name = withoutPort(authority);
        return LOOPBACK_NAME.matcher(name).matches()
                || name.equalsIgnoreCase(settings.host())
                || (settings.advertise() != null && name.equals(withoutPort(settings.advertise())));
    }

    private static String withoutPort(String authority) {
        return PORT.matcher(authority).replaceFirst("").toLowerCase(Locale.ROOT);
    }

    /** For every request for data, after {@link #admit}. */
    void authorize(Context request) {
        request.header("Cache-Control", "no-store");
        String token = settings.token();
        if (token == null) {
            String origin = request.header("Origin");
            String site = Objects.requireNonNullElse(request.header("Sec-Fetch-Site"), "none");
            if ((origin != null && !origin.equalsIgnoreCase("http://" + request.header("Host")))
                    || !(site.equals("none") || site.equals("same-origin"))) {
                throw new Refused(403, "a page from another site cannot use this API");
            }
            return;
        }
        String given = Objects.requireNonNullElse(request.header("Authorization"), "");
        // isEqual takes a time that depends only on the length of its first argument, so it leaks nothing of the token.
        if (!given.regionMatches(true, 0, BEARER, 0, BEARER.length())
                || !MessageDigest.isEqual(bytes(given.substring(BEARER.length()).strip()), bytes(token))) {
            request.header("WWW-Authenticate", "Bearer");
            throw new Refused(401, "this needs the service's http.token, sent as Authorization: Bearer TOKEN");
        }
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
