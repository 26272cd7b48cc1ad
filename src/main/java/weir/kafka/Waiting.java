package weir.kafka;

/** A pipeline cannot go on until something outside it changes. The message says what, for an operator. */
public final class Waiting extends RuntimeException {
    private final transient Runnable retry;

    public Waiting(String reason) {
        this(reason, () -> {});
    }

    /** @param retry throws {@code Waiting} for as long as the cause lasts, and costs less than starting the pipeline does */
    public Waiting(String reason, Runnable retry) {
        super(reason, null, false, false);
        this.retry = retry;
    }

    /** @throws Waiting if there is no point yet in starting again */
    public void retry() {
        retry.run();
    }

    public static Waiting forTopic(String topic) {
        return new Waiting("waiting for the topic " + topic + " to be created");
    }
}
