package weir.codec;

/** Stored bytes are damaged, or come from a later release. */
public final class UnreadableState extends RuntimeException {
    public UnreadableState(String cause) {
        super("stored state cannot be read: " + cause);
    }
}
