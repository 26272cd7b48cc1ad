package weir.kafka;

/** The service, a backfill or a reset cannot go on, through no mistake in the call. */
public final class Failed extends RuntimeException {
    public Failed(String message) {
        super(message, null, false, false);
    }
}
