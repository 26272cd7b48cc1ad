package weir.cli;

/** The exit statuses. */
final class Exit {
    static final int DONE = 0;
    static final int FAILED = 1;

    /** A wrong call, config or query, or a file that cannot be read as configured. */
    static final int USER_ERROR = 2;

    /** Rows were printed, but some input was rejected. */
    static final int REJECTED = 3;

    /** The gap guard gave no figure. */
    static final int REFUSED = 4;

    private Exit() {}
}
