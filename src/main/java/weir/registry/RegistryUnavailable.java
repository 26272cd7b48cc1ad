package weir.registry;

/** The registry has given no answer that says anything about a schema. The message is for an operator, and has no secret. */
public final class RegistryUnavailable extends RuntimeException {
    private final boolean passing;

    RegistryUnavailable(String message, boolean passing) {
        super(message, null, false, false);
        this.passing = passing;
    }

    /** Whether it may mend without a change of settings or rights, as an outage does. */
    public boolean isPassing() {
        return passing;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
