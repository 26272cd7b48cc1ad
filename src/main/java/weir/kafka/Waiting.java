package weir.kafka;

/** A pipeline cannot go on until something outside it changes. The message says what, for an operator. */
public final class Waiting extends RuntimeException {
    public Waiting(String reason) {
        super(reason, null, false, false);
    }

    public static Waiting forTopic(String topic) {
        return new Waiting("waiting for the topic " + topic + " to be created");
    }
}
