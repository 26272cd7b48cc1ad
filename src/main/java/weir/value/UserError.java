package weir.value;

/** Something that a user wrote cannot be used. The message is for that user, and never comes with a stack trace. */
public class UserError extends RuntimeException {
    public UserError(String message) {
        super(message, null, false, false);
    }
}
