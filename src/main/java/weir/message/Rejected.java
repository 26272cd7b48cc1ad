package weir.message;

/** Ends the reading of one message or record, which becomes a dead letter. */
public final class Rejected extends Exception {
    private final transient Rejection rejection;

    public Rejected(Rejection.Reason reason, String detail) {
        super(detail, null, false, false);
        rejection = new Rejection(reason, detail);
    }

    public Rejection rejection() {
        return rejection;
    }
}
