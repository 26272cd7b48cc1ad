package weir.kafka;

/** The service, a backfill or a reset cannot go on, and the cause is not a user error. */
public final class Failed extends RuntimeException {
    public Failed(String message) {
        super(message, null, false, false);
    }
}
