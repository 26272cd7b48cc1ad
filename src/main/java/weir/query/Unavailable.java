package weir.query;

/** A correct answer is not possible just now. A retry may succeed. */
public final class Unavailable extends RuntimeException {
    public Unavailable(String message) {
        super(message, null, false, false);
    }
}
