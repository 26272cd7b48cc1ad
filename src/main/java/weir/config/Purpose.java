package weir.config;

/** What a config is loaded for, which decides what it must have. */
public enum Purpose {
    /** Over files: it needs no topics, nor the variables that only the service's settings name. */
    RUN,
    SERVE,
    /** As {@link #SERVE} if the config has a {@code kafka} section or any topic, and else as {@link #RUN}. */
    CHECK
}
