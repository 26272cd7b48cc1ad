package weir.config;

import org.jspecify.annotations.Nullable;

/**
 * The config's {@code http}.
 *
 * @param port 0 for any free one
 * @param token a secret: never show it
 * @param advertise where other instances reach this one, as {@code host} or {@code host:port}
 */
public record HttpSettings(
        String host,
        int port,
        @Nullable String token,
        @Nullable String advertise) {
    public static final HttpSettings DEFAULT = new HttpSettings("127.0.0.1", 8080, null, null);

    @Override
    public String toString() {
        return "HttpSettings[host=" + host + ", port=" + port + ", advertise=" + advertise + "]";
    }
}
