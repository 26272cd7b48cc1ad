package weir.kafka.runtime;

/**
 * How one pipeline is doing on this instance.
 *
 * @param detail why it is not ready; else "running"
 */
public record Health(String pipeline, boolean ready, String detail) {}
