package weir.kafka.store;

/** Lets whoever reads a partition share the processor, and give up. Both methods may throw {@link Unavailable}. */
public interface Pacer {
    /** Called before each read of a store. */
    void step();

    /** Waits a few milliseconds for something to be committed. */
    void rest();
}
