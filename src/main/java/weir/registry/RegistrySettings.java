package weir.registry;

import java.net.URI;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weir.value.UserError;

/**
 * The config's {@code registry}. The login, the token and the password are secrets: never show them.
 *
 * @param urls of one registry's servers, without a login and without a last slash
 * @param basicAuth as {@code user:password}
 * @param ca the certificates to trust, in place of Java's own
 * @param keystore holds the client's certificate and key
 * @param timeout for one request, from connecting to the last byte
 */
public record RegistrySettings(
        List<URI> urls,
        @Nullable String basicAuth,
        @Nullable String bearerToken,
        @Nullable Path ca,
        @Nullable Path keystore,
        @Nullable String keystorePassword,
        Duration timeout) {
    public static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(5);

    /** An address as a user wrote it, and the login that was part of it. */
    public record Address(URI url, @Nullable String login) {
        /** @throws UserError that does not quote the text, which may hold a password */
        public static Address parse(String text) {
            Matcher parts = Pattern.compile("(?i)(https?://)(?:([^/?#]*)@)?([^?#@]+?)/*")
                    .matcher(text.strip());
            try {
                URI url = parts.matches() ? URI.create(parts.group(1) + parts.group(3)) : null;
                if (url != null && url.getHost() != null && url.getPort() <= 65_535) {
                    String login = parts.group(2);
                    return new Address(
                            url,
                            login == null
                                    ? null
                                    : URLDecoder.decode(login.replace("+", "%2B"), StandardCharsets.UTF_8));
                }
            } catch (IllegalArgumentException e) {
                throw noAddress();
            }
            throw noAddress();
        }

        private static UserError noAddress() {
            return new UserError("it is no address; write it like https://registry.example.com:8081,"
                    + " with only letters, digits, dots and dashes in the host's name");
        }

        @Override
        public String toString() {
            return url.toString();
        }
    }

    @Override
    public String toString() {
        return "RegistrySettings[urls=" + urls + "]";
    }
}
