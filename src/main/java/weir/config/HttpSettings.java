package weir.config;

/**
 * The config's {@code http}.
 *
 * @param port 0 for any free one
 */
public record HttpSettings(String host, int port) {
    public static final HttpSettings DEFAULT = new HttpSettings("127.0.0.1", 8080);
}
