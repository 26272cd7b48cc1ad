package weir.message;

/** Ends the reading of one record. */
final class Rejected extends Exception {
    private final transient Rejection rejection;

    Rejected(Rejection.Reason reason, String detail) {
        super(detail, null, false, false);
        rejection = new Rejection(reason, detail);
    }

    Rejection rejection() {
        return rejection;
    }
}
