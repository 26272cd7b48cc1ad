package weir.counter;

/** When a counter is expected to reset. */
@FunctionalInterface
public interface Schedule {
    /**
     * The time by which a fall must have recovered not to be a reset: T + drift if it is within the drift of a window's
     * end T, else {@link Times#NEVER}.
     */
    long deadline(long fallTime);
}
