package weir.query;

/** There is no right answer just now. Asking again later may give one. */
public final class Unavailable extends RuntimeException {
    public Unavailable(String message) {
        super(message, null, false, false);
    }
}
