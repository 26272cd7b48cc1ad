package weir.query;

import weir.value.Fields;

/** The gap guard has refused a query. The message is for the user, and may have several lines. */
public final class Refusal extends RuntimeException {
    private final Fields details;

    public Refusal(String message, Fields details) {
        super(message, null, false, false);
        this.details = details;
    }

    /** The reason in machine-readable form. */
    public Fields details() {
        return details;
    }
}
