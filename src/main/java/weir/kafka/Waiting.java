package weir.kafka;

/** A pipeline cannot go on until something outside it changes. The message says what, for an operator. */
final class Waiting extends RuntimeException {
    Waiting(String reason) {
        super(reason, null, false, false);
    }
}
