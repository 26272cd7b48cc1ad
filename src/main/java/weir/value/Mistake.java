package weir.value;

/** Something that a user wrote cannot be used. The message is for that user, and never comes with a stack trace. */
public class Mistake extends RuntimeException {
    public Mistake(String message) {
        super(message, null, false, false);
    }
}
