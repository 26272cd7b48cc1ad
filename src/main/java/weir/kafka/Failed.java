package weir.kafka;

/** A backfill or a reset could not be finished, through no mistake in the call. */
public final class Failed extends RuntimeException {
    Failed(String message) {
        super(message, null, false, false);
    }
}
