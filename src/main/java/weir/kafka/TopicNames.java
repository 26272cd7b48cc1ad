package weir.kafka;

/** The names of what one pipeline owns in a cluster. Each pipeline is a Streams application of its own. */
public record TopicNames(String service, String pipeline) {
    static final String STATE_STORE = "state";

    public String application() {
        return service + "-" + pipeline;
    }

    /** Readings on their way to their series' partition. Its partition count is the number of those, for good. */
    public String routed() {
        return application() + "-routed";
    }

    /** The rows before {@code output}, for roll-ups. */
    public String rows() {
        return application() + "-rows";
    }

    /** Of the whole service: what gives each pipeline's state its meaning, and how its backfill stands. */
    public String settings() {
        return service + "-settings";
    }

    public String changelog(String store) {
        return application() + "-" + store + "-changelog";
    }
}
